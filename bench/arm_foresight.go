package bench

import (
	"context"
	"slices"
	"time"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/recall/oracle"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/strategy/foresight"
)

// Foresight is the name of the learned strategy.
const Foresight = "foresight"

func buildForesight(s spec, w *workshop) ([]Arm, error) {
	model := foresight.Default()
	set := setters{"weights": func(path string) error {
		data, err := textfile.Read(w.access.locate(path))
		if err == nil {
			model, err = foresight.ParseModel(data)
		}
		return err
	}}
	arms, err := ranking(s, Pruner, set, func(_ context.Context, budget strategy.Budget, t *Trial) strategy.Strategy {
		return t.foresee(model, budget)
	})
	if err == nil {
		w.trainedOn = append(w.trainedOn, model.TrainedOn...)
	}
	return arms, err
}

func buildBlockOracle(s spec, _ *workshop) ([]Arm, error) {
	return ranking(s, Oracle, setters{}, func(_ context.Context, budget strategy.Budget, t *Trial) strategy.Strategy {
		return oracle.Blocks(t.Quiz, budget, t.texts)
	})
}

// A foreseen is a model's plan for a trial, which every budget shares.
type foreseen struct {
	model *foresight.Model
	plan  *foresight.Plan
	took  time.Duration
}

func (t *Trial) foresee(model *foresight.Model, budget strategy.Budget) strategy.Strategy {
	return strategy.Func(func(ctx context.Context, past *strategy.Past) (*strategy.Result, error) {
		if start := time.Now(); t.foreseen.model != model {
			survey := foresight.NewSurvey(past, t.texts)
			t.foreseen = foreseen{model, survey.Plan(model.Chances(survey)), time.Since(start)}
		}
		start := time.Now()
		result, err := t.foreseen.plan.Strategy(budget).Compact(ctx, past)
		if err == nil {
			result.Timing = &strategy.Timing{Local: t.foreseen.took + time.Since(start)}
		}
		return result, err
	})
}

// Examples returns, by transcript, what foresight learns from. Of the items that were not needed it has a sample.
func (r *Runner) Examples(ctx context.Context, sources []corpus.Source) (map[string][]foresight.Example, error) {
	const oneNameIn, oneLineIn, fewFacts = 5, 16, 8
	run, found, err := runStudy(ctx, r, sources, nil, func(_ context.Context, t *Trial) (examples []foresight.Example, _ error) {
		survey := foresight.NewSurvey(t.Past, t.texts)
		chances := oracle.Needed(t.Quiz, survey)
		if !slices.Contains(chances, 1) {
			return nil, nil
		}
		for i, n := range survey.AtRisk {
			e, oneIn := foresight.Example{IsLine: survey.IsLine(n), Needed: chances[n] > 0, Weight: 1}, oneNameIn
			if e.IsLine {
				oneIn = oneLineIn
			}
			if !e.Needed {
				e.Weight = float32(oneIn)
			}
			if e.Needed || (i+len(t.Past.Messages))%oneIn == 0 {
				e.Features = survey.Features(n)
				examples = append(examples, e)
			}
		}
		return examples, nil
	})
	if err != nil {
		return nil, err
	}
	byTranscript := map[string][]foresight.Example{}
	for _, c := range run.view().cases() {
		// A case with many facts would drown the others, and figures are means over transcripts.
		facts := view{{c}}.countFacts(needed.atRisk())
		for _, e := range found[c] {
			e.Weight *= min(1, fewFacts/float32(facts))
			byTranscript[c.Transcript] = append(byTranscript[c.Transcript], e)
		}
	}
	return byTranscript, nil
}
