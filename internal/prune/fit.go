package prune

import (
	"math"
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/internal/jstext"
)

// A Stage names how far the state had to be shortened to fit.
type Stage string

// The stages of fitting. Each builds on those before it.
const (
	StageFull           Stage = "full"
	StageInputs200      Stage = "inputs<=200"
	StageInputs60       Stage = "inputs<=60"
	StageAbridged       Stage = "texts abridged"
	StageCollapsed      Stage = "old messages collapsed"
	StageCallsCompacted Stage = "old calls compacted"
	StageLeftOut        Stage = "old messages left out"
	StageMerged         Stage = "old calls merged"
)

// Stages lists the stages in order.
var Stages = []Stage{
	StageFull, StageInputs200, StageInputs60, StageAbridged, StageCollapsed, StageCallsCompacted, StageLeftOut, StageMerged,
}

// fit shortens the state until it has at most limit tokens, and returns the
// stage that did it. If even the last does not, ok is false.
func (s *state) fit(limit float64) (stage Stage, ok bool) {
	fits := func() bool { return float64(s.tokens) <= limit }
	// each changes one entry at a time, oldest first, and stops at the first fit.
	each := func(pinned bool, change func(*entry)) {
		for _, e := range s.entries {
			if e.pinned == pinned && !fits() {
				change(e)
			}
		}
	}
	for _, stage := range Stages {
		switch stage {
		case StageFull:
			s.build(1000, limit)
		case StageInputs200:
			s.build(200, limit)
		case StageInputs60:
			s.build(60, math.Inf(1)) // in full, since the later stages adjust it
		case StageAbridged:
			each(false, s.abridge)
			each(true, s.abridge)
		case StageCollapsed:
			each(false, s.collapse)
		case StageCallsCompacted:
			each(false, s.compactCalls)
		case StageLeftOut:
			each(false, s.leaveOut)
			s.sweep()
		case StageMerged:
			s.mergeCalls()
			s.sweep()
		}
		if fits() {
			return stage, true
		}
	}
	return "", false
}

func (s *state) abridge(e *entry) {
	if short, cut := abridge(s.wording, e.text, 400, 150); cut {
		e.text = short
		s.update(e)
	}
}

func (s *state) collapse(e *entry) {
	if e.text != "" {
		e.text = s.wording.Fill("collapsed", "chars", strconv.Itoa(jstext.Len(s.messages[e.index].Text)))
		s.stripped[e.index] = true
		s.update(e)
	}
}

func (s *state) compactCalls(e *entry) {
	if len(e.calls) > 0 {
		e.oneLine, s.stripped[e.index] = true, true
		s.update(e)
	}
}

func (s *state) leaveOut(e *entry) {
	if len(e.calls) == 0 {
		s.remove(e)
	}
}

// mergeCalls folds each run of entries that hold only one-line calls into its first.
func (s *state) mergeCalls() {
	foldable := func(e *entry) bool { return !e.pinned && e.text == "" && e.oneLine }
	for i := 0; i < len(s.entries); {
		first, calls := s.entries[i], len(s.entries[i].calls)
		for i++; foldable(first) && i < len(s.entries) && foldable(s.entries[i]) && s.entries[i].role == first.role; i++ {
			first.calls = append(first.calls, s.entries[i].calls...)
			s.remove(s.entries[i])
		}
		if len(first.calls) > calls {
			s.update(first)
		}
	}
}

// remove stops counting an entry. It stays in the list until the next sweep.
func (s *state) remove(e *entry) {
	s.tokens -= e.tokens
	e.tokens = 0
}

func (s *state) sweep() {
	s.entries = slices.DeleteFunc(s.entries, func(e *entry) bool { return e.tokens == 0 })
}

// markStripped tells each call whether fitting took its context from it.
func (s *state) markStripped(calls []Call) {
	textGone, next := false, 0
	for i := range calls {
		for ; next <= calls[i].UseAt; next++ {
			if s.messages[next].HasText() {
				textGone = s.stripped[next]
			}
		}
		calls[i].Stripped = !calls[i].Pinned && (textGone || s.stripped[calls[i].UseAt])
	}
}
