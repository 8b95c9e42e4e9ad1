package bench

import (
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/stats"
)

// A measure is one case's part of a ratio.
type measure func(entry) (numerator, denominator int)

// ratios returns the pooled ratio of each session that has a denominator.
func (col column) ratios(m measure) []float64 {
	ratios := make([]float64, 0, len(col))
	for _, entries := range col {
		numerator, denominator := 0, 0
		for _, e := range entries {
			n, d := m(e)
			numerator, denominator = numerator+n, denominator+d
		}
		if denominator > 0 {
			ratios = append(ratios, float64(numerator)/float64(denominator))
		}
	}
	return ratios
}

func (col column) mean(m measure) *float64 { return stats.Mean(col.ratios(m)) }

// These measure the share of a past that was removed.
func messagesRemoved(e entry) (int, int) { return e.Past.Messages - e.output.Messages, e.Past.Messages }
func charsRemoved(e entry) (int, int)    { return e.Past.Chars - e.output.Chars, e.Past.Chars }
func tokensRemoved(e entry) (int, int)   { return e.Past.Tokens - e.output.Tokens, e.Past.Tokens }

func tokensKept(e entry) (int, int) { return e.output.Tokens, 1 }

// removableKept measures what a budget limits.
func removableKept(e entry) (int, int) {
	return e.output.Tokens - e.Floor.Tokens, e.Past.Tokens - e.Floor.Tokens
}

// floorChanges counts the outputs in which prose or a pinned call was removed or changed.
func (col column) floorChanges() (n int) {
	for _, entries := range col {
		for _, e := range entries {
			if !e.keepsFloor {
				n++
			}
		}
	}
	return n
}

func (col column) keepsFloor() bool { return col.floorChanges() == 0 }

// atRiskRecalls returns each session's recall of the chosen facts that are at risk. It returns none
// if any output changed the floor, since the room gained there could be spent on these facts.
func (col column) atRiskRecalls(chosen factFilter) []float64 {
	if !col.keepsFloor() {
		return nil
	}
	return col.ratios(recallOf(chosen.atRisk()))
}

// recallOf measures the share of the chosen facts that was kept. With a further condition, that takes records.
func recallOf(chosen factFilter) measure {
	if chosen.test != nil {
		return graded(recall.Kept, chosen)
	}
	count := chosen.counter()
	return func(e entry) (int, int) { return count(&e.kept), count(&e.asked) }
}

// graded measures the share of the chosen facts to which records give a grade.
func graded(grade byte, chosen factFilter) measure {
	asked := chosen.asked()
	return func(e entry) (n, _ int) {
		for i, given := range []byte(e.record.Grades) {
			if given == grade && chosen.has(e.Facts.at(i)) {
				n++
			}
		}
		return n, asked(e.talliedCase)
	}
}
