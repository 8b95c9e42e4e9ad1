package analysis

import (
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/stats"
)

// ReaderFigures say how a model answered one source's questions, from an arm's outputs alone.
type ReaderFigures struct {
	Source recall.Source `json:"source"`
	Asked  int           `json:"asked"`
	// Right, Wrong and Abstained add up to 1. Wrong is the observed rate of hallucination.
	Right         float64     `json:"right"`
	RightInterval *[2]float64 `json:"right_interval"`
	Wrong         float64     `json:"wrong"`
	Abstained     float64     `json:"abstained"`
	// Agreement is the share of questions on which the reader and exact matching agree.
	Agreement float64 `json:"agreement"`
}

func readerFigures(col figure.Column) (all []ReaderFigures) {
	col = col.Where(func(e figure.Entry) bool { return e.Readings != "" })
	for _, source := range recall.Sources {
		chosen := figure.From(source)
		rights := col.Ratios(figure.ReadAs(recall.Right, chosen))
		if len(rights) == 0 {
			continue
		}
		agrees := func(reading, grade byte) bool { return (reading == recall.Right) == (grade == recall.Kept) }
		figures := ReaderFigures{
			Source:        source,
			Right:         *stats.Mean(rights),
			RightInterval: figure.ShareInterval(rights),
			Wrong:         *col.Mean(figure.ReadAs(recall.Wrong, chosen)),
			Abstained:     *col.Mean(figure.ReadAs(recall.Abstained, chosen)),
			Agreement:     *col.Mean(figure.Answers(chosen, agrees)),
		}
		for _, e := range col.Entries() {
			_, asked := figure.ReadAs(recall.Right, chosen)(e)
			figures.Asked += asked
		}
		all = append(all, figures)
	}
	return all
}
