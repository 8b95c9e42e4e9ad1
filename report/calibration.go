package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/calibrate"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/prune"
)

// Calibration shows how good the scores are and what thresholds to use. CSV has the whole sweep.
func Calibration(w io.Writer, format Format, r *calibrate.Report) error {
	return write(w, format, r, func(r *calibrate.Report) []section {
		pairs := pairSweep(r)
		if format == HTML {
			pairs.sliders = slidersOf(r)
		}
		return slices.DeleteFunc([]section{
			advice(r), calibrationScope(r), scoreQuality(r).with(histogramCharts(r)), freeRankings(r), reliability(r).with(reliabilityCharts(r)),
			sharedSweep(r), pairs, rivals(r), reproduction(format, r.Command),
		}, section.isEmpty)
	}, sweepRecords)
}

func advice(r *calibrate.Report) (s section) {
	if r.Origin.Demonstration {
		s.notes = []string{"DEMONSTRATION: these are not Jev's answers about real sessions. Do not use the settings."}
	}
	rec := r.Recommendation
	if rec == nil {
		s.notes = append(s.notes, "No recommendation: "+r.Reason+".")
		return s
	}
	v := r.Validation
	s.notes = append(s.notes, fmt.Sprintf(
		"Recommendation: keep results from %g and calls from %g. That removes %s and misses %s, or at most %s by an approximate 99%% bound. "+
			"Cross-validated, it misses %s; the worst session is %s, at %s.",
		rec.Result, rec.Call, percent(&rec.Reduction), percent(rec.Miss), percent(rec.MissBound), percent(&v.Miss), v.Worst, percent(&v.WorstMiss)))
	if rec.Fallback != nil && *rec.Fallback >= 0.1 {
		s.notes = append(s.notes, "In "+percent(rec.Fallback)+" of cases so little goes that the hook would summarise, unless you lower minReductionRatio.")
	}
	s.code = []string{"--strategy fast-jev:" + rec.Settings, fmt.Sprintf(`{"keepThreshold": %g, "keepCallThreshold": %g}`, rec.Result, rec.Call)}
	return s
}

var fateWords = map[prune.Action]string{prune.Keep: `"keep"`, prune.DropResult: `"cut the result"`, prune.DropCall: `"delete"`}

func calibrationScope(r *calibrate.Report) (s section) {
	scope := fmt.Sprintf("Scores from %s: %s in %s", r.Origin.Answers, plural(r.KeepCall.Calls, "call"), plural(r.Transcripts, "session"))
	switch {
	case !r.Origin.FromFile:
		scope += fmt.Sprintf(" (%s), labelled by hindsight. A miss is one of %s, lost.", plural(r.Cases, "case"), plural(r.Facts, r.Origin.Unit()))
	case r.Origin.Unsized:
		scope += ". A miss is a needed call whose result is not kept whole. With no sizes, reduction is the share of such results, needed or not."
	default:
		scope += ". A miss is a needed call whose result is not kept whole. Reduction covers results only."
	}
	if r.Origin.FromFile {
		scope += " The one label says nothing of inputs, so the threshold for calls is never held back by a miss."
	}
	if n := r.Origin.FailedCases; n > 0 {
		scope += " FAILED and left out: " + plural(n, "case") + "."
	}
	s.notes = []string{scope}
	for _, fate := range r.NeverChosen {
		note := fmt.Sprintf("At the present thresholds (%g for results, %g for calls) %s is unreachable: no call gets it", r.Current.Result, r.Current.Call, fateWords[fate])
		if fate == prune.Keep {
			note += fmt.Sprintf(", as the highest result score is %.2f", r.KeepResult.Max)
		}
		s.notes = append(s.notes, note+".")
	}
	return s
}

type question struct {
	name string
	*calibrate.Quality
}

func questions(r *calibrate.Report) []question {
	return []question{{"keep_call", &r.KeepCall}, {"keep_result", &r.KeepResult}}
}

func ranking(r calibrate.Ranking) string {
	switch {
	case r.AUC == nil:
		return none
	case r.Interval == nil:
		return fmt.Sprintf("%.3f", *r.AUC)
	}
	return fmt.Sprintf("%.3f [%.2f, %.2f]", *r.AUC, r.Interval[0], r.Interval[1])
}

func scoreQuality(r *calibrate.Report) section {
	s := section{
		title:  "Scores against need",
		header: []string{"question", "histogram, 0 to 1", "range", "base\nrate", "AUC [95% CI]", "Brier", "base's\nBrier", "ECE"}, labels: 2,
	}
	for _, q := range questions(r) {
		s.rows = append(s.rows, []string{
			q.name, histogram(q.Histogram[:]), fmt.Sprintf("%.2f-%.2f", q.Min, q.Max), percent(&q.BaseRate), ranking(q.Ranking),
			fmt.Sprintf("%.3f", q.Brier), fmt.Sprintf("%.3f", q.BaseBrier), fmt.Sprintf("%.3f", q.ECE),
		})
		if q.Brier > q.BaseBrier {
			s.notes = append(s.notes, "As a probability, "+q.name+" is worse than always answering the base rate.")
		}
	}
	return s
}

// histogram draws one bar for each five hundredths.
func histogram(counts []int) string {
	bars := []rune("·▁▂▃▄▅▆▇█")
	var sums [20]int
	for level, n := range counts {
		sums[min(level/5, len(sums)-1)] += n
	}
	var drawn strings.Builder
	most := slices.Max(sums[:])
	for _, n := range sums {
		drawn.WriteRune(bars[(n*(len(bars)-1)+most-1)/most])
	}
	return drawn.String()
}

