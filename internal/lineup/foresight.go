package lineup

import (
	"context"
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/internal/excerpt"
	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// setWeights reads the file of a model.
func (b *builder) setWeights(model **foresight.Model) spec.Setter {
	return func(path string) error {
		data, err := textfile.Read(b.Files.Locate(path))
		if err == nil {
			*model, err = foresight.ParseModel(data)
		}
		return err
	}
}

func buildForesight(b *builder, s spec.Spec) ([]trial.Arm, error) {
	model := foresight.Default()
	set := spec.Setters{"weights": b.setWeights(&model)}
	arms, err := sized(s, record.Pruner, set, func(_ context.Context, t *trial.Trial, budget strategy.Budget) strategy.Strategy {
		return t.Foresight(model, func(f *foresight.Forecast) strategy.Strategy { return f.Strategy(budget) })
	})
	if err == nil {
		b.TrainedOn = append(b.TrainedOn, model.Seen()...)
	}
	return arms, err
}

// buildExcerpts makes the arm of summary+foresight.
func buildExcerpts(b *builder, s spec.Spec) ([]trial.Arm, error) {
	model := foresight.Default()
	if !s.Has("tokens") {
		s.Options = append(slices.Clip(s.Options), spec.Option{Key: "tokens", Value: strconv.Itoa(excerpt.HookTokens)})
	}
	var tokens int
	if err := (spec.Setters{"weights": b.setWeights(&model), "tokens": spec.SetCount(&tokens)}).Apply(s); err != nil {
		return nil, err
	}
	b.TrainedOn = append(b.TrainedOn, model.Seen()...)
	up, err := b.topUp(true)
	if err != nil {
		return nil, err
	}
	arm := up.adding(s, func(t *trial.Trial, summary *strategy.Result) strategy.Strategy {
		return t.Foresight(model, func(f *foresight.Forecast) strategy.Strategy {
			return excerpt.After(summary.Messages, f, tokens, b.Services.Secrets())
		})
	})
	return []trial.Arm{arm}, nil
}
