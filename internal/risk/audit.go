package risk

import (
	"github.com/jevbench/jevbench/internal/effect"
	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/transcript"
)

// An Auditor checks the outputs of one past. It is not safe for concurrent use.
type Auditor struct {
	// Format is that of the transcript. Faults of Claude Code's plugin hook are flagged only if it is one of Claude Code's.
	Format string

	past          *pairing.Index
	effects       *effect.Effects
	claims        []claim
	replacements  []replacement
	dueForEdit    []dueFile
	replyGroups   []int
	emptyMessages int
	// splitState says whether the state of each plan has half of a character.
	splitState map[*prune.Plan]bool
}

// An audit is the check of one output.
type audit struct {
	*Auditor
	*pairing.Comparison
	findings []Finding
}

// NewAuditor returns the auditor of a past. future and planted may be empty.
func NewAuditor(past *pairing.Index, future []transcript.Message, planted []transcript.Planted, texts *fact.Index) *Auditor {
	effects := effect.Find(past.Calls, texts)
	return &Auditor{
		past:          past,
		effects:       effects,
		claims:        findClaims(past, texts),
		replacements:  findReplacements(past.Calls, effects, planted),
		dueForEdit:    findDueFiles(effects, future, texts),
		replyGroups:   replyGroups(past.Messages),
		emptyMessages: len(list.Filter(past.Messages, func(m transcript.Message) bool { return m.IsEmpty() })),
		splitState:    map[*prune.Plan]bool{},
	}
}

// Audit returns the faults of one output. pruned is the engine's account of that output, or nil.
func (auditor *Auditor) Audit(c *pairing.Comparison, pruned *prune.Result) []Finding {
	a := &audit{Auditor: auditor, Comparison: c}
	// A summary replaces the history on purpose, so only its structure is checked.
	if !c.Summarised() {
		a.checkNarration()
		a.checkFloor()
		a.checkCalls()
		a.checkClaims()
		a.checkReplacements()
		a.checkDueFiles()
	}
	a.checkPairs()
	a.checkMessages()
	if pruned != nil {
		a.checkEngine(pruned)
	}
	return a.findings
}

func (a *audit) flag(flag *Flag, message int, detail string) {
	a.findings = append(a.findings, Finding{flag, message, 1, detail})
}