func freeRankings(r *calibrate.Report) section {
	s := section{title: "AUC of what costs nothing; 0.5 is chance", header: []string{"ranked by", "keep_call", "keep_result"}, labels: 1}
	s.rows = [][]string{{"the scores", ranking(r.KeepCall.Ranking), ranking(r.KeepResult.Ranking)}}
	for i, free := range r.KeepCall.Free {
		s.rows = append(s.rows, []string{free.Name, ranking(free.Ranking), ranking(r.KeepResult.Free[i].Ranking)})
	}
	return s
}

func reliability(r *calibrate.Report) section {
	s := section{title: "Reliability", header: []string{"question", "scores", "calls", "mean score", "needed"}, labels: 2}
	for _, q := range questions(r) {
		for _, bin := range q.Bins {
			s.rows = append(s.rows, []string{
				q.name, fmt.Sprintf("%.1f-%.1f", float64(bin.Bin)/10, float64(bin.Bin+1)/10), count(bin.Calls),
				fmt.Sprintf("%.3f", bin.MeanScore), percent(new(float64(bin.Needed) / float64(bin.Calls))),
			})
		}
	}
	return s
}

var pointHeader = []string{"kept/cut/gone", "reduction\n(range)", "miss", "99%\nbound", "worst\nmiss", "fall-\nback", "within\nnoise"}

func pointCells(p *calibrate.Point) []string {
	return []string{
		count(p.Kept) + "/" + count(p.Cut) + "/" + count(p.Deleted),
		fmt.Sprintf("%s (%s to %s)", percent(&p.Reduction), prose.Points(p.ReductionRange[0]), prose.Points(p.ReductionRange[1])),
		percent(p.Miss), percent(p.MissBound), percent(p.MissWorst), percent(p.Fallback), percent(&p.Unsteady),
	}
}

// sharedSweep shows the thresholds at which much changes, and the present one.
func sharedSweep(r *calibrate.Report) section {
	s := section{title: "One threshold for both, as the plugin has", header: append([]string{"threshold"}, pointHeader...), labels: 1}
	last := r.Shared[0]
	for _, p := range r.Shared {
		moved := last.Kept - p.Kept + p.Deleted - last.Deleted
		if present := p.Thresholds == r.Current; present || 6*moved >= r.KeepCall.Calls {
			name := fmt.Sprintf("%.2f", p.Result)
			if present {
				name += " (now)"
			}
			s.rows, last = append(s.rows, append([]string{name}, pointCells(&p)...)), p
		}
	}
	s.notes = []string{"Range and worst are over sessions. Within noise: calls whose fate hangs on a score within 0.02 of the line. Every pair: --format csv."}
	return s
}

func pairSweep(r *calibrate.Report) section {
	s := section{title: "Two thresholds: the pair that removes most within a limit", header: append([]string{"limit", "results", "calls"}, pointHeader...)}
	for _, p := range r.Frontier {
		s.rows = append(s.rows, append([]string{percent(&p.MaxMiss), fmt.Sprintf("%.2f", p.Result), fmt.Sprintf("%.2f", p.Call)}, pointCells(&p.Point)...))
	}
	return s
}

func rivals(r *calibrate.Report) (s section) {
	v := r.Validation
	if v == nil {
		return s
	}
	s.title = fmt.Sprintf("Cross-validated by session, at a limit of %s: misses at equal size (%s removed)", percent(&r.MaxMiss), percent(&v.Reduction))
	s.header, s.labels = []string{"keeps by", "miss", "against the thresholds"}, 1
	s.rows = [][]string{{"the thresholds", percent(&v.Miss), ""}}
	for _, rival := range v.Rivals {
		s.rows = append(s.rows, []string{rival.Name, percent(&rival.Miss), difference(&rival.Excess)})
	}
	s.notes = []string{fmt.Sprintf("~ within noise. The worst session is %s, which misses %s.", v.Worst, percent(&v.WorstMiss))}
	return s
}

func sweepRecords(r *calibrate.Report) [][]string {
	lines := make([][]field, len(r.Sweep))
	for i, p := range r.Sweep {
		lines[i] = slices.Concat([]field{
			{"answers", csvText(r.Origin.Answers)}, {"demonstration", strconv.FormatBool(r.Origin.Demonstration)},
			{"keep_result", csvNumber(&p.Result)}, {"keep_call", csvNumber(&p.Call)},
			{"keep", strconv.Itoa(p.Kept)}, {"drop_result", strconv.Itoa(p.Cut)}, {"drop_call", strconv.Itoa(p.Deleted)},
			{"positives_kept", strconv.Itoa(p.NeededKept)}, {"result_chars_kept_whole", strconv.Itoa(p.CharsKeptWhole)},
			{"reduction", csvNumber(&p.Reduction)},
		}, pairFields("reduction_least", "reduction_most", &p.ReductionRange), []field{
			{"miss", csvNumber(p.Miss)}, {"miss_bound", csvNumber(p.MissBound)}, {"miss_worst", csvNumber(p.MissWorst)},
			{"fallback", csvNumber(p.Fallback)}, {"within_noise", csvNumber(&p.Unsteady)},
		})
	}
	return records(lines)
}
