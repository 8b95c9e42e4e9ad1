package analysis

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
)

var sourceWords = map[recall.Source]string{recall.Hindsight: "what was needed", recall.Planted: "the planted facts", recall.User: "your quiz"}

// sentences states the verdict in two or three sentences.
func (p *Primary) sentences(s *Summary) string {
	names := [2]string{inWords(p.Labels[0]), inWords(p.Labels[1])}
	if p.Rivals > 1 {
		names[1] += fmt.Sprintf(" (the best of %d rivals)", p.Rivals)
	}
	recalls := p.Recall
	d := p.Difference
	// The winner is named first.
	if optional.Value(p.Winner) == p.Arms[1] {
		slices.Reverse(names[:])
		slices.Reverse(recalls[:])
		d.Mean = -d.Mean
		d.Interval = &[2]float64{-d.Interval[1], -d.Interval[0]}
	}

	what := sourceWords[p.Source]
	if p.AtRisk {
		what += " from old tool calls"
	}
	size := fmt.Sprintf("At equal size (about %s tokens)", prose.About(p.Tokens[0]))
	figures := figuresInWords(recalls, d)
	undecided := fmt.Sprintf("this run cannot tell whether %s or %s keeps more of %s", names[0], names[1], what)

	var text string
	switch p.Doubt {
	case "":
		text = fmt.Sprintf("%s, %s keeps more of %s than %s. It keeps %s.", size, names[0], what, names[1], figures)
	case unequalSize:
		text = fmt.Sprintf("Their sizes differ (about %s and %s tokens), so %s. They keep %s; to compare them fairly, %s.",
			prose.About(p.Tokens[0]), prose.About(p.Tokens[1]), undecided, figures, p.remedy())
	default:
		text = fmt.Sprintf("%s, %s. They keep %s; %s.", size, undecided, figures, p.Reason())
	}
	return strings.TrimSpace(text + " " + p.caveat(s))
}

func figuresInWords(recalls [2]float64, d stats.Difference) string {
	difference := prose.SignedPoints(roundedLead(recalls))
	bound := prose.Signed
	if d.Significant && min(math.Abs(d.Interval[0]), math.Abs(d.Interval[1])) < 0.005 {
		// In whole points the interval would seem to reach 0.
		bound = func(share float64) string { return fmt.Sprintf("%+.2f", 100*share) }
		difference = bound(d.Mean) + " points"
	}
	text := fmt.Sprintf("%s%% against %s%%, a difference of %s", prose.Points(recalls[0]), prose.Points(recalls[1]), difference)
	if d.Interval != nil {
		text += fmt.Sprintf(" (95%% interval %s to %s)", bound(d.Interval[0]), bound(d.Interval[1]))
	}
	return text + " over " + prose.Plural(d.N, "session")
}

func (p *Primary) remedy() string {
	switch rival := p.Labels[1]; {
	case rival.Strategy == spec.SummaryRecent && p.Tokens[1] > p.Tokens[0]:
		return "give the pruner a budget that has room for the summary, which is never cut"
	case rival.Strategy == spec.SummaryRecent:
		return "give the pruner a smaller budget, as there are too few calls to top the summary up with"
	case rival.Strategy == spec.SummaryForesight:
		return "add --strategy " + spec.SummaryRecent + ":tokens=" + spec.Parse(rival.Spec).Value("tokens")
	case summarises(rival):
		return "add --strategy " + spec.SummaryRecent
	}
	return "add --strategy recency:tokens=each, which takes the size of each other strategy"
}

// roundedLead returns the first recall less the second, as each is shown: in whole points.
func roundedLead(recalls [2]float64) float64 {
	return (math.Round(100*recalls[0]) - math.Round(100*recalls[1])) / 100
}

// Lead says by how much the first arm keeps more or less, as in "9 points less (95% interval -12 to -6)". It adds up with the rounded recalls.
func (c *Comparison) Lead() string {
	lead := int(math.Round(100 * roundedLead(c.Recall)))
	text := prose.Plural(max(lead, -lead), "point")
	switch {
	case lead == 0:
		text = "no difference"
	case lead > 0:
		text += " more"
	default:
		text += " less"
	}
	interval := c.Difference.Interval
	if interval == nil || c.Difference.N < stats.MinPairs {
		return text
	}
	return fmt.Sprintf("%s (95%% interval %s to %s)", text, prose.Signed(interval[0]), prose.Signed(interval[1]))
}

