package scores

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/calibrate"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/table"
)

// Show shows how good the scores are and what thresholds to use. CSV has the whole sweep.
func Show(w io.Writer, format table.Format, r *calibrate.Report) error {
	return table.Write(w, format, r, func(r *calibrate.Report) []table.Section {
		pairs := pairSweep(r)
		if format == table.HTML {
			pairs.Sliders = slidersOf(r)
		}
		return []table.Section{
			advice(r),
			calibrationScope(r),
			scoreQuality(r).With(list.Map(questions(r), histogramChart)...),
			freeRankings(r),
			reliability(r).With(reliabilityChart(r)),
			sharedSweep(r),
			pairs,
			rivals(r),
			table.Reproduction(format, r.Command),
		}
	}, sweepRecords)
}

func advice(r *calibrate.Report) (s table.Section) {
	if r.Origin.Demonstration {
		s.Notes = []string{"DEMONSTRATION: these are not Jev's answers about real sessions. Do not use the settings."}
	}
	rec := r.Recommendation
	if rec == nil {
		s.Notes = append(s.Notes, "No recommendation: "+r.Reason+".")
		return s
	}
	v := r.Validation
	s.Notes = append(s.Notes, fmt.Sprintf(
		"Recommendation: keep results from %g and calls from %g. That removes %s and misses %s, or at most %s by an approximate 99%% bound. "+
			"Cross-validated, it misses %s; the worst session is %s, at %s.",
		rec.Result, rec.Call, table.Percent(&rec.Reduction), table.Percent(rec.Miss), table.Percent(rec.MissBound),
		table.Percent(&v.Miss), v.Worst, table.Percent(&v.WorstMiss)))
	if rec.Fallback != nil && *rec.Fallback >= 0.1 {
		s.Notes = append(s.Notes, "In "+table.Percent(rec.Fallback)+" of cases so little goes that the hook would summarise, unless you lower minReductionRatio.")
	}
	s.Code = []string{"--strategy fast-jev:" + rec.Settings, fmt.Sprintf(`{"keepThreshold": %g, "keepCallThreshold": %g}`, rec.Result, rec.Call)}
	return s
}

var actionWords = map[prune.Action]string{prune.Keep: `"keep"`, prune.DropResult: `"cut the result"`, prune.DropCall: `"delete"`}

func calibrationScope(r *calibrate.Report) (s table.Section) {
	scope := fmt.Sprintf("Scores from %s: %s in %s", r.Origin.Answers, prose.Plural(r.KeepCall.Calls, "call"), prose.Plural(r.Transcripts, "session"))
	switch {
	case !r.Origin.FromFile:
		scope += fmt.Sprintf(" (%s), labelled by hindsight. A miss is one of %s, lost.",
			prose.Plural(r.Cases, "case"), prose.Plural(r.Facts, r.Origin.Unit()))
	case r.Origin.Unsized:
		scope += ". A miss is a needed call whose result is not kept whole. With no sizes, reduction is the share of such results, needed or not."
	default:
		scope += ". A miss is a needed call whose result is not kept whole. Reduction covers results only."
	}
	if r.Origin.FromFile {
		scope += " The one label says nothing of inputs, so the threshold for calls is never held back by a miss."
	}
	if n := r.Origin.FailedCases; n > 0 {
		scope += " FAILED and left out: " + prose.Plural(n, "case") + "."
	}
	s.Notes = []string{scope}
	for _, action := range r.NeverChosen {
		note := fmt.Sprintf("At the present thresholds (%g for results, %g for calls) %s is unreachable: no call gets it",
			r.Current.Result, r.Current.Call, actionWords[action])
		if action == prune.Keep {
			note += fmt.Sprintf(", as the highest result score is %.2f", r.KeepResult.Max)
		}
		s.Notes = append(s.Notes, note+".")
	}
	return s
}

// A namedQuality is that of the scores for one of the two questions.
type namedQuality struct {
	name string
	*calibrate.Quality
}

