package gate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/record"
)

// ErrIncomparable is the cause of an error about two runs that did not take the same test.
var ErrIncomparable = errors.New("the runs cannot be compared")

// ErrOtherMethod is a further cause, if the two were made under different versions of the method.
var ErrOtherMethod = errors.New("jevbench has changed, not the corpus or the plugin")

func incomparable(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrIncomparable, fmt.Errorf(format, args...))
}

// checkSameCases returns an error unless two runs have the same cases, with the same facts.
func checkSameCases(base, run *record.Run) error {
	before, now := &base.Manifest, &run.Manifest
	if before.Method != now.Method {
		return incomparable("%w: it read logs and found facts by version %d of its method for the baseline, and by version %d for the new run",
			ErrOtherMethod, before.Method, now.Method)
	}
	if changes := CorpusChanges(base, run); len(changes) > 0 {
		return incomparable("the corpus has changed in %s", prose.Plural(len(changes), "transcript"))
	}
	if before.QuizHash != now.QuizHash {
		return incomparable("the quiz file has changed")
	}
	cases := map[string]*record.Case{}
	for _, c := range run.Cases() {
		cases[c.ID] = c
	}
	for _, t := range base.Transcripts {
		for _, old := range t.Cases {
			if c := cases[old.ID]; c == nil || c.Past != old.Past || c.Floor != old.Floor || !slices.Equal(c.Facts, old.Facts) {
				return incomparable("the cases of %s or their facts differ, through the flags that cut cases or the version of jevbench (%s, then %s)",
					t.Name, before.Version, now.Version)
			}
		}
	}
	if len(cases) != before.Intake.Cases {
		return incomparable("the baseline has %d cases, and the new run %d", before.Intake.Cases, len(cases))
	}
	return nil
}

// checkBaseline refuses a baseline against which anything would pass.
func checkBaseline(pairs []pair) error {
	for _, p := range pairs {
		if p.base.Count(figure.Entry.Failed) == p.base.Len() {
			return incomparable("%s failed on every case, which makes no baseline", p.base.Label.Key())
		}
	}
	if !slices.ContainsFunc(pairs, func(p pair) bool { return p.base.Count(figure.Entry.HasOutput) > 0 }) {
		return incomparable("no case has an output, which makes no baseline")
	}
	return nil
}
