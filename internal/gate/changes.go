package gate

import (
	"slices"

	"al.essio.dev/pkg/shellescape"
	"github.com/jevbench/jevbench/internal/study/diff"
)

// topChanges is how many a failed arm shows.
const topChanges = 5

// AddChanges gives each failed arm whose records differ from the baseline's its top changes.
// It returns those arms' pairs, so that the changes can be located in the corpus.
func (r *Result) AddChanges() (pairs []*diff.Pair) {
	for i := range r.Arms {
		arm := &r.Arms[i]
		if arm.Passed || arm.pair.Differing().IsEmpty() {
			continue
		}
		p := diff.NewPair(arm.pair)
		p.Trim(0, topChanges)
		arm.Changes = &p.Changes
		pairs = append(pairs, p)
	}
	return pairs
}

// AddDiffCommand gives each arm that has changes the command that shows them. words are that for all arms.
func (r *Result) AddDiffCommand(words []string) {
	for i := range r.Arms {
		arm := &r.Arms[i]
		switch {
		case arm.Changes == nil:
		case len(r.Arms) == 1:
			arm.Diff = shellescape.QuoteCommand(words)
		default:
			arm.Diff = shellescape.QuoteCommand(slices.Concat(words, []string{"--strategy", arm.Key()}))
		}
	}
}
