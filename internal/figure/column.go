package figure

import (
	"slices"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/record"
)

// A Column is what one arm did with some cases, grouped by session.
type Column struct {
	Label record.Label
	// Flags are those that the run checked. An older jevbench had fewer.
	Flags    []*risk.Flag
	Sessions [][]Entry
}

// An Entry is a case with one arm's record of it.
type Entry struct {
	*Case
	*record.Record
}

// HasOutput reports whether there is an output to score.
func (e Entry) HasOutput() bool { return e.Outcome.HasOutput() }

// Failed reports whether the strategy or the reader failed.
func (e Entry) Failed() bool { return e.Outcome.IsError() || e.ReaderFailed }

// Entries lists the entries.
func (col Column) Entries() []Entry { return slices.Concat(col.Sessions...) }

// Len counts the entries.
func (col Column) Len() int { return countItems(col.Sessions) }

// Where returns the column of the entries that pass a test.
func (col Column) Where(keep func(Entry) bool) Column {
	col.Sessions = filterGroups(col.Sessions, keep)
	return col
}

// Count counts the entries that pass a test.
func (col Column) Count(test func(Entry) bool) int { return col.Where(test).Len() }

// Ratios returns the pooled ratio of each session that has a denominator.
func (col Column) Ratios(m Measure) (ratios stats.Sample) {
	for _, entries := range col.Sessions {
		var numerator, denominator int
		for _, e := range entries {
			n, d := m(e)
			numerator += n
			denominator += d
		}
		if denominator > 0 {
			ratios.Add(entries[0].Project, float64(numerator)/float64(denominator))
		}
	}
	return ratios
}

// Mean returns the mean of [Column.Ratios], or nil if there are none.
func (col Column) Mean(m Measure) *float64 { return col.Ratios(m).Mean() }

// FloorChanges counts the outputs in which prose or a pinned call was removed or changed.
func (col Column) FloorChanges() int {
	return col.Count(func(e Entry) bool { return !e.KeepsFloor })
}

// IfFloorKept returns the column, or an empty one if any output changed the floor.
// The room that such an output gained could have been spent on at-risk facts, so their recall would mislead.
func (col Column) IfFloorKept() Column {
	if col.FloorChanges() > 0 {
		col.Sessions = nil
	}
	return col
}

// Quizzed returns the column of the cases that have facts of the main source.
func (col Column) Quizzed() Column {
	for _, source := range recall.Sources {
		if quizzed := col.Where(func(e Entry) bool { return From(source).anyIn(e.Case) }); len(quizzed.Sessions) > 0 {
			return quizzed
		}
	}
	return Column{}
}

// Faults totals one risk flag. It returns nil if the run did not check that flag.
func (col Column) Faults(flag *risk.Flag) *float64 {
	if !slices.Contains(col.Flags, flag) {
		return nil
	}
	counts := risk.Counts{}
	var decided []*prune.Stats
	for _, e := range col.Entries() {
		counts.Add(flag, e.Risks[flag.Name])
		if e.Engine != nil && flag == risk.UnusedOutcome {
			decided = append(decided, e.Engine)
		}
	}
	for _, finding := range UnusedOutcomes(col.Label, decided...) {
		counts.Add(finding.Flag, finding.Size)
	}
	return new(float64(counts[flag.Name]))
}

// UnusedOutcomes is [risk.UnusedOutcomes] for an arm with a threshold. Under a budget the scale of the scores
// does not matter, and with a drawer there is no difference between a cut call and a deleted one.
func UnusedOutcomes(arm record.Label, decided ...*prune.Stats) []risk.Finding {
	if arm.Budget != nil || engine.Variant(arm.Strategy).HasPreviews() {
		return nil
	}
	return risk.UnusedOutcomes(decided...)
}
