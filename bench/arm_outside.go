package bench

import (
	"context"
	"errors"
	"time"

	"github.com/jevbench/jevbench/internal/child"
	"github.com/jevbench/jevbench/internal/program"
	"github.com/jevbench/jevbench/internal/summarise"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/strategy"
)

// buildExec makes an arm, with a process of its own, for each asker.
func buildExec(s spec, w *workshop) ([]Arm, error) {
	var words []string
	timeout := time.Minute
	err := setters{
		"cmd":     func(value string) (err error) { words, err = child.Parse(value); return err },
		"timeout": setDuration(&timeout),
	}.apply(s)
	if err != nil {
		return nil, err
	}
	if words == nil {
		return nil, errors.New("it needs cmd=COMMAND")
	}
	var arms []Arm
	for _, a := range w.askers {
		program := &program.Program{Words: words, Timeout: timeout, Hidden: append(systemone.Keys(w.access.Getenv), w.outlet.Secrets.Known...), AskerName: a.name, Real: a.recording != nil}
		w.closers, w.inOrder = append(w.closers, program), true
		arms = append(arms, Arm{Label: s.askingLabel(a), once: true, program: program, For: func(_ context.Context, t *Trial) strategy.Strategy {
			return program.Asking(a.in(t))
		}})
	}
	return arms, nil
}

func (s spec) askingLabel(a *asker) Label {
	label := s.label(Pruner)
	if label.Asker, label.Evidence = &a.name, &a.evidence; a.evidence == jev.Foreseen {
		label.Role = Oracle
	}
	return label
}

// buildModelSummary makes the arm in which a model summarises every past.
func buildModelSummary(s spec, w *workshop) ([]Arm, error) {
	model, evidence, err := w.openModel(s)
	if err != nil {
		return nil, err
	}
	arm := NewArm(s.name, summarise.Summarise(model))
	arm.Label, arm.once = s.label(Summarising), true
	arm.Evidence = evidence
	return []Arm{arm}, nil
}
