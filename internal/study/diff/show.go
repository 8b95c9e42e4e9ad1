package diff

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/armpair"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/legend"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/table"
)

// headline has the figures that are shown whether or not they moved.
var headline = []string{tokensMetric, "reduction_tokens", recallMetric, "recall_at_risk"}

// differing returns the pairs whose records differ, the one that moved most first.
func (d *Diff) differing() []*Pair {
	pairs := list.Filter(d.Pairs, func(p *Pair) bool { return p.Differing > 0 })
	slices.SortStableFunc(pairs, func(a, b *Pair) int { return mostFirst(a.Changes.Totals, b.Changes.Totals) })
	return pairs
}

// Show shows a diff.
func Show(w io.Writer, format table.Format, d *Diff) error {
	return table.Write(w, format, d, diffSections, diffRecords)
}

func diffSections(d *Diff) (sections []table.Section) {
	pairs := d.differing()
	notes := d.pairingNotes()
	switch {
	case len(pairs) == 0 && len(d.Pairs) == 1:
		sections = d.Pairs[0].sections(d.brief)
		notes = append([]string{"Every record is identical."}, notes...)
	case len(pairs) == 0:
		sections = append(sections, table.Section{Title: "No strategy differs, on " + d.scope()})
	case len(pairs) > 1 && d.brief:
		top := pairs[0].Changes.Section()
		top.Title = "In the first: " + top.Title
		sections = append(sections, overview(d, pairs), top)
		notes = append(notes, "Choose one with --strategy, or see everything with --all.")
	default:
		for _, p := range pairs {
			sections = append(sections, p.sections(d.brief)...)
		}
		if d.brief && pairs[0].isAbridged() {
			notes = append(notes, "See everything with --all, or one transcript with --transcript NAME.")
		}
	}
	return append(sections, table.Section{Notes: append(notes, d.Notes...)})
}

func (d *Diff) scope() string {
	return prose.Plural(d.Cases, "case") + " of " + prose.Plural(d.Transcripts, "transcript")
}

// pairingNotes name the arms that have no table.
func (d *Diff) pairingNotes() (notes []string) {
	note := func(what string, keys []string) {
		const most = 4
		if d.brief && len(keys) > most+1 {
			keys = append(keys[:most:most], fmt.Sprintf("and %d more", len(keys)-most))
		}
		if len(keys) > 0 {
			notes = append(notes, what+": "+strings.Join(keys, "; ")+".")
		}
	}
	keysOf := func(test func(*Pair) bool) []string {
		return list.Map(list.Filter(d.Pairs, test), (*Pair).name)
	}
	if len(d.Pairs) > 1 {
		note("Identical in every record", keysOf(func(p *Pair) bool { return p.Cases > 0 && p.Differing == 0 }))
		note("Tried on no shared case", keysOf(func(p *Pair) bool { return p.Cases == 0 }))
	}
	note("Only in A, and not compared", d.Unpaired[0])
	note("Only in B, and not compared", d.Unpaired[1])
	return notes
}

// name names both arms, if their keys differ.
func (p *Pair) name() string {
	if p.Arms[0] == p.Arms[1] {
		return p.Labels[0].Name()
	}
	return p.Labels[0].Name() + " and " + p.Labels[1].Name()
}

const noiseNote = "Shares move by points. [ ] is a 95% interval over n sessions; ~ the interval or a sign-flip test leaves it within noise; ? too few to tell."

// overview has a row for each of several pairs.
func overview(d *Diff, pairs []*Pair) table.Section {
	s := table.Section{
		Title:  fmt.Sprintf("%d of %d strategies differ, on %s", len(pairs), len(d.Pairs), d.scope()),
		Header: []string{"strategy", "answers", "tokens", "recall, B less A", "facts\nlost", "facts\ngained", "flags\nnew", "flags\ngone"},
		Labels: 2,
		Notes:  []string{noiseNote},
	}
	var l legend.Legend
	for _, p := range pairs[:min(screenPairs, len(pairs))] {
		arm := p.Labels[1]
		l.Add(arm)
		if p.Arms[0] != p.Arms[1] {
			s.Notes = append(s.Notes, fmt.Sprintf("%s is compared with A's %s.", l.Full(arm), p.Labels[0].Name()))
		}
		row := []string{l.Name(arm), l.Answers(arm), table.None, table.None}
		for _, f := range p.Figures {
			switch f.Metric {
			case tokensMetric:
				row[2] = f.signed(f.Values[1] - f.Values[0])
			case recallMetric:
				row[3] = f.change()
			}
		}
		s.AddRow(append(row, p.Changes.cells()...)...)
	}
	s.Notes = append(s.Notes, l.Notes()...)
	if len(s.Rows) < len(pairs) {
		s.Title += fmt.Sprintf("; the %d that moved most", len(s.Rows))
	}
	return s
}

