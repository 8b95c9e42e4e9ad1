package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"html"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/list"
)

// A csvLine has a row's cells by the names of their columns.
type csvLine map[string]string

func csvLines(t *testing.T, args ...string) (lines []csvLine) {
	records, err := csv.NewReader(strings.NewReader(output(t, append(args, "--format", "csv")...))).ReadAll()
	require.NoError(t, err)
	for _, record := range records[1:] {
		line := csvLine{}
		for i, name := range records[0] {
			line[name] = record[i]
		}
		lines = append(lines, line)
	}
	return lines
}

// name is what a table calls the line's strategy.
func (line csvLine) name() string {
	budget, err := strconv.ParseFloat(line["budget"], 64)
	if err != nil {
		return line["spec"]
	}
	return fmt.Sprintf("%s %.0f%%", line["spec"], 100*budget)
}

// A shownTable is a table of a Markdown report.
type shownTable struct {
	title  string
	header []string
	rows   [][]string
}

func shownTables(markdown string) (tables []*shownTable) {
	for line := range strings.Lines(markdown) {
		if strings.HasPrefix(line, "#") {
			tables = append(tables, &shownTable{title: strings.ReplaceAll(strings.Trim(line, "# \n"), `\`, "")})
		}
		if !strings.HasPrefix(line, "|") || strings.Contains(line, "--") {
			continue
		}
		cells := strings.Split(strings.ReplaceAll(line, `\`, ""), "|")
		cells = cells[1 : len(cells)-1]
		for i := range cells {
			cells[i] = html.UnescapeString(strings.TrimSpace(cells[i]))
		}
		if table := tables[len(tables)-1]; table.header == nil {
			table.header = cells
		} else {
			table.rows = append(table.rows, cells)
		}
	}
	return tables
}

var shownNumber = regexp.MustCompile(`([<>]?)([-+]?[\d,]*\d(?:\.(\d+))?)`)

// assertShows checks that the numbers in a cell are those of some columns, rounded. A % after a column's name marks a share.
func assertShows(t *testing.T, cell string, line csvLine, columns string) {
	t.Helper()
	var want []float64
	for column := range strings.FieldsSeq(columns) {
		name, isShare := strings.CutSuffix(column, "%")
		require.Contains(t, line, name)
		value, err := strconv.ParseFloat(line[name], 64)
		if err != nil {
			continue
		}
		if isShare {
			value *= 100
		} else if strings.HasSuffix(cell, " s") {
			value /= 1000 // The CSV has milliseconds.
		}
		want = append(want, value)
	}
	where := fmt.Sprintf("%s in scope %s shows %q for %s", line.name(), line["scope"], cell, columns)
	shown := shownNumber.FindAllStringSubmatch(cell, -1)
	require.Len(t, shown, len(want), where)
	for i, match := range shown {
		value, err := strconv.ParseFloat(strings.ReplaceAll(match[2], ",", ""), 64)
		require.NoError(t, err)
		switch match[1] {
		case "<":
			assert.Less(t, want[i], value, where)
		case ">":
			assert.Greater(t, want[i], value, where)
		default:
			assert.InDelta(t, want[i], value, 0.5001*math.Pow10(-len(match[3])), where)
		}
	}
}

const differenceColumns = "difference% difference_low% difference_high% difference_sessions"

// shownColumns gives the CSV's columns for each heading of a table.
var shownColumns = map[string]string{
	"cases": "cases", "tokens": "tokens_kept", "recall": "recall%", "recall [95% CI]": "recall% recall_low% recall_high%",
	"carried": "recall_carried%", "drawer": "recoverable%", "worst": "recall_worst%", "planted": "recall_planted%", "yours": "recall_user%",
	"at risk": "recall_at_risk%", "at risk [95% CI]": "recall_at_risk% recall_at_risk_low% recall_at_risk_high%",
	"msgs": "reduction_messages%", "chars": "reduction_chars%", "state": "state_tokens", "reqs": "requests",
	"kept/cut/gone": "calls_kept% calls_truncated% calls_dropped%",
}

// checkCell fails on a heading that it does not know, so that no column of a table escapes.
func checkCell(t *testing.T, table *shownTable, column int, cell string, line csvLine) {
	switch heading := table.header[column]; {
	case heading == "tokens" && strings.HasPrefix(table.title, "Reduction"):
		assertShows(t, cell, line, "reduction_tokens%")
	case strings.HasPrefix(heading, "against"):
		assertShows(t, cell, line, differenceColumns)
		assert.Equal(t, line["equal_size"] == "false", strings.Contains(cell, "*"))
		assert.Equal(t, line["significant"] == "false", strings.ContainsAny(cell, "~?"))
	case heading == "outcomes":
		for word, name := range map[string]string{"fallback": "fallbacks", "idle": "not_triggered", "infeasible": "infeasible"} {
			assertShows(t, cmp.Or(regexp.MustCompile(`[\d,]+ `+word).FindString(cell), "0"), line, name)
		}
	case heading == "local p50", heading == "asker p50":
		assertShows(t, cell, line, heading[:5]+"_p50_ms")
	case heading == "p95":
		assertShows(t, cell, line, table.header[column-1][:5]+"_p95_ms")
	case heading == "asker time is":
		assert.Equal(t, line["asker_time"], strings.Trim(cell, "-"))
	default:
		require.Contains(t, shownColumns, heading, table.title)
		assertShows(t, cell, line, shownColumns[heading])
	}
}

// csvRuns returns a published run, and a new one that has timings, planted facts and drawers.
func csvRuns(t *testing.T) []string {
	fresh := t.TempDir()
	output(t, "run", "--max-cuts", "1", "--out", fresh, "--strategy", "fast-jev", "--strategy", "plus", "--strategy", "opencode",
		"--strategy", "recency:budget=10%", "--strategy", "random:budget=10%")
	return []string{"../../results/public", fresh}
}

func TestTheCSVHasTheFiguresOfTheTablesAndOfTheJSON(t *testing.T) {
	for _, run := range csvRuns(t) {
		lines := csvLines(t, "report", run)
		checkTables(t, shownTables(output(t, "report", run, "--by", "budget,flag", "--format", "markdown")), lines)
		checkJSON(t, decoded[map[string]any](t, "report", run), lines)
	}
}

func checkTables(t *testing.T, tables []*shownTable, lines []csvLine) {
	find := func(scope, name, answers string) csvLine {
		found := linesOf(lines, scope, name, answers)
		require.Len(t, found, 1, "%s, %s in scope %s", name, answers, scope)
		return found[0]
	}
	scopes := map[string]string{"Recall:": "all", "Reduction:": "all", "Latency": "all", "At": "frontier", "Pruning": "at_summaries"}
	checked := map[string]bool{}
	for _, table := range tables {
		kind := strings.Fields(table.title)[0]
		for _, row := range table.rows {
			switch {
			case scopes[kind] != "":
				line := find(scopes[kind], row[0], row[1])
				for column := 2; column < len(row); column++ {
					checkCell(t, table, column, row[column], line)
				}
				if _, cases, found := strings.Cut(table.title, "the same"); found {
					assertShows(t, cases, line, "cases")
				}
			case kind == "Frontier:":
				checkFrontierRow(t, table, row, lines)
			case kind == "Risk":
				name, answers, _ := strings.Cut(strings.TrimPrefix(table.title, "Risk flags of "), ", ")
				assertShows(t, row[3], find("all", name, answers), row[0])
			default:
				continue
			}
			checked[kind] = true
		}
	}
	assert.Subset(t, slices.Collect(maps.Keys(checked)), []string{"Recall:", "Reduction:", "Latency", "At", "Frontier:", "Risk"})
}

// linesOf returns the lines of a scope that have the name and the answers which a table shows.
func linesOf(lines []csvLine, scope, name, answers string) []csvLine {
	return list.Filter(lines, func(line csvLine) bool {
		return line["scope"] == scope && line.name() == strings.TrimPrefix(name, "ceiling: ") && line["evidence"] == strings.Trim(answers, "-")
	})
}

// checkFrontierRow checks each budget of a row, and its comparison. A budget that was not run has no line, and a ceiling no comparison.
func checkFrontierRow(t *testing.T, table *shownTable, row []string, lines []csvLine) {
	name := row[0]
	at := func(budget string) []csvLine { return linesOf(lines, "frontier", name+" "+budget, row[1]) }
	last := len(row) - 1
	for column := 2; column < last; column++ {
		found := at(table.header[column])
		if row[column] == "-" {
			assert.Empty(t, found, name)
			continue
		}
		require.Len(t, found, 1, name)
		assertShows(t, row[column], found[0], "recall_at_risk% removable_kept%")
	}
	if strings.HasPrefix(name, "ceiling: ") {
		assert.Empty(t, row[last], name)
	} else {
		checkCell(t, table, last, row[last], at("10%")[0])
	}
}

// jsonPaths says where a row of the JSON has each column that it does not have under the same name.
var jsonPaths = map[string]string{
	"tokens_kept": "tokens_kept_quizzed", "tokens_kept_all_cases": "tokens_kept",
	"fallbacks": "outcomes fallback", "not_triggered": "outcomes not_triggered", "infeasible": "outcomes infeasible",
	"state_tokens": "engine state_tokens", "requests": "engine requests",
	"calls_kept": "engine calls_kept", "calls_truncated": "engine calls_truncated", "calls_dropped": "engine calls_dropped",
	"recall_low": "recall_interval 0", "recall_high": "recall_interval 1",
	"recall_at_risk_low": "recall_at_risk_interval 0", "recall_at_risk_high": "recall_at_risk_interval 1",
	"local_p50_ms": "latency local_ms p50", "local_p95_ms": "latency local_ms p95",
	"asker_p50_ms": "latency asker_ms p50", "asker_p95_ms": "latency asker_ms p95", "asker_time": "latency asker_basis",
	"versus": "versus arms 1", "equal_size": "versus equal_size", "significant": "versus difference significant",
	"difference": "versus difference mean", "difference_sessions": "versus difference n",
	"difference_low": "versus difference interval 0", "difference_high": "versus difference interval 1",
	"synthetic_transcripts": "corpus synthetic_transcripts", "malformed_lines": "corpus malformed_lines", "unreadable_files": "corpus unreadable_files",
}

// member follows a path of names and indices through a decoded document, and returns nil if it leads nowhere.
func member(value any, path string) any {
	for step := range strings.FieldsSeq(path) {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[step]
		case []any:
			index, _ := strconv.Atoi(step)
			value = parent[index]
		}
	}
	return value
}

func checkJSON(t *testing.T, report map[string]any, lines []csvLine) {
	var rows []map[string]any
	add := func(scope string, panel any) {
		list, _ := member(panel, "rows").([]any)
		for _, item := range list {
			row := item.(map[string]any)
			maps.Copy(row, row["risks"].(map[string]any))
			row["scope"] = scope
			row["corpus"] = report["corpus"]
			row["difference_in"] = map[any]string{true: "recall_at_risk", false: "recall"}[member(row, "versus at_risk")]
			rows = append(rows, row)
		}
	}
	add("all", report)
	for _, panel := range report["frontier"].([]any) {
		add("frontier", panel)
	}
	add("at_summaries", report["at_summaries"])
	require.Len(t, lines, len(rows))
	for i, line := range lines {
		for column, cell := range line {
			path := cmp.Or(jsonPaths[column], column)
			want := ""
			switch value := member(rows[i], path).(type) {
			case nil:
				if strings.HasPrefix(path, "outcomes") {
					want = "0"
				}
			case float64:
				want = strconv.FormatFloat(value, 'f', -1, 64)
			default:
				want = fmt.Sprint(value)
			}
			assert.Equal(t, want, cell, "%s of %s in scope %s", column, line.name(), line["scope"])
		}
	}
}
