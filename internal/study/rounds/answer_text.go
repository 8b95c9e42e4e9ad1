package rounds

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
)

// A row is an arm with its total.
type row struct {
	ArmTotal
	arm *Arm
}

// opening is the answer in sentences, and then as a table.
func (r *Report) opening() []table.Section {
	hadToCompact := func(arm Arm) bool { return slices.ContainsFunc(arm.Replays, Replay.hadToCompact) }
	if !slices.ContainsFunc(r.Arms, hadToCompact) {
		return []table.Section{{Notes: []string{"No session grew large enough for a strategy to compact it, so there is nothing to compare. Try a smaller --window."}}}
	}
	var rows []row
	for i, total := range r.Answer.Arms {
		rows = append(rows, row{total, &r.Arms[i]})
	}
	return []table.Section{{Notes: []string{r.sentences(rows)}}, r.Answer.section(rows)}
}

func (r *Report) sentences(rows []row) string {
	choices := list.Filter(rows, func(r row) bool { return r.arm.Role != record.Oracle })
	if len(choices) == 0 {
		return "An oracle sees the future, so it is a ceiling and not a choice. Name another --strategy to get an answer."
	}
	cheapest := slices.MinFunc(choices, func(a, b row) int { return cmp.Compare(a.Cost.Warm, b.Cost.Warm) })
	return strings.Join([]string{r.Answer.costSentence(cheapest, len(choices)), wearSentence(choices), r.nextStep(cheapest)}, " ")
}

func (a *Answer) costSentence(cheapest row, choices int) string {
	name := cheapest.arm.Name()
	if choices > 1 {
		name += " (the cheapest strategy here)"
	}
	baseline := "with the agent's own compactions"
	if a.Host.Compactions == 0 {
		baseline = "as logged, where the agent never compacted"
	}
	difference := "the same as"
	if extra := a.extraCents(cheapest); extra < 0 {
		difference = dollars(-extra) + " less than"
	} else if extra > 0 {
		difference = dollars(extra) + " more than"
	}
	scope := "the " + prose.Plural(a.Sessions, "session") + " long enough to compact"
	if a.Replayed < 1 {
		scope += ", as far as every strategy could go (" + table.Percent(&a.Replayed) + " of their messages)"
	}
	return fmt.Sprintf("In %s, input would cost %s with %s: %s the %s %s.",
		scope, dollars(cents(cheapest.Cost.Warm)), name, difference, dollars(cents(a.Host.Cost.Warm)), baseline)
}

// wearSentence is about the strategy that wears out most often.
func wearSentence(choices []row) string {
	worst := slices.MaxFunc(choices, func(a, b row) int { return cmp.Compare(a.WornOut, b.WornOut) })
	subject := "It"
	if worst.WornOut == 0 {
		if len(choices) > 1 {
			subject = "Each strategy"
		}
		rounds := slices.Max(list.Map(choices, func(r row) int { return len(r.arm.ByRound) }))
		return fmt.Sprintf("%s keeps making enough room, but no session takes it past round %d.", subject, rounds)
	}
	often := ""
	if len(choices) > 1 {
		subject = "The strategy " + worst.arm.Name()
		often = " most often:"
	}
	when := fmt.Sprint("at round ", worst.WearsOutAt)
	if worst.WornOut > 1 {
		when = "typically " + when
	}
	if worst.WearsOutAt <= len(worst.arm.ByRound) {
		if reached := worst.arm.ByRound[worst.WearsOutAt-1].Sessions; reached < stats.MinPairs && worst.WearsOutAt > 1 {
			when += fmt.Sprintf(" (only %d got that far)", reached)
		}
	}
	return fmt.Sprintf("%s wears out (stops making enough room)%s in %s, %s.", subject, often, prose.Plural(worst.WornOut, "session"), when)
}

