// Package accuracy says how far token estimates are from real counts.
package accuracy

import (
	"cmp"
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/record"
	"gonum.org/v1/gonum/floats"
)

// A Report has the errors of the estimators against each kind of real count.
type Report struct {
	// O200k has a row for each kind of content in the corpus.
	O200k []Row `json:"against_o200k"`
	// Jev does not depend on the corpus: it covers the texts for which Jev's own count is published.
	Jev       Row    `json:"against_jev"`
	JevSource string `json:"jev_source"`
	// Usage has a row for each recording whose service counted its requests.
	Usage []Row `json:"against_usage"`
	// Logs has a row for each model whose own counts the logs have enough of.
	Logs []Row `json:"against_logs,omitempty"`
}

// A Row compares the estimators on one kind of content.
type Row struct {
	Content    sampling.Content `json:"content"`
	Texts      int              `json:"texts"`
	Heuristic  *Errors          `json:"heuristic"`
	BytesOver4 *Errors          `json:"bytes_over_4"`
	// O200k is set where the real count is a model's own.
	O200k *Errors `json:"o200k,omitzero"`
	// JevOverO200k is the least and greatest published ratio of the two counts on such content.
	JevOverO200k *[2]float64 `json:"jev_over_o200k"`
}

// Errors summarise (estimate - count) / count over texts. Below 0 is an undercount.
type Errors struct {
	Mean float64 `json:"mean"`
	P5   float64 `json:"p5"`
	P50  float64 `json:"p50"`
	P95  float64 `json:"p95"`
	// WorstUndercount is the lowest error, or 0 if none is below 0.
	WorstUndercount float64 `json:"worst_undercount"`
	// Undercounted is the share of texts whose error is below 0.
	Undercounted float64 `json:"share_undercounted"`
}

// Of summarises the samples of a run.
func Of(run *record.Run) Report {
	published := publishedJevCounts()
	var probes []sampling.Counted
	for _, probe := range published.Texts {
		sample := sampling.NewSample(estimator.Heuristic(probe.Text), len(probe.Text), probe.Jev)
		probes = append(probes, sampling.Counted{Sample: sample, O200k: estimator.O200k(probe.Text)})
	}
	report := Report{Jev: modelRow("probe strings", probes), JevSource: published.Source, Usage: usageRows(run), Logs: logRows(run)}
	for _, content := range sampling.Contents {
		var samples []sampling.Sample
		for _, t := range run.Transcripts {
			samples = append(samples, t.Samples[content]...)
		}
		row := rowOf(content, samples)
		row.JevOverO200k = publishedRatios(published, content)
		report.O200k = append(report.O200k, row)
	}
	return report
}

func usageRows(run *record.Run) (rows []Row) {
	for _, p := range run.Manifest.Provenance {
		requests := list.Map(p.Usage, func(u [4]int) sampling.Counted {
			return sampling.Counted{Sample: sampling.NewSample(u[0], u[1], u[3]), O200k: u[2]}
		})
		if len(requests) > 0 {
			rows = append(rows, modelRow("requests to "+p.Version, requests))
		}
	}
	return rows
}

func logRows(run *record.Run) (rows []Row) {
	const enough = 5
	byModel := map[string][]sampling.Counted{}
	for _, t := range run.Transcripts {
		for model, growths := range t.Growths {
			byModel[model] = append(byModel[model], growths...)
		}
	}
	for _, model := range slices.Sorted(maps.Keys(byModel)) {
		if len(byModel[model]) >= enough {
			rows = append(rows, modelRow(cmp.Or(model, "unnamed"), byModel[model]))
		}
	}
	return rows
}

// modelRow compares all three estimators with a model's own counts.
func modelRow(name string, counts []sampling.Counted) Row {
	row := rowOf(sampling.Content(name), list.Map(counts, func(c sampling.Counted) sampling.Sample { return c.Sample }))
	row.O200k = summarise(list.Map(counts, func(c sampling.Counted) float64 { return relativeError(c.O200k, c.Sample) }))
	return row
}

func rowOf(content sampling.Content, samples []sampling.Sample) Row {
	heuristic := list.Map(samples, func(s sampling.Sample) float64 { return relativeError(int(s.Heuristic), s) })
	byBytes := list.Map(samples, func(s sampling.Sample) float64 { return relativeError(bytesOver4(int(s.Bytes)), s) })
	return Row{Content: content, Texts: len(samples), Heuristic: summarise(heuristic), BytesOver4: summarise(byBytes)}
}

func relativeError(estimate int, of sampling.Sample) float64 {
	return float64(estimate-int(of.Tokens)) / float64(of.Tokens)
}

func summarise(errs []float64) *Errors {
	if len(errs) == 0 {
		return nil
	}
	under := floats.Count(func(e float64) bool { return e < 0 }, errs)
	p := stats.Percentiles(errs, 0, 0.05, 0.5, 0.95)
	return &Errors{*stats.Mean(errs), p[1], p[2], p[3], min(p[0], 0), float64(under) / float64(len(errs))}
}

// publishedCorpora has, for a kind of content, how the names of the published corpora of that kind start.
var publishedCorpora = map[sampling.Content][]string{
	sampling.Prose: {"prose English"},
	sampling.Code:  {"code "},
	sampling.CJK:   {"prose Chinese", "prose Japanese", "prose Korean"},
}

func publishedRatios(published *jevCounts, content sampling.Content) *[2]float64 {
	var ratios []float64
	for _, c := range published.Corpora {
		if slices.ContainsFunc(publishedCorpora[content], func(start string) bool { return strings.HasPrefix(c.Content, start) }) {
			ratios = append(ratios, float64(c.Jev)/float64(c.O200k))
		}
	}
	if len(ratios) == 0 {
		return nil
	}
	return &[2]float64{slices.Min(ratios), slices.Max(ratios)}
}

// bytesOver4 is the common rule of thumb: a token for every four bytes, rounded up.
func bytesOver4(bytes int) int { return (bytes + 3) / 4 }

//go:embed jev_counts.json
var jevCountsJSON []byte

// jevCounts are token counts that a third party read from Jev's replies. Jev's
// tokenizer is not o200k, and we have no copy of it.
type jevCounts struct {
	Source string `json:"source"`
	// Texts are short strings, many of them chosen to be hard.
	Texts []struct {
		Text string `json:"text"`
		Jev  int    `json:"jev"`
	} `json:"texts"`
	// Corpora are totals for an article or a source file, whose text is not published.
	Corpora []struct {
		Content string `json:"content"`
		Jev     int    `json:"jev"`
		O200k   int    `json:"o200k"`
	} `json:"corpora"`
}

// publishedJevCounts returns the counts, which the caller must not change.
var publishedJevCounts = sync.OnceValue(func() *jevCounts {
	var counts jevCounts
	if err := json.Unmarshal(jevCountsJSON, &counts); err != nil {
		panic(err)
	}
	return &counts
})
