package bench

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/jev"
)

// sentences states the verdict in two or three sentences.
func (p *Primary) sentences(s *Summary) string {
	names := [2]string{p.labels[0].inWords(), p.labels[1].inWords()}
	if p.Rivals > 1 {
		names[1] += fmt.Sprintf(" (the best of %d rivals)", p.Rivals)
	}
	recalls, d := p.Recall, p.Difference
	if p.Winner != nil && *p.Winner == p.Arms[1] {
		slices.Reverse(names[:])
		slices.Reverse(recalls[:])
		d.Mean, d.Interval = -d.Mean, &[2]float64{-d.Interval[1], -d.Interval[0]}
	}
	what := map[recall.Source]string{recall.Hindsight: "what was needed", recall.Planted: "the planted facts", recall.User: "your quiz"}[p.Source]
	if p.AtRisk {
		what += " from old tool calls"
	}
	size := fmt.Sprintf("At equal size (about %s tokens)", prose.About(p.Tokens[0]))
	difference, bound := prose.SignedPoints(d.Mean), prose.Signed
	if d.Significant && min(math.Abs(d.Interval[0]), math.Abs(d.Interval[1])) < 0.005 {
		// In whole points the interval would seem to reach 0.
		bound = func(share float64) string { return fmt.Sprintf("%+.2f", 100*share) }
		difference = bound(d.Mean) + " points"
	}
	figures := fmt.Sprintf("%s%% against %s%%, a difference of %s", prose.Points(recalls[0]), prose.Points(recalls[1]), difference)
	if d.Interval != nil {
		figures += fmt.Sprintf(" (95%% interval %s to %s)", bound(d.Interval[0]), bound(d.Interval[1]))
	}
	figures += " over " + prose.Plural(d.N, "session")

	undecided := fmt.Sprintf("this run cannot tell whether %s or %s keeps more of %s", names[0], names[1], what)
	var first, second string
	switch p.Doubt {
	case "":
		first = fmt.Sprintf("%s, %s keeps more of %s than %s.", size, names[0], what, names[1])
		second = "It keeps " + figures + "."
	case UnequalSize:
		first = fmt.Sprintf("Their sizes differ (about %s and %s tokens), so %s.", prose.About(p.Tokens[0]), prose.About(p.Tokens[1]), undecided)
		second = "They keep " + figures + "; to compare them fairly, " + p.remedy() + "."
	default:
		first = size + ", " + undecided + "."
		second = "They keep " + figures + "; " + p.reason() + "."
	}
	return strings.TrimSpace(first + " " + second + " " + p.caveat(s))
}

func (p *Primary) remedy() string {
	switch rival := p.labels[1]; {
	case rival.Strategy == summaryRecent && p.Tokens[1] > p.Tokens[0]:
		return "give the pruner a budget that has room for the summary, which is never cut"
	case rival.Strategy == summaryRecent:
		return "give the pruner a smaller budget, as there are too few calls to top the summary up with"
	case rival.Role == Summarising:
		return "add --strategy " + summaryRecent
	}
	return "set them to one size, or run strategies that take a budget"
}

func (p *Primary) reason() string {
	switch d := p.Difference; {
	case p.Doubt == TooFew:
		return fmt.Sprintf("a verdict needs at least %d", stats.MinPairs)
	case p.Doubt == DependsOnFact:
		return "but the facts that the agent carried over, without fetching them again, do not point the same way"
	case *d.Detectable == 0 && d.Mean == 0:
		return "no session shows any difference"
	default:
		return "the smallest that this corpus could show is about " + prose.Plural(int(math.Ceil(100**d.Detectable)), "point")
	}
}

// caveat says what the verdict is no evidence of.
func (p *Primary) caveat(s *Summary) string {
	var causes, subjects []string
	for _, l := range p.labels {
		if l.Asker != nil && len(causes) == 0 && !s.IsJev(*l.Asker) {
			causes, subjects = append(causes, "Jev was not asked"), append(subjects, "Jev")
		}
	}
	if s.Corpus.Synthetic > 0 {
		causes, subjects = append(causes, "the corpus has synthetic transcripts"), append(subjects, "real sessions")
	}
	var clauses []string
	if len(causes) > 0 {
		clauses = append(clauses, strings.Join(causes, " and ")+", so this says nothing about "+strings.Join(subjects, " or "))
	}
	if p.labels[1].hasHostsSummary() && s.AtSummaries.FilesUnlogged > 0 {
		clauses = append(clauses, "the summary's figure is a lower bound")
	}
	if text := strings.Join(clauses, "; "); text != "" {
		return strings.ToUpper(text[:1]) + text[1:] + "."
	}
	return ""
}

// IsJev reports whether the answers of the asker with this name were really Jev's.
func (s *Summary) IsJev(asker string) bool {
	return slices.ContainsFunc(s.Provenance, func(p Provenance) bool { return p.Asker == asker && p.IsJev })
}

func (l *Label) inWords() string {
	whose := "the model's summary"
	if l.hasHostsSummary() {
		whose = "the host's summary"
	}
	switch {
	case l.Strategy == hostSummary || l.Strategy == modelSummary:
		return whose
	case l.Strategy == summaryRecent:
		return whose + " topped up with recent calls"
	case l.Asker == nil:
		return l.Name()
	case *l.Evidence == jev.Stubbed || *l.Evidence == jev.Replayed:
		return l.FullSpec() + " on " + *l.Asker + " answers"
	}
	return l.FullSpec() + " on " + string(*l.Evidence) + " answers"
}
