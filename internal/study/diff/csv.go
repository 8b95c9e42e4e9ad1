package diff

import (
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/study/explain"
	"github.com/jevbench/jevbench/internal/table"
)

// diffRecords has a line for each figure of a pair, for each figure of a transcript that moved, and for each change.
func diffRecords(d *Diff) [][]string {
	var lines []table.Line
	for _, p := range d.Pairs {
		for _, f := range p.Figures {
			lines = append(lines, p.line("figure", f.Metric, "", &f.Values, f.Difference, nil))
		}
		for _, t := range p.Transcripts {
			lines = append(lines, p.line("transcript", tokensMetric, t.Name, t.Tokens, nil, nil))
			lines = append(lines, p.line("transcript", recallMetric, t.Name, t.Recall, nil, nil))
		}
		for _, c := range p.Changes.List {
			lines = append(lines, p.line(string(c.Kind), c.Name, c.Transcript, nil, nil, c))
		}
	}
	return table.Records(lines)
}

// line leaves empty the columns of whatever is nil.
func (p *Pair) line(row, name, transcript string, values *[2]float64, d *stats.Difference, c *Change) (line table.Line) {
	line.Text("arm_a", p.Arms[0])
	line.Text("arm_b", p.Arms[1])
	line.Text("row", row)
	line.Text("name", name)
	line.Text("transcript", transcript)
	line.Pair("a", "b", values)

	var paired table.Line
	difference := optional.Value(d)
	paired.Number("difference", &difference.Mean)
	paired.Pair("difference_low", "difference_high", difference.Interval)
	paired.Fields(difference, "n", "p", "significant")
	line = append(line, paired.EmptyIf(d == nil)...)

	var changed table.Line
	change := optional.Value(c)
	changed.Fields(change, "case", "count", "source", "severity", "text")
	addLine(&changed, "cut_line", &change.Cut)
	addLine(&changed, "line", change.At)
	addLine(&changed, "needed_line", change.Needed)
	return append(line, changed.EmptyIf(c == nil)...)
}

// addLine adds a column with the line of a place, if it has one.
func addLine(to *table.Line, name string, p *explain.Place) {
	var column table.Line
	line := optional.Value(p).Line
	column.Count(name, line)
	*to = append(*to, column.EmptyIf(line == 0)...)
}
