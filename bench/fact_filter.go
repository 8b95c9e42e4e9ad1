package bench

import "github.com/jevbench/jevbench/internal/recall"

// A factFilter chooses the facts that a figure covers.
type factFilter struct {
	source                  recall.Source
	onlyAtRisk, onlyCarried bool
	// test, if set, is a further condition.
	test func(*recall.Traits) bool
}

func from(source recall.Source) factFilter { return factFilter{source: source} }

var needed = from(recall.Hindsight)

func (f factFilter) atRisk() factFilter {
	f.onlyAtRisk = true
	return f
}

func (f factFilter) carried() factFilter {
	f.onlyCarried = true
	return f
}

func (f factFilter) passing(test func(*recall.Traits) bool) factFilter {
	f.test = test
	return f
}

func (f factFilter) has(t *recall.Traits) bool {
	return t.Source == f.source && (!f.onlyAtRisk || t.AtRisk) && (!f.onlyCarried || !t.Refetched) && (f.test == nil || f.test(t))
}

// counter returns what counts the facts in a tally. It ignores any further condition.
func (f factFilter) counter() func(*tally) int {
	var classes []int
	for class := range factClasses {
		if f.passing(nil).has(&factClasses[class]) {
			classes = append(classes, class)
		}
	}
	return func(t *tally) (n int) {
		for _, class := range classes {
			n += int(t[class])
		}
		return n
	}
}

// asked returns what counts the facts in a case.
func (f factFilter) asked() func(*talliedCase) int {
	if count := f.counter(); f.test == nil {
		return func(c *talliedCase) int { return count(&c.asked) }
	}
	return func(c *talliedCase) int { return f.countIn(&c.Case) }
}

func (f factFilter) countIn(c *Case) (n int) {
	for i := range c.Facts.Len() {
		if f.has(c.Facts.at(i)) {
			n++
		}
	}
	return n
}

// asking returns the view of the cases that have any of the chosen facts.
func (v view) asking(chosen factFilter) view {
	asked := chosen.asked()
	return v.where(func(c *talliedCase) bool { return asked(c) > 0 })
}

// countFacts counts the chosen facts of every case.
func (v view) countFacts(chosen factFilter) (n int) {
	asked := chosen.asked()
	for _, c := range v.cases() {
		n += asked(c)
	}
	return n
}

// mainSource returns the first source that has facts, or Hindsight.
func (v view) mainSource() recall.Source {
	for _, source := range recall.Sources {
		if v.countFacts(from(source)) > 0 {
			return source
		}
	}
	return recall.Hindsight
}