func questions(r *calibrate.Report) []namedQuality {
	return []namedQuality{{"keep_call", &r.KeepCall}, {"keep_result", &r.KeepResult}}
}

func ranking(r calibrate.Ranking) string {
	switch {
	case r.AUC == nil:
		return table.None
	case r.Interval == nil:
		return fmt.Sprintf("%.3f", *r.AUC)
	}
	return fmt.Sprintf("%.3f [%.2f, %.2f]", *r.AUC, r.Interval[0], r.Interval[1])
}

func scoreQuality(r *calibrate.Report) table.Section {
	s := table.Section{
		Title:  "Scores against need",
		Header: []string{"question", "histogram, 0 to 1", "range", "base\nrate", "AUC [95% CI]", "Brier", "base's\nBrier", "ECE"},
		Labels: 2,
	}
	for _, q := range questions(r) {
		s.AddRow(q.name, histogram(q.Histogram[:]), fmt.Sprintf("%.2f-%.2f", q.Min, q.Max), table.Percent(&q.BaseRate), ranking(q.Ranking),
			fmt.Sprintf("%.3f", q.Brier), fmt.Sprintf("%.3f", q.BaseBrier), fmt.Sprintf("%.3f", q.ECE))
		if q.Brier > q.BaseBrier {
			s.Notes = append(s.Notes, "As a probability, "+q.name+" is worse than always answering the base rate.")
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

func freeRankings(r *calibrate.Report) table.Section {
	s := table.Section{Title: "AUC of what costs nothing; 0.5 is chance", Header: []string{"ranked by", "keep_call", "keep_result"}, Labels: 1}
	s.Rows = [][]string{{"the scores", ranking(r.KeepCall.Ranking), ranking(r.KeepResult.Ranking)}}
	for i, free := range r.KeepCall.Free {
		s.AddRow(free.Name, ranking(free.Ranking), ranking(r.KeepResult.Free[i].Ranking))
	}
	return s
}

func reliability(r *calibrate.Report) table.Section {
	s := table.Section{Title: "Reliability", Header: []string{"question", "scores", "calls", "mean score", "needed"}, Labels: 2}
	for _, q := range questions(r) {
		for _, bin := range q.Bins {
			s.AddRow(q.name, fmt.Sprintf("%.1f-%.1f", float64(bin.Bin)/10, float64(bin.Bin+1)/10), prose.Count(bin.Calls),
				fmt.Sprintf("%.3f", bin.MeanScore), table.Percent(new(float64(bin.Needed)/float64(bin.Calls))))
		}
	}
	return s
}

var pointHeader = []string{"kept/cut/gone", "reduction\n(range)", "miss", "99%\nbound", "worst\nmiss", "fall-\nback", "within\nnoise"}

func pointCells(p *calibrate.Point) []string {
	return []string{
		prose.Count(p.Kept) + "/" + prose.Count(p.Cut) + "/" + prose.Count(p.Deleted),
		fmt.Sprintf("%s (%s to %s)", table.Percent(&p.Reduction), prose.Points(p.ReductionRange[0]), prose.Points(p.ReductionRange[1])),
		table.Percent(p.Miss), table.Percent(p.MissBound), table.Percent(p.MissWorst), table.Percent(p.Fallback), table.Percent(&p.Unsteady),
	}
}

// sharedSweep shows the thresholds at which much changes, and the present one.
func sharedSweep(r *calibrate.Report) table.Section {
	s := table.Section{Title: "One threshold for both, as the plugin has", Header: append([]string{"threshold"}, pointHeader...), Labels: 1}
	last := r.Shared[0]
	for _, p := range r.Shared {
		moved := last.Kept - p.Kept + p.Deleted - last.Deleted
		if present := p.Thresholds == r.Current; present || 6*moved >= r.KeepCall.Calls {
			name := fmt.Sprintf("%.2f", p.Result)
			if present {
				name += " (now)"
			}
			s.AddRow(append([]string{name}, pointCells(&p)...)...)
			last = p
		}
	}
	s.Notes = []string{"Range and worst are over sessions. Within noise: calls whose fate hangs on a score within 0.02 of the line. Every pair: --format csv."}
	return s
}

func pairSweep(r *calibrate.Report) table.Section {
	s := table.Section{
		Title:  "Two thresholds: the pair that removes most within a limit",
		Header: append([]string{"limit", "results", "calls"}, pointHeader...),
	}
	for _, p := range r.Frontier {
		thresholds := []string{table.Percent(&p.MaxMiss), fmt.Sprintf("%.2f", p.Result), fmt.Sprintf("%.2f", p.Call)}
		s.AddRow(append(thresholds, pointCells(&p.Point)...)...)
	}
	return s
}

func rivals(r *calibrate.Report) (s table.Section) {
	v := r.Validation
	if v == nil {
		return s
	}
	s.Title = fmt.Sprintf("Cross-validated by session, at a limit of %s: misses at equal size (%s removed)",
		table.Percent(&r.MaxMiss), table.Percent(&v.Reduction))
	s.Header = []string{"keeps by", "miss", "against the thresholds"}
	s.Labels = 1
	s.Rows = [][]string{{"the thresholds", table.Percent(&v.Miss), ""}}
	for _, rival := range v.Rivals {
		s.AddRow(rival.Name, table.Percent(&rival.Miss), table.Difference(&rival.Excess))
	}
	s.Notes = []string{fmt.Sprintf("~ within noise. The worst session is %s, which misses %s.", v.Worst, table.Percent(&v.WorstMiss))}
	return s
}

func sweepRecords(r *calibrate.Report) [][]string {
	return table.Records(list.Map(r.Sweep, func(p calibrate.Point) (line table.Line) {
		line.Fields(r.Origin, "answers", "demonstration")
		line.Fields(p, "keep_result", "keep_call", "keep", "drop_result", "drop_call", "positives_kept", "result_chars_kept_whole", "reduction")
		line.Pair("reduction_least", "reduction_most", &p.ReductionRange)
		line.Fields(p, "miss", "miss_bound", "miss_worst", "fallback", "within_noise")
		return line
	}))
}

func histogramChart(q namedQuality) table.Chart {
	bars := table.Series{BarWidth: 0.01}
	for level, n := range q.Histogram {
		if n > 0 {
			bars.Points = append(bars.Points, table.Point{X: float64(min(level, 99)) / 100, Y: float64(n)})
		}
	}
	return table.Chart{Title: "Calls at each " + q.name + " score", XLabel: "score", X: table.ShareAxis, Series: []table.Series{bars}}
}

func reliabilityChart(r *calibrate.Report) table.Chart {
	c := table.Chart{Title: "Share needed; true probabilities lie on the diagonal", XLabel: "mean score", X: table.ShareAxis, Y: table.ShareAxis}
	for _, q := range questions(r) {
		for _, bin := range q.Bins {
			c.Add(q.name, &bin.MeanScore, new(float64(bin.Needed)/float64(bin.Calls)), nil)
		}
	}
	c.Series = append(c.Series, table.Series{Points: []table.Point{{}, {X: 1, Y: 1}}, IsGuide: true})
	return c
}

func slidersOf(r *calibrate.Report) *table.Sliders {
	thousandths := func(share *float64) int {
		if share == nil {
			return -1
		}
		return max(int(math.Round(1000**share)), 0)
	}
	start := r.Current
	if r.Recommendation != nil {
		start = r.Recommendation.Thresholds
	}
	points := list.Map(r.Sweep, func(p calibrate.Point) [3]int {
		return [3]int{thousandths(&p.Reduction), thousandths(p.Miss), thousandths(p.MissBound)}
	})
	return &table.Sliders{Result: thousandths(&start.Result) / 10, Call: thousandths(&start.Call) / 10, Points: points}
}