func (t Totals) cells() []string {
	return list.Map([]int{t.Lost, t.Gained, t.NewFlags, t.GoneFlags}, prose.Count)
}

func (p *Pair) isAbridged() bool {
	return len(p.shownFigures()) > screenFigures || len(p.Transcripts) < p.moved || p.Changes.isPartial()
}

func (p *Pair) sections(brief bool) []table.Section {
	arms := fmt.Sprintf("A is %s, and B is %s", p.Labels[0].Name(), p.Labels[1].Name())
	if p.Arms[0] == p.Arms[1] {
		arms = p.name() + ", in runs A and B"
	}
	head := table.Section{
		Title:  fmt.Sprintf("%s: %s of %s differ", arms, prose.Count(p.Differing), prose.Plural(p.Cases, "case")),
		Header: []string{"figure", "A", "B", "B less A"},
		Labels: 1,
		Notes:  []string{noiseNote},
	}
	figures := p.shownFigures()
	if brief && len(figures) > screenFigures {
		head.Notes = append(head.Notes, "Not shown: "+prose.Plural(len(figures)-screenFigures, "further figure")+" that moved.")
		figures = figures[:screenFigures]
	}
	for _, f := range figures {
		head.AddRow(f.Metric, f.value(f.Values[0]), f.value(f.Values[1]), f.change())
	}
	return []table.Section{head, p.transcriptSection(), p.Changes.Section()}
}

// shownFigures returns the headline, and then the others that moved. Time, which always does, counts only beyond noise.
func (p *Pair) shownFigures() []Figure {
	figures := list.Filter(p.Figures, func(f Figure) bool {
		if f.Metric == armpair.Time.Name {
			return f.Difference.Significant
		}
		return slices.Contains(headline, f.Metric) || f.moved()
	})
	rank := func(f Figure) int {
		switch flag := risk.FlagNamed(f.Metric); {
		case slices.Contains(headline, f.Metric):
			return slices.Index(headline, f.Metric) - len(headline)
		case flag != nil:
			return 1 + slices.Index(severities, flag.Severity)
		case f.Metric == "reduction_chars" || f.Metric == armpair.Time.Name:
			return 1 + len(severities)
		}
		return 0
	}
	slices.SortStableFunc(figures, func(a, b Figure) int { return cmp.Compare(rank(a), rank(b)) })
	return figures
}

// value writes a figure in its unit.
func (f Figure) value(x float64) string {
	switch {
	case f.unit == figure.Share:
		return fmt.Sprintf("%.1f%%", 100*x)
	case f.Metric == armpair.Time.Name:
		return table.Milliseconds(x)
	}
	return table.Rounded(&x)
}

// signed writes a difference in a figure.
func (f Figure) signed(x float64) string {
	size := strings.TrimSuffix(f.value(math.Abs(x)), "%")
	switch {
	case size == "0" || x == 0:
		return "0"
	case x < 0:
		return "-" + size
	}
	return "+" + size
}

func (f Figure) change() string {
	if f.Difference == nil {
		return f.signed(f.Values[1] - f.Values[0])
	}
	if f.Difference.Interval == nil {
		return fmt.Sprintf("? (%s n=1)", f.signed(f.Difference.Mean))
	}
	return table.DifferenceAs(f.Difference, f.signed)
}

func (p *Pair) transcriptSection() table.Section {
	s := table.Section{
		Title:  fmt.Sprintf("Transcripts that moved most: %d of %s", len(p.Transcripts), prose.Count(p.moved)),
		Header: []string{"transcript", "tokens", "recall", "lost", "gained", "new flags", "gone"},
		Labels: 1,
	}
	for _, t := range p.Transcripts {
		row := []string{t.Name, table.None, table.None}
		if t.Tokens != nil {
			row[1] = Figure{unit: figure.Tokens}.signed(t.Tokens[1] - t.Tokens[0])
		}
		if t.Recall != nil {
			row[2] = Figure{unit: figure.Share}.signed(t.Recall[1] - t.Recall[0])
		}
		s.AddRow(append(row, t.cells()...)...)
	}
	return s
}
