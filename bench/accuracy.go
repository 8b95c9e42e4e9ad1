package bench

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/internal/stats"
)

// Accuracy says how far token estimates are from real counts.
type Accuracy struct {
	// O200k has a row for each kind of content in the corpus.
	O200k []AccuracyRow `json:"against_o200k"`
	// Jev does not depend on the corpus: it covers the texts for which Jev's own count is published.
	Jev       AccuracyRow `json:"against_jev"`
	JevSource string      `json:"jev_source"`
	// Usage has a row for each recording whose service counted its requests.
	Usage []AccuracyRow `json:"against_usage"`
	// Logs has a row for each model whose own counts the logs have enough of.
	Logs []AccuracyRow `json:"against_logs,omitempty"`
}

// An AccuracyRow compares the estimators on one kind of content.
type AccuracyRow struct {
	Content    sampling.Content `json:"content"`
	Texts      int              `json:"texts"`
	Heuristic  *Errors          `json:"heuristic"`
	BytesOver4 *Errors          `json:"bytes_over_4"`
	// O200k is set where the reference is a model's own count.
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

// AccuracyOf summarises the samples of a run.
func AccuracyOf(run *Run) Accuracy {
	published := sampling.PublishedJevCounts()
	accuracy := Accuracy{JevSource: published.Source}
	for _, content := range sampling.Contents {
		var samples []sampling.Sample
		for _, t := range run.Transcripts {
			samples = append(samples, t.Samples[content]...)
		}
		row := accuracyRow(content, samples)
		row.JevOverO200k = publishedRatios(published, content)
		accuracy.O200k = append(accuracy.O200k, row)
	}

	var probes []sampling.Counted
	for _, probe := range published.Texts {
		sample := sampling.NewSample(estimator.Heuristic(probe.Text), len(probe.Text), probe.Jev)
		probes = append(probes, sampling.Counted{Sample: sample, O200k: estimator.O200k(probe.Text)})
	}
	accuracy.Jev = modelRow("probe strings", probes)
	for _, p := range run.Manifest.Provenance {
		var requests []sampling.Counted
		for _, u := range p.Usage {
			requests = append(requests, sampling.Counted{Sample: sampling.NewSample(u[0], u[1], u[3]), O200k: u[2]})
		}
		if requests != nil {
			accuracy.Usage = append(accuracy.Usage, modelRow("requests to "+p.Version, requests))
		}
	}
	accuracy.Logs = logRows(run)
	return accuracy
}

func logRows(run *Run) (rows []AccuracyRow) {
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
func modelRow(name string, counts []sampling.Counted) AccuracyRow {
	var samples []sampling.Sample
	var o200k []float64
	for _, c := range counts {
		samples, o200k = append(samples, c.Sample), append(o200k, relativeError(c.O200k, c.Sample))
	}
	row := accuracyRow(sampling.Content(name), samples)
	row.O200k = summariseErrors(o200k)
	return row
}

func accuracyRow(content sampling.Content, samples []sampling.Sample) AccuracyRow {
	heuristic, bytes := make([]float64, len(samples)), make([]float64, len(samples))
	for i, s := range samples {
		heuristic[i], bytes[i] = relativeError(int(s.Heuristic), s), relativeError(sampling.BytesOver4(int(s.Bytes)), s)
	}
	return AccuracyRow{Content: content, Texts: len(samples), Heuristic: summariseErrors(heuristic), BytesOver4: summariseErrors(bytes)}
}

func relativeError(estimate int, of sampling.Sample) float64 {
	return float64(estimate-int(of.Tokens)) / float64(of.Tokens)
}

func summariseErrors(errors []float64) *Errors {
	if len(errors) == 0 {
		return nil
	}
	under := 0
	for _, e := range errors {
		if e < 0 {
			under++
		}
	}
	p := stats.Percentiles(errors, 0, 0.05, 0.5, 0.95)
	return &Errors{*stats.Mean(errors), p[1], p[2], p[3], min(p[0], 0), float64(under) / float64(len(errors))}
}

// publishedCorpora gives the starts of the names of the published corpora that stand for each kind of content.
var publishedCorpora = map[sampling.Content][]string{
	sampling.Prose: {"prose English"},
	sampling.Code:  {"code "},
	sampling.CJK:   {"prose Chinese", "prose Japanese", "prose Korean"},
}

func publishedRatios(published *sampling.JevCounts, content sampling.Content) *[2]float64 {
	var ratios []float64
	for _, corpus := range published.Corpora {
		if slices.ContainsFunc(publishedCorpora[content], func(start string) bool { return strings.HasPrefix(corpus.Content, start) }) {
			ratios = append(ratios, float64(corpus.Jev)/float64(corpus.O200k))
		}
	}
	if len(ratios) == 0 {
		return nil
	}
	return &[2]float64{slices.Min(ratios), slices.Max(ratios)}
}
