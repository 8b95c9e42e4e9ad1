package analysis

import (
	"cmp"
	"slices"

	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/record"
)

// A Leaderboard sets each way to compact against the free rules at its own size, on the cases for which all of them have an output.
type Leaderboard struct {
	Cases int `json:"cases"`
	// LeftOut counts the cases for which some arm has no output, as a summary has none at a blind cut.
	LeftOut int `json:"cases_left_out"`
	// Entries have the widest lead over a free rule first.
	Entries []Entry `json:"entries"`
}

// An Entry is one arm of a leaderboard. Its Versus compares it with the free rule that keeps most at its size.
type Entry struct {
	Row
	// SeriousShare is the share of cases with a risk flag of high severity, and SeriousFlag the one that is in most of them.
	SeriousShare *float64 `json:"serious_share"`
	SeriousFlag  string   `json:"serious_flag,omitzero"`
}

// leaderboardOf returns nil unless the run has rules that take the size of other arms.
func leaderboardOf(v figure.View) *Leaderboard {
	rules := list.Filter(v.Run.Manifest.Arms, record.Label.IsMatched)
	rulesOf := func(arm record.Label) []record.Label {
		return list.Filter(rules, func(rule record.Label) bool { return rule.SizeOf == arm.Key() })
	}
	arms := withOutput(v, list.Filter(v.Run.Manifest.Arms, func(arm record.Label) bool { return len(rulesOf(arm)) > 0 }))
	p := panelOf(v, arms)
	if p == nil {
		return nil
	}
	board := &Leaderboard{Cases: p.Cases, LeftOut: p.LeftOut}
	for _, row := range p.Rows {
		e := Entry{Row: row}
		for _, rule := range rulesOf(row.Label) {
			if c := compare(p.view, row.Label, rule, false); c != nil && (e.Versus == nil || c.Recall[1] > e.Versus.Recall[1]) {
				e.Versus = c
			}
		}
		var shares map[string]float64
		e.SeriousShare, shares = serious(p.view.Column(row.Label))
		for _, flag := range risk.Flags {
			if shares[flag.Name] > shares[e.SeriousFlag] {
				e.SeriousFlag = flag.Name
			}
		}
		board.Entries = append(board.Entries, e)
	}
	lead := func(e Entry) float64 { return optional.Value(e.Versus).Difference.Mean }
	slices.SortStableFunc(board.Entries, func(a, b Entry) int { return cmp.Compare(lead(b), lead(a)) })
	return board
}

// serious returns the share of a column's cases that have any flag of high severity, and the share of each such flag that fired.
func serious(col figure.Column) (ofAny *float64, ofEach map[string]float64) {
	shareWith := func(flags ...*risk.Flag) *float64 {
		return col.Mean(func(e figure.Entry) (int, int) {
			if slices.ContainsFunc(flags, func(flag *risk.Flag) bool { return e.Risks[flag.Name] > 0 }) {
				return 1, 1
			}
			return 0, 1
		})
	}
	flags := list.Filter(col.Flags, func(flag *risk.Flag) bool { return flag.Severity == risk.High })
	ofEach = map[string]float64{}
	for _, flag := range flags {
		if share := optional.Value(shareWith(flag)); share > 0 {
			ofEach[flag.Name] = share
		}
	}
	return shareWith(flags...), ofEach
}
