package figure

import (
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/record"
)

// Facts chooses the facts that a figure covers.
type Facts struct {
	source                  recall.Source
	onlyAtRisk, onlyCarried bool
	test                    func(*recall.Traits) bool
}

// From chooses the facts of one source.
func From(source recall.Source) Facts { return Facts{source: source} }

// Needed chooses the facts that the agent went on to use.
var Needed = From(recall.Hindsight)

// AtRisk keeps to the facts that are nowhere in the floor.
func (f Facts) AtRisk() Facts {
	f.onlyAtRisk = true
	return f
}

// Carried keeps to the facts that the agent did not fetch again.
func (f Facts) Carried() Facts {
	f.onlyCarried = true
	return f
}

// Where keeps to the facts that pass a test.
func (f Facts) Where(test func(*recall.Traits) bool) Facts {
	f.test = test
	return f
}

// Has reports whether a fact is chosen.
func (f Facts) Has(t *recall.Traits) bool {
	if f.onlyAtRisk && !t.AtRisk || f.onlyCarried && t.Refetched {
		return false
	}
	return t.Source == f.source && (f.test == nil || f.test(t))
}

// CountIn counts the chosen facts of a case.
func (f Facts) CountIn(c *record.Case) (n int) {
	for i := range c.Facts {
		if f.Has(&c.Facts[i]) {
			n++
		}
	}
	return n
}

func (f Facts) anyIn(c *record.Case) bool {
	for i := range c.Facts {
		if f.Has(&c.Facts[i]) {
			return true
		}
	}
	return false
}
