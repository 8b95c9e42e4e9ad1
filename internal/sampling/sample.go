// Package sampling measures texts with each token estimator and with a real counter, so that their errors can be shown.
package sampling

import (
	"slices"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/transcript"
)

// MinSampleTokens is the size below which a text's error is mostly rounding, and is not sampled.
const MinSampleTokens = 20

// A Sample is one text as the heuristic, the byte count and a reference counter see it.
// A run keeps one for nearly every text, so its fields are narrow.
type Sample struct{ Heuristic, Bytes, Tokens int32 }

// NewSample returns the sample with these counts.
func NewSample(heuristic, bytes, tokens int) Sample {
	return Sample{int32(heuristic), int32(bytes), int32(tokens)}
}

// Samples returns a sample against o200k for each distinct text of t, by content. It leaves their sizes in meter.
// each calls work with every number below n, and may do so on several processors.
func Samples(t *transcript.Transcript, meter *estimator.Meter, each func(n int, work func(i int))) map[Content][]Sample {
	texts := distinctTexts(t)
	each(len(texts), func(i int) { texts[i].measure() })
	samples := map[Content][]Sample{}
	for _, text := range texts {
		meter.Remember(text.Text, text.size)
		if text.size.Tokens >= MinSampleTokens {
			samples[text.content] = append(samples[text.content], NewSample(text.heuristic, len(text.Text), text.size.Tokens))
		}
	}
	return samples
}

// A sampled text has its figures once it is measured.
type sampled struct {
	transcript.Piece
	tool transcript.ToolKind

	size      estimator.Size
	content   Content
	heuristic int
}

func (s *sampled) measure() {
	s.size = estimator.SizeOf(s.Text)
	if s.size.Tokens >= MinSampleTokens {
		s.content = Classify(s.Piece, s.tool)
		s.heuristic = estimator.Heuristic(s.Text)
	}
}

func distinctTexts(t *transcript.Transcript) (texts []sampled) {
	tools := map[string]transcript.ToolKind{}
	seen := map[string]bool{}
	for _, stretch := range t.Stretches {
		for _, message := range stretch.Messages {
			for _, use := range message.Uses {
				tools[use.ID] = use.Kind
			}
		}
		for piece := range transcript.Pieces(stretch.Messages) {
			if !seen[piece.Text] {
				seen[piece.Text] = true
				texts = append(texts, sampled{Piece: piece, tool: tools[piece.ID]})
			}
		}
	}
	return texts
}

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
