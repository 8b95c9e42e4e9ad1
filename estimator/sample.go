package estimator

import (
	"slices"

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

// BytesOver4 is the common rule of thumb: a token for every four bytes, rounded up.
func BytesOver4(bytes int) int { return (bytes + 3) / 4 }

// Samples returns a sample against o200k for each text of t that meter has not seen, by content.
func Samples(t *transcript.Transcript, meter *Meter) map[Content][]Sample {
	samples := map[Content][]Sample{}
	tools := map[string]transcript.ToolKind{}
	for _, stretch := range t.Stretches {
		for _, m := range stretch.Messages {
			for _, use := range m.Uses {
				tools[use.ID] = use.Kind
			}
		}
		for piece := range transcript.Pieces(stretch.Messages) {
			if size, seen := meter.measure(piece.Text); size.Tokens >= MinSampleTokens && !seen {
				content := Classify(piece, tools[piece.ID])
				samples[content] = append(samples[content], NewSample(Heuristic(piece.Text), len(piece.Text), size.Tokens))
			}
		}
	}
	for content, grown := range samples {
		samples[content] = slices.Clone(grown) // without the room to spare
	}
	return samples
}
