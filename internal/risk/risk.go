// Package risk compares a past with its compacted form, and flags what in the
// result could mislead a model or be refused by its API. Only what compaction
// added is flagged. A flag is a risk, not an observed hallucination.
package risk

import "slices"

// Severity says how much harm a fault can do.
type Severity string

const (
	// High faults break a conversation or make it say something false.
	High Severity = "high"
	// Medium faults hide something that the model is likely to want.
	Medium Severity = "medium"
	// Low faults are worth knowing about.
	Low Severity = "low"
)

// A Flag is one kind of fault.
type Flag struct {
	Name     string   `json:"name"`
	Severity Severity `json:"severity"`
	// Meaning says in one line what is counted.
	Meaning string `json:"meaning"`
	// Longest is set if the figure is the longest of its findings, and not their sum.
	Longest bool `json:"longest,omitzero"`

	// since is the first version of jevbench's method that checks the flag.
	since int
}

// The flags.
var (
	UnmarkedDrop      = &Flag{Name: "unmarked_drop", Severity: High, Meaning: "narration stays while all its calls vanish, with no marker"}
	MarkedDrop        = &Flag{Name: "marked_drop", Severity: Medium, Meaning: "narration stays, and only a text marker stands for its calls"}
	StubCall          = &Flag{Name: "stub_call", Severity: Low, Meaning: "narration stays, and its calls remain only in shortened form"}
	NarrationRun      = &Flag{Name: "narration_run", Severity: Medium, Meaning: "the most narrated turns in a row that lost all their calls", Longest: true}
	UnsupportedClaim  = &Flag{Name: "unsupported_claim", Severity: Medium, Meaning: "narration cites a file, hash or number whose every source is gone"}
	LostEdit          = &Flag{Name: "lost_edit", Severity: High, Meaning: "an edit or write that succeeded is deleted"}
	LostError         = &Flag{Name: "lost_error", Severity: Medium, Meaning: "a failed call's error message is gone"}
	DroppedBeforeEdit = &Flag{Name: "dropped_before_edit", Severity: Medium, Meaning: "a file's text is gone, and the agent edits it within 10 calls"}
	StaleValue        = &Flag{Name: "stale_value", Severity: High, Meaning: "an outdated result stays while what replaced it is gone"}
	CutEnding         = &Flag{Name: "cut_ending", Severity: Low, Meaning: "a result keeps its start but loses its closing line"}
	SplitSurrogate    = &Flag{Name: "split_surrogate", Severity: High, Meaning: "a cut leaves half of a character, in the output or a request"}
	OrphanedResult    = &Flag{Name: "orphaned_result", Severity: High, Meaning: "a result is left without its call, or a call without its result"}
	SeparatedResult   = &Flag{Name: "separated_result", Severity: High, Meaning: "a result no longer follows the reply that made its call"}
	EmptyMessage      = &Flag{Name: "empty_message", Severity: Medium, Meaning: "a message is left with nothing in it"}
	ChangedProse      = &Flag{Name: "changed_prose", Severity: High, Meaning: "message text is removed or altered, and no summary stands for it"}
	ChangedPinned     = &Flag{Name: "changed_pinned", Severity: High, Meaning: "a call in the first or the last six messages is removed or altered"}
	BlindJudgement    = &Flag{Name: "blind_judgement", Severity: Medium, Meaning: "Jev is asked about a call whose context was cut from the state"}
	NoHumanGoal       = &Flag{Name: "no_human_goal", Severity: Medium, Meaning: "the goal sent to Jev has no prompt that a person wrote", since: 2}
	MissingResult     = &Flag{Name: "missing_result", Severity: High, Meaning: "a cut among parallel calls makes Claude Code lose a result", since: 2}
	CutInGroup        = &Flag{Name: "cut_in_group", Severity: Low, Meaning: "a result is cut among parallel calls; none is known to be lost", since: 2}
	LostQueuedPrompt  = &Flag{Name: "lost_queued_prompt", Severity: High, Meaning: "a prompt typed mid-turn is lost with the result before it", since: 2}
	NothingToPrune    = &Flag{Name: "nothing_to_prune", Severity: Low, Meaning: "every call is pinned, so the engine has no choice to make"}
	UnusedOutcome     = &Flag{Name: "unused_outcome", Severity: Medium, Meaning: "of keep, cut and delete, the outcomes that no call ever gets"}
)

// Flags lists every flag, in the order that reports use.
var Flags = []*Flag{
	UnmarkedDrop, MarkedDrop, StubCall, NarrationRun, UnsupportedClaim, LostEdit, LostError, DroppedBeforeEdit, StaleValue, CutEnding,
	SplitSurrogate, OrphanedResult, SeparatedResult, EmptyMessage, ChangedProse, ChangedPinned, BlindJudgement,
	NoHumanGoal, MissingResult, CutInGroup, LostQueuedPrompt, NothingToPrune, UnusedOutcome,
}

// FlagNamed returns nil if no flag has the name.
func FlagNamed(name string) *Flag {
	for _, flag := range Flags {
		if flag.Name == name {
			return flag
		}
	}
	return nil
}

// FlagsOf returns the flags that a version of jevbench's method checks, in the order of [Flags].
func FlagsOf(method int) []*Flag {
	return slices.DeleteFunc(slices.Clone(Flags), func(flag *Flag) bool { return flag.since > method })
}

// A Finding is one fault.
type Finding struct {
	Flag *Flag
	// Message is the index of the past message where it lies, or -1 if it has no one place.
	Message int
	// Size is what it adds to its flag's figure.
	Size int
	// Detail may quote the transcript.
	Detail string
}

// Counts holds a figure for each flag that fired, by name.
type Counts map[string]int

// Add adds a figure to a flag's, or keeps the greater, as the flag requires.
func (c Counts) Add(flag *Flag, n int) {
	switch {
	case n == 0:
	case flag.Longest:
		c[flag.Name] = max(c[flag.Name], n)
	default:
		c[flag.Name] += n
	}
}

// Count totals findings.
func Count(findings []Finding) Counts {
	counts := Counts{}
	for _, finding := range findings {
		counts.Add(finding.Flag, finding.Size)
	}
	return counts
}

// Complete returns the counts with a 0 for each flag that did not fire.
func (c Counts) Complete() Counts { return c.Of(Flags) }

// Of returns the figures of just these flags, with a 0 for each that did not fire.
func (c Counts) Of(flags []*Flag) Counts {
	all := make(Counts, len(flags))
	for _, flag := range flags {
		all[flag.Name] = c[flag.Name]
	}
	return all
}
