package analysis

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/record"
)

// A Panel shows several arms on the very same cases.
type Panel struct {
	// Budget is that of every row, in a panel of the frontier.
	Budget *float64 `json:"budget,omitzero"`
	Cases  int      `json:"cases"`
	// LeftOut counts the cases that were removed from every row because one arm had no output.
	LeftOut int `json:"cases_left_out"`
	Scope
	Rows []Row `json:"rows"`

	view figure.View
}

// panelOf returns the panel of the arms that have any output in v, or nil if none has.
func panelOf(v figure.View, arms []record.Label) *Panel {
	// An arm that failed everywhere would leave nothing to compare.
	arms = withOutput(v, arms)
	if len(arms) == 0 {
		return nil
	}
	shared := v.ScoredBy(arms...)
	return &Panel{Cases: shared.Len(), LeftOut: v.Len() - shared.Len(), Scope: scopeOf(shared), Rows: rowsOf(shared, arms), view: shared}
}

func withOutput(v figure.View, arms []record.Label) []record.Label {
	return list.Filter(arms, func(arm record.Label) bool { return v.ScoredBy(arm).Len() > 0 })
}

func summarises(arm record.Label) bool { return arm.Role == record.Summarising }
func ranks(arm record.Label) bool      { return arm.Budget != nil && !summarises(arm) }

// frontierOf returns a panel for each budget, smallest first. Each arm is compared
// with recency or, if that was not run, with the first.
func frontierOf(v figure.View) (panels []*Panel) {
	arms := list.Filter(v.Run.Manifest.Arms, ranks)
	budgets := list.Map(arms, func(arm record.Label) float64 { return *arm.Budget })
	slices.Sort(budgets)
	if quizzed := v.Asking(figure.From(v.MainSource()).AtRisk()); quizzed.Len() > 0 {
		v = quizzed
	}
	for _, budget := range slices.Compact(budgets) {
		p := panelOf(v, list.Filter(arms, func(arm record.Label) bool { return *arm.Budget == budget }))
		if p == nil {
			continue
		}
		p.Budget = &budget
		baseline := max(0, slices.IndexFunc(p.Rows, func(row Row) bool { return row.Strategy == spec.Recency }))
		parallel.Each(len(p.Rows), func(i int) {
			if i != baseline {
				p.Rows[i].Versus = compare(p.view, p.Rows[i].Label, p.Rows[baseline].Label, true)
			}
		})
		panels = append(panels, p)
	}
	return panels
}

// AtSummaries is the panel of the cases that have a summary. It shows the summarising
// arms beside the pruners as shipped, and beside any other arm whose size they take.
type AtSummaries struct {
	Panel
	// FilesUnlogged counts the cases whose log omits the files that the host attached
	// again. For those, the recall of its summary is a lower bound.
	FilesUnlogged int `json:"files_unlogged"`
	// ByBudget has the arms with a budget that have an output for each of the cases.
	ByBudget []Row `json:"by_budget"`
	// SummaryAdds compares the first summary+recent with recent-only of the same size.
	SummaryAdds *Comparison `json:"summary_adds"`
}

func atSummariesOf(v figure.View) *AtSummaries {
	arms := v.Run.Manifest.Arms
	summarising := list.Filter(arms, summarises)
	pruners := prunersBeside(summarising, arms)
	// An arm that has no case at all, such as the host's summary where there is none, must not empty the panel.
	for _, arm := range summarising {
		if tried := v.TriedBy(arm); tried.Len() > 0 {
			v = tried
		}
	}
	summarising = withOutput(v, summarising)
	if len(summarising) == 0 {
		return nil
	}

	at := &AtSummaries{Panel: *panelOf(v, slices.Concat(pruners, summarising))}
	if slices.ContainsFunc(summarising, hasHostsSummary) {
		at.FilesUnlogged = countFilesUnlogged(at.view)
	}
	at.compareRows()
	at.ByBudget = rowsOf(at.view, list.Filter(arms, func(arm record.Label) bool {
		return ranks(arm) && !slices.Contains(pruners, arm) && at.view.ScoredBy(arm).Len() == at.Cases
	}))
	return at
}

// countFilesUnlogged counts the real compactions whose log omits the files that the host attached again.
func countFilesUnlogged(v figure.View) int {
	return v.Where(func(c *figure.Case) bool { return c.Host != nil && !c.Host.FilesLogged }).Len()
}

// prunersBeside returns the arms to show beside the summarising ones.
func prunersBeside(summarising, arms []record.Label) []record.Label {
	others := list.Filter(arms, func(arm record.Label) bool { return !summarises(arm) })
	shown := preferring(others, func(arm record.Label) bool {
		setsSize := slices.ContainsFunc(summarising, func(s record.Label) bool { return takesSizeOf(s, arm) })
		return setsSize || arm.Role == record.Pruner && arm.Budget == nil
	})
	// The rules and the oracles that share a pruner's budget are in the frontier.
	return list.Filter(shown, func(arm record.Label) bool {
		isPrunerAtItsBudget := func(other record.Label) bool {
			return other.Role == record.Pruner && other.Budget != nil && *other.Budget == *arm.Budget
		}
		return arm.Role == record.Pruner || arm.Budget == nil || !slices.ContainsFunc(shown, isPrunerAtItsBudget)
	})
}

// compareRows compares each row with the arm whose size it takes, or else with the first.
func (at *AtSummaries) compareRows() {
	for i := range at.Rows {
		row := &at.Rows[i]
		pruner := max(0, slices.IndexFunc(at.Rows, func(r Row) bool { return takesSizeOf(row.Label, r.Label) }))
		if i != pruner {
			row.Versus = compare(at.view, row.Label, at.Rows[pruner].Label, false)
		}
		if row.Strategy == spec.SummaryRecent && at.SummaryAdds == nil {
			control := row.Label
			control.Strategy = spec.RecentOnly
			control.Spec = strings.Replace(row.Spec, spec.SummaryRecent, spec.RecentOnly, 1)
			at.SummaryAdds = compare(at.view, row.Label, control, false)
		}
	}
}

// takesSizeOf reports whether arm is a summarising one that is made to be as large as other.
func takesSizeOf(arm, other record.Label) bool {
	if arm.SizeOf != "" {
		return arm.SizeOf == other.Key()
	}
	if other.Strategy == spec.SummaryForesight {
		return arm.Strategy == spec.SummaryRecent && spec.Parse(arm.Spec).Value("tokens") == spec.Parse(other.Spec).Value("tokens")
	}
	return summarises(arm) && !summarises(other) && arm.Budget != nil && other.Budget != nil && *arm.Budget == *other.Budget
}

func hasHostsSummary(arm record.Label) bool {
	return arm.Strategy == spec.HostSummary || arm.Strategy != spec.RecentOnly && arm.SummaryOf == spec.HostSummary
}

// preferring returns the items that pass a test, or all of them if none does.
func preferring[T any](items []T, test func(T) bool) []T {
	if preferred := list.Filter(items, test); len(preferred) > 0 {
		return preferred
	}
	return items
}
