package risk

import (
	"sync"

	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/transcript"
)

// A Memo remembers what was read from texts, for the pasts of one transcript.
// The zero value is ready for use. It is not safe for concurrent use.
type Memo struct{ mentions map[string][]string }

// An Auditor checks the outputs of one past. It is not safe for concurrent use.
type Auditor struct {
	// Format is that of the transcript. Faults of Claude Code's plugin hook are flagged only if it is one of Claude Code's.
	Format string

	past *pairing.Index
	// What the detectors need of the past is worked out on first use.
	effects      func() *effects
	claims       func() []claim
	replacements func() []replacement
	dueForEdit   func() []dueFile
	groups       func() []int

	lastPlan    *prune.Plan
	splitsState bool

	*pairing.Comparison
	findings []Finding
}

// NewAuditor returns the auditor of a past. future and planted may be empty.
func NewAuditor(past *pairing.Index, future []transcript.Message, planted []transcript.Planted, memo *Memo) *Auditor {
	effects := sync.OnceValue(func() *effects { return findEffects(past) })
	return &Auditor{
		past:         past,
		effects:      effects,
		claims:       sync.OnceValue(func() []claim { return findClaims(past, memo) }),
		replacements: sync.OnceValue(func() []replacement { return findReplacements(past, effects(), planted) }),
		dueForEdit:   sync.OnceValue(func() []dueFile { return findDueFiles(effects(), future) }),
		groups:       sync.OnceValue(func() []int { return replyGroups(past.Messages) }),
	}
}

// Audit returns the faults of one output, which are valid until the next call.
// pruned is the engine's account of that output, or nil.
func (a *Auditor) Audit(c *pairing.Comparison, pruned *prune.Result) []Finding {
	a.Comparison, a.findings = c, a.findings[:0]
	// A summary replaces the history on purpose, so only its structure is checked.
	if !c.Summarised() {
		a.checkNarration()
		a.checkPromises()
		if a.checkCalls() {
			a.checkClaims()
			a.checkReplacements()
			a.checkDueFiles()
		}
	}
	a.checkPairs()
	a.checkMessages()
	if pruned != nil {
		a.checkEngine(pruned)
	}
	return a.findings
}

func (a *Auditor) flag(flag *Flag, message int, detail string) {
	a.findings = append(a.findings, Finding{flag, message, 1, detail})
}
