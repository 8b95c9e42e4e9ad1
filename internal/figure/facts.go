package figure

import (
	"iter"
	"slices"

	"github.com/jevbench/jevbench/internal/recall"
)

// A class has the traits of a fact that most figures choose by, as bits.
// A summary goes through every fact some hundreds of times, and these are several times as quick to test as the traits.
type class uint8

const (
	atRisk class = 1 << iota
	carried
	// firstSource is the bit of the first of [recall.Sources]. Those of the others follow.
	firstSource
)

func classOf(fact recall.Traits) class {
	c := From(fact.Source).class
	if fact.AtRisk {
		c |= atRisk
	}
	if !fact.Refetched {
		c |= carried
	}
	return c
}

// Facts chooses the facts that a figure covers. The zero value chooses all.
type Facts struct {
	// class has the bits that a fact must have, and test, if set, is a further condition.
	class class
	test  func(*recall.Traits) bool
}

// From chooses the facts of one source.
func From(source recall.Source) Facts {
	return Facts{class: firstSource << slices.Index(recall.Sources, source)}
}

// Needed chooses the facts that the agent went on to use.
var Needed = From(recall.Hindsight)

// AtRisk keeps to the facts that are nowhere in the floor.
func (f Facts) AtRisk() Facts { return Facts{f.class | atRisk, f.test} }

// Carried keeps to the facts that the agent did not fetch again.
func (f Facts) Carried() Facts { return Facts{f.class | carried, f.test} }

// Where keeps to the facts that pass a test.
func (f Facts) Where(test func(*recall.Traits) bool) Facts { return Facts{f.class, test} }

// Has reports whether a fact is chosen.
func (f Facts) Has(fact *recall.Traits) bool { return f.has(classOf(*fact), fact) }

func (f Facts) has(c class, fact *recall.Traits) bool {
	return c&f.class == f.class && (f.test == nil || f.test(fact))
}

// in yields the index of each chosen fact of a case.
func (f Facts) in(c *Case) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, class := range c.classes {
			if f.has(class, &c.Facts[i]) && !yield(i) {
				return
			}
		}
	}
}

func (f Facts) anyIn(c *Case) bool {
	for range f.in(c) {
		return true
	}
	return false
}
