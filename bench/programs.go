package bench

import (
	"context"
	"errors"
	"slices"

	"github.com/jevbench/jevbench/internal/program"
)

// finishPrograms ends the programs of exec strategies. Their results hold only if it succeeds.
func (r *Runner) finishPrograms(ctx context.Context) (err error) {
	for _, closer := range r.closers {
		if program, ok := closer.(*program.Program); ok {
			err = errors.Join(err, program.Finish(ctx))
		}
	}
	return err
}

// finalLabel returns an arm's label after its work, when it is known whether its program has asked anything.
func (a *Arm) finalLabel() Label {
	if a.program != nil && !a.program.HasAsked() {
		return a.unasked()
	}
	return a.Label
}

// unasked returns the label of the same arm, with the same key, had it asked nothing.
func (l Label) unasked() Label {
	if l.Asker != nil {
		l.UnusedAsker = *l.Asker
		l.Asker = nil
		l.Evidence = nil
	}
	return l
}

// allUnasked makes the labels of two shards alike, in only one of which a program may have asked.
func allUnasked(labels []Label) []Label {
	labels = slices.Clone(labels)
	for i := range labels {
		labels[i] = labels[i].unasked()
	}
	return labels
}

// addAsking takes from another shard the label of each arm that has asked nothing so far.
func (m *Manifest) addAsking(others []Label) {
	for i := range m.Arms {
		if m.Arms[i].UnusedAsker != "" {
			m.Arms[i] = others[i]
		}
	}
}