func (r *Report) nextStep(cheapest row) string {
	switch d := cheapest.CostDifference; {
	case r.Corpus.Synthetic == r.Corpus.Transcripts:
		return "These sessions are made up, so try your own before you decide: jevbench rounds ~/.claude/projects"
	case d.N < stats.MinPairs:
		return fmt.Sprintf("That is too little to act on: it takes %d such sessions, so add logs or lower --window.", stats.MinPairs)
	case !d.Significant:
		return "The difference in cost is within noise, so cost is no reason to switch."
	case d.Mean > 0:
		return "At this --window and --trigger, switching would not save money."
	}
	loss := "Compacting loses facts"
	if cheapest.Recall != nil {
		loss = "A round of " + cheapest.arm.Name() + " leaves " + table.Percent(cheapest.Recall) + " of the facts needed next"
	}
	return loss + ", so before you switch for the saving, use the run command to see what would be lost."
}

func (a *Answer) section(rows []row) table.Section {
	s := table.Section{
		Title: "Each strategy on the same " + prose.Plural(a.Sessions, "session") + ", in which the agent or a strategy had to compact",
		Header: []string{
			"strategy", "rounds", "tokens\nbefore", "recall\n(sessions)", "total\ncost", "against\nthe agent", "cold\ncache",
			"wears out:\nat round", "in\nsessions",
		},
		Labels: 1,
	}
	s.AddRow(a.Host.cells("the agent, as logged", "", table.None, table.None)...)
	for _, r := range rows {
		name := r.arm.Name()
		if r.arm.Role == record.Oracle {
			name += " (a ceiling)"
		}
		s.AddRow(r.cells(name, a.differenceCell(r), roundCell(r.WearsOutAt), prose.Count(r.WornOut))...)
	}
	s.Notes = a.notes(rows)
	return s
}

func (t Total) cells(name, difference, wearsOutAt, wornOut string) []string {
	return []string{
		name, prose.Count(t.Compactions), table.Rounded(t.Before), recallCell(t.Recall, t.RecallSessions),
		dollars(cents(t.Cost.Warm)), difference, dollars(cents(t.Cost.Cold)), wearsOutAt, wornOut,
	}
}

func (a *Answer) differenceCell(r row) string {
	extra := a.extraCents(r)
	cell := "+" + dollars(extra)
	if extra < 0 {
		cell = "-" + dollars(-extra)
	}
	switch {
	case a.Sessions < stats.MinPairs:
		return "? " + cell
	case !r.CostDifference.Significant:
		return "~ " + cell
	}
	return cell
}

func (a *Answer) notes(rows []row) []string {
	notes := []string{
		"A round is one compaction. A strategy wears out at the first round that fails, frees too little for its plugin to use, " +
			"or leaves the context over the trigger. The median is shown.",
		"Cost is the agent's input plus Jev, with a prompt cache that never expires. A cold cache expires whenever you speak. " +
			"The agent compacted when it chose to, and sooner is cheaper, so compare the tokens before a round too.",
		"Recall is the share of the facts needed next that is left after a round. The run command compares it with the agent's summary.",
	}
	if a.Replayed < 1 {
		notes = append(notes, "Where one strategy could not go on, every row stops, so the rows cover "+table.Percent(&a.Replayed)+
			" of the messages. Only wearing out is followed further.")
	}
	var marks []string
	if slices.ContainsFunc(rows, func(r row) bool { return optional.Value(r.arm.Evidence) == jev.Simulated }) {
		marks = append(marks, "sim: Jev's answers are simulated.")
	}
	if a.Sessions < stats.MinPairs {
		marks = append(marks, "? too few sessions.")
	} else if slices.ContainsFunc(rows, func(r row) bool { return !r.CostDifference.Significant }) {
		marks = append(marks, "~ within noise.")
	}
	if len(marks) > 0 {
		notes = append(notes, strings.Join(marks, " "))
	}
	return notes
}

// extraCents is an arm's cost less the host's. It rounds each first, so that the figures shown add up.
func (a *Answer) extraCents(r row) int { return cents(r.Cost.Warm) - cents(a.Host.Cost.Warm) }

func cents(dollars float64) int { return int(math.Round(100 * dollars)) }

// dollars writes an amount that is not negative.
func dollars(cents int) string { return fmt.Sprintf("$%s.%02d", prose.Count(cents/100), cents%100) }
