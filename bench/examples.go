package bench

import (
	"context"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/oracle"
)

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
	for _, c := range run.cases() {
		// A case with many facts would drown the others, and figures are means over transcripts.
		facts := needed.atRisk().countIn(c)
		for _, e := range found[c] {
			e.Weight *= min(1, fewFacts/float32(facts))
			byTranscript[c.Transcript] = append(byTranscript[c.Transcript], e)
		}
	}
	return byTranscript, nil
}
