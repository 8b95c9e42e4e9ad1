package sampling

import (
	"slices"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/transcript"
)

// MinGrowthTokens is the least growth that is sampled. Below it, the framing of messages is much of the count.
const MinGrowthTokens = 1000

// A Counted is a sample whose Tokens are a model's own count, so that o200k is one more estimate.
type Counted struct {
	Sample
	O200k int
}

// Growths returns, by model, what a prompt gained between two requests, where the transcript has all that text. A
// difference is the only fair test, since no log has the system prompt and tools as they were sent.
func Growths(t *transcript.Transcript, meter *estimator.Meter) map[string][]Counted {
	growths := map[string][]Counted{}
	for _, stretch := range t.Stretches {
		for i := 1; i < len(stretch.Requests); i++ {
			from, to := stretch.Requests[i-1], stretch.Requests[i]
			cleared := slices.ContainsFunc(stretch.Clearings, func(c transcript.Clearing) bool { return from.At < c.At && c.At <= to.At })
			if to.AfterGap || cleared || from.Tokens == 0 || to.Tokens <= from.Tokens || from.Model != to.Model {
				continue
			}
			added := stretch.Messages[from.At:to.At]
			o200k := meter.Size(added).Tokens
			// With a new prompt a host may drop old thinking, or add reminders.
			if o200k < MinGrowthTokens || slices.ContainsFunc(added, func(m transcript.Message) bool { return m.IsPrompt() }) {
				continue
			}
			var heuristic, bytes int
			for piece := range transcript.Pieces(added) {
				heuristic += estimator.Heuristic(piece.Text)
				bytes += len(piece.Text)
			}
			growths[to.Model] = append(growths[to.Model], Counted{NewSample(heuristic, bytes, to.Tokens-from.Tokens), o200k})
		}
	}
	return growths
}
