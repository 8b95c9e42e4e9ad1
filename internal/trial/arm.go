package trial

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/oracle"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// An Arm is one strategy with its settings and its asker: one row of the results.
type Arm struct {
	record.Label
	// For returns the strategy to use in a trial, or nil if the arm has none for it.
	For func(context.Context, *Trial) strategy.Strategy

	// Once is set if the arm must compact a past only once, even when other arms ask for its result.
	Once bool
	// Options are set if the arm is the engine.
	Options *engine.Options
	// HasAsked is set if the arm is an outside program, or takes its size from one. It reports whether that has asked anything.
	HasAsked func() bool
}

// NewArm returns the arm that uses s in every trial.
func NewArm(label record.Label, s strategy.Strategy) Arm {
	return Arm{Label: label, For: func(context.Context, *Trial) strategy.Strategy { return s }}
}

// FinalLabel returns the label once the arm's work is done. That of a program which asked nothing names no asker.
func (a Arm) FinalLabel() record.Label {
	if a.HasAsked != nil && !a.HasAsked() {
		return a.WithoutAsker()
	}
	return a.Label
}

// Compact runs an arm. The result is nil if the arm has no strategy for the case.
func (t *Trial) Compact(ctx context.Context, arm *Arm) (*strategy.Result, error) {
	if !arm.Once {
		return t.compact(ctx, arm)
	}
	if t.results == nil {
		t.results = map[string]func() (*strategy.Result, error){}
	}
	key := arm.Key()
	if t.results[key] == nil {
		t.results[key] = sync.OnceValues(func() (*strategy.Result, error) { return t.compact(ctx, arm) })
	}
	return t.results[key]()
}

func (t *Trial) compact(ctx context.Context, arm *Arm) (*strategy.Result, error) {
	s := arm.For(ctx, t)
	if s == nil {
		return nil, nil
	}
	start := time.Now()
	result, err := s.Compact(ctx, t.Past)
	if err != nil {
		return nil, err
	}
	// The defaults go into a copy, since a strategy may return the same result every time.
	completed := *result
	completed.Outcome = cmp.Or(result.Outcome, strategy.Compacted)
	completed.Timing = cmp.Or(result.Timing, &strategy.Timing{Local: time.Since(start)})
	return &completed, nil
}

// Asker returns the asker that an arm is to use in the trial. If asker is nil, that is the oracle.
func (t *Trial) Asker(asker jev.Asker) jev.Asker {
	if asker == nil {
		asker = oracle.Asker(t.Quiz(), t.Past)
	}
	if t.OnAnswers == nil {
		return asker
	}
	return jev.AskerFunc(func(ctx context.Context, request *jev.Request) (*jev.Reply, error) {
		reply, err := asker.Ask(ctx, request)
		if err == nil {
			t.OnAnswers(request, reply)
		}
		return reply, err
	})
}

// A forecast is a model's for a trial, which every size shares.
type forecast struct {
	model *foresight.Model
	*foresight.Forecast
	took time.Duration
}

// Foresight returns a strategy that rests on a model's forecast. The time that it reports includes that of the forecast.
// If the model has learned from the transcript, the fold that has not takes its place.
func (t *Trial) Foresight(model *foresight.Model, use func(*foresight.Forecast) strategy.Strategy) strategy.Strategy {
	model = model.For(t.Transcript)
	return strategy.Func(func(ctx context.Context, past *strategy.Past) (*strategy.Result, error) {
		if t.forecast.model != model {
			start := time.Now()
			t.forecast = forecast{model, model.Forecast(t.Past), time.Since(start)}
		}
		start := time.Now()
		result, err := use(t.forecast.Forecast).Compact(ctx, past)
		if err == nil {
			result.Timing = &strategy.Timing{Local: t.forecast.took + time.Since(start)}
		}
		return result, err
	})
}
