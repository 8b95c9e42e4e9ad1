package bench

import (
	"slices"

	"github.com/jevbench/jevbench/internal/parallel"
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

	view view
}

// panel returns the panel of the arms that have any output in v, or nil if none has.
func (v view) panel(labels []Label) *Panel {
	// An arm that failed everywhere would leave nothing to compare.
	labels = slices.DeleteFunc(slices.Clone(labels), func(l Label) bool { return len(v.scoredBy(l.Key())) == 0 })
	if len(labels) == 0 {
		return nil
	}
	shared := v.scoredBy(keys(labels)...)
	p := &Panel{Cases: size(shared), Scope: shared.scope(), view: shared}
	p.LeftOut = size(v) - p.Cases
	p.Rows = shared.rows(labels)
	return p
}

func filter(labels []Label, keep func(*Label) bool) []Label {
	return slices.DeleteFunc(slices.Clone(labels), func(l Label) bool { return !keep(&l) })
}

// frontier returns a panel for each budget, smallest first. Each arm is compared
// with recency or, if that was not run, with the first.
func (v view) frontier(labels []Label) (panels []*Panel) {
	labels = filter(labels, func(l *Label) bool { return l.Budget != nil && l.Role != Summarising })
	var budgets []float64
	for _, l := range labels {
		budgets = append(budgets, *l.Budget)
	}
	slices.Sort(budgets)
	if quizzed := v.asking(from(v.mainSource()).atRisk()); len(quizzed) > 0 {
		v = quizzed
	}
	for _, budget := range slices.Compact(budgets) {
		p := v.panel(filter(labels, func(l *Label) bool { return *l.Budget == budget }))
		if p == nil {
			continue
		}
		p.Budget, panels = &budget, append(panels, p)
		baseline := max(0, slices.IndexFunc(p.Rows, func(row Row) bool { return row.Strategy == recency }))
		parallel.Each(len(p.Rows), func(i int) {
			if i != baseline {
				p.Rows[i].Versus = p.view.compare(p.Rows[i].Key(), p.Rows[baseline].Key(), true)
			}
		})
	}
	return panels
}

// AtSummaries is the panel of the cases that have a summary.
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

// atSummaries shows the summarising arms beside the pruners as shipped, and any
// other whose size they take. Each is compared with that pruner, or with the first.
func (v view) atSummaries(labels []Label) *AtSummaries {
	summarising := filter(labels, func(l *Label) bool { return l.Role == Summarising })
	pruners := filter(labels, func(l *Label) bool {
		return l.Role == Pruner && l.Budget == nil || l.Role != Summarising && slices.ContainsFunc(summarising, func(s Label) bool { return s.takesSizeOf(l) })
	})
	if len(pruners) == 0 {
		pruners = filter(labels, func(l *Label) bool { return l.Role != Summarising })
	}
	// An arm that has no case at all, such as the host's summary where there is none, must not empty the panel.
	for _, l := range summarising {
		if tried := v.triedBy(l.Key()); len(tried) > 0 {
			v = tried
		}
	}
	summarising = filter(summarising, func(l *Label) bool { return len(v.scoredBy(l.Key())) > 0 })
	p := v.panel(slices.Concat(pruners, summarising))
	if len(summarising) == 0 || p == nil {
		return nil
	}
	at := &AtSummaries{Panel: *p}
	if slices.ContainsFunc(summarising, func(l Label) bool { return l.hasHostsSummary() }) {
		at.FilesUnlogged = size(p.view.where(func(c *talliedCase) bool { return c.Host != nil && !c.Host.FilesLogged }))
	}
	for i := range at.Rows {
		row := &at.Rows[i]
		pruner := max(0, slices.IndexFunc(at.Rows, func(r Row) bool { return r.Role != Summarising && row.takesSizeOf(&r.Label) }))
		if i != pruner {
			row.Versus = p.view.compare(row.Key(), at.Rows[pruner].Key(), false)
		}
		if row.Strategy == summaryRecent && at.SummaryAdds == nil {
			control := row.Label
			control.Strategy, control.Spec = recentOnly, recentOnly
			at.SummaryAdds = p.view.compare(row.Key(), control.Key(), false)
		}
	}
	for _, l := range labels {
		if l.Budget != nil && l.Role != Summarising && !slices.Contains(keys(pruners), l.Key()) && size(p.view.scoredBy(l.Key())) == p.Cases {
			at.ByBudget = append(at.ByBudget, p.view.row(l))
		}
	}
	return at
}

// takesSizeOf reports whether l is a summarising arm that is made to be as large as other.
func (l *Label) takesSizeOf(other *Label) bool {
	if l.SizeOf != "" {
		return l.SizeOf == other.Key()
	}
	return l.Role == Summarising && l.Budget != nil && other.Budget != nil && *l.Budget == *other.Budget
}

func (l *Label) hasHostsSummary() bool {
	return l.Strategy == hostSummary || l.Strategy == summaryRecent && l.SummaryOf == hostSummary
}
