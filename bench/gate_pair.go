package bench

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/recall"
)

// ErrIncomparable is the cause of an error about two runs that did not sit the same test.
var ErrIncomparable = errors.New("the runs cannot be compared")

// ErrOtherMethod is a further cause of it, if the two were made under different versions of the method.
var ErrOtherMethod = errors.New("jevbench has changed, not the corpus or the plugin")

// A pair is one arm in two runs.
type pair struct {
	base, now *Label
	// baseCases are those that the baseline has a record of, and nowCases the same in the new run.
	baseCases, nowCases view
	transcripts         map[string]*Transcript
}

// pairArms returns a pair for each arm of base, and the arms that only run has. now is the view of run.
func pairArms(base, run *Run, now view) (pairs []*pair, added []Label, err error) {
	baseCases := base.view()
	nowCases, err := sameCases(base, run, now)
	if err != nil {
		return nil, nil, err
	}
	baseKeys, transcripts := keys(base.Manifest.Arms), run.byID()
	added = slices.DeleteFunc(slices.Clone(run.Manifest.Arms), func(l Label) bool { return slices.Contains(baseKeys, l.Key()) })
	for _, label := range base.Manifest.Arms {
		p := &pair{base: &label, baseCases: baseCases.triedBy(label.Key()), transcripts: transcripts}
		p.nowCases = p.baseCases.replacedBy(nowCases)
		// An arm whose options, command or asker changed is paired with the first that is like it.
		alike := func(l Label) bool { return l.Strategy == label.Strategy && orZero(l.Budget) == orZero(label.Budget) }
		if at := slices.Index(keys(run.Manifest.Arms), label.Key()); at >= 0 {
			p.now = &run.Manifest.Arms[at]
		} else if at = slices.IndexFunc(added, alike); at >= 0 {
			p.now = new(added[at])
			added = slices.Delete(added, at, at+1)
		} else if label.Role == Oracle {
			continue // It is a ceiling, and under no test.
		} else {
			return nil, nil, fmt.Errorf("%w: the baseline has %s, and the new run does not", ErrIncomparable, label.Key())
		}
		if len(p.baseCases) > 0 {
			pairs = append(pairs, p)
		}
	}
	return pairs, added, nil
}

// pairedWithThemselves is for arms that the baseline lacks, so that the limits still hold for them.
func pairedWithThemselves(arms []Label, all view, transcripts map[string]*Transcript) (pairs []*pair) {
	for _, label := range arms {
		if tried := all.triedBy(label.Key()); len(tried) > 0 {
			pairs = append(pairs, &pair{&label, &label, tried, tried, transcripts})
		}
	}
	return pairs
}

// sameCases returns all of run's cases by id, if they are those of base.
func sameCases(base, run *Run, all view) (map[string]*talliedCase, error) {
	fail := func(format string, names ...any) (map[string]*talliedCase, error) {
		return nil, fmt.Errorf("%w: %s", ErrIncomparable, fmt.Sprintf(format, names...))
	}
	if before, now := base.Manifest.Method, run.Manifest.Method; before != now {
		return nil, fmt.Errorf("%w: %w: it read logs and found facts by version %d of its method for the baseline, and by version %d for the new run",
			ErrIncomparable, ErrOtherMethod, before, now)
	}
	if changes := CorpusChanges(base, run); len(changes) > 0 {
		return fail("the corpus has changed in %s", prose.Plural(len(changes), "transcript"))
	}
	if base.Manifest.QuizHash != run.Manifest.QuizHash {
		return fail("the quiz file has changed")
	}
	cases := map[string]*talliedCase{}
	for _, c := range all.cases() {
		cases[c.ID] = c
	}
	for _, t := range base.Transcripts {
		for _, c := range t.Cases {
			if now := cases[c.ID]; now == nil || now.Past != c.Past || now.Floor != c.Floor || !slices.EqualFunc(now.Facts.All(), c.Facts.All(), sameTraits) {
				return fail("the cases of %s or their facts differ, through the flags that cut cases or the version of jevbench (%s, then %s)",
					t.Name, base.Manifest.Version, run.Manifest.Version)
			}
		}
	}
	if len(cases) != base.Manifest.Intake.Cases {
		return fail("the baseline has %d cases, and the new run %d", base.Manifest.Intake.Cases, len(cases))
	}
	return cases, nil
}

// replacedBy returns the view of the cases that have the same ids in another run.
func (v view) replacedBy(others map[string]*talliedCase) view {
	replaced := make(view, len(v))
	for i, cases := range v {
		for _, c := range cases {
			replaced[i] = append(replaced[i], others[c.ID])
		}
	}
	return replaced
}

func sameTraits(a, b *recall.Traits) bool { return *a == *b }

func orZero[T any](p *T) (value T) {
	if p != nil {
		value = *p
	}
	return value
}