// SummaryInWords describes the second arm, which must be a summary, by its size against the first.
func (c *Comparison) SummaryInWords() string {
	switch {
	case c.EqualSize:
		return "a summary of its size"
	case c.Tokens[1] > c.Tokens[0]:
		return "a larger summary"
	}
	return "a smaller summary"
}

// Figures is a sentence that sets the first arm's recall against that of its rival. If no winner is named, it says why.
func (p *Primary) Figures(rival string) string {
	text := fmt.Sprintf("Its recall is %s%%, against %s%% for %s: %s", prose.Points(p.Recall[0]), prose.Points(p.Recall[1]), rival, p.Lead())
	if p.Winner == nil {
		text += "; " + p.Reason()
	}
	return text + "."
}

// Reason says why no winner is named. Where the interval excludes 0, it names the test that failed.
func (p *Primary) Reason() string {
	switch d := p.Difference; {
	case p.Doubt == unequalSize:
		return fmt.Sprintf("their sizes differ (about %s and %s tokens)", prose.About(p.Tokens[0]), prose.About(p.Tokens[1]))
	case p.Doubt == tooFew:
		return fmt.Sprintf("a verdict needs at least %d sessions", stats.MinPairs)
	case p.Doubt == carriedDisagree:
		return "but the facts that the agent carried over, without fetching them again, do not point the same way"
	case d.Significant:
		return fmt.Sprintf("the interval excludes 0, but the best of %d rivals must pass a stricter test: p is %.2g, and must be at most %.2g",
			p.Rivals, d.P, stats.Alpha/float64(p.Rivals))
	case d.Interval[0] > 0 || d.Interval[1] < 0:
		return fmt.Sprintf("the interval excludes 0, but a sign-flip test does not agree: p is %.2g, and must be at most %g", d.P, stats.Alpha)
	case *d.Detectable == 0 && d.Mean == 0:
		return "no session shows any difference"
	default:
		return "the smallest difference that these logs could show is about " + prose.Plural(int(math.Ceil(100**d.Detectable)), "point")
	}
}

// caveat says what the verdict is no evidence of.
func (p *Primary) caveat(s *Summary) string {
	var causes, subjects, clauses []string
	if p.WithoutJev {
		causes = append(causes, "Jev was not asked")
		subjects = append(subjects, "Jev")
	}
	if s.Corpus.Synthetic > 0 {
		causes = append(causes, "the corpus has synthetic transcripts")
		subjects = append(subjects, "real sessions")
	}
	if len(causes) > 0 {
		clauses = append(clauses, strings.Join(causes, " and ")+", so this says nothing about "+strings.Join(subjects, " or "))
	}
	if p.Labels[0].Role == record.Oracle {
		clauses = append(clauses, "an oracle sees the future, so its figure is a ceiling and no way to compact")
	}
	if hasHostsSummary(p.Labels[1]) && s.AtSummaries.FilesUnlogged > 0 {
		clauses = append(clauses, "the summary's figure is a lower bound")
	}
	if len(clauses) == 0 {
		return ""
	}
	text := strings.Join(clauses, "; ")
	return strings.ToUpper(text[:1]) + text[1:] + "."
}

func inWords(arm record.Label) string {
	summary := "the model's summary"
	if hasHostsSummary(arm) {
		summary = "the host's summary"
	}
	switch {
	case arm.Strategy == spec.HostSummary || arm.Strategy == spec.ModelSummary:
		return summary
	case arm.Strategy == spec.SummaryRecent:
		return summary + " topped up with recent calls"
	case arm.IsMatched():
		return arm.Spec + " at that size"
	case arm.Strategy == spec.SummaryForesight:
		return summary + " with foresight's excerpts"
	case arm.Asker == nil:
		return arm.Name()
	case *arm.Evidence == jev.Stubbed || *arm.Evidence == jev.Replayed:
		return arm.FullSpec() + " on " + *arm.Asker + " answers"
	}
	return arm.FullSpec() + " on " + string(*arm.Evidence) + " answers"
}
