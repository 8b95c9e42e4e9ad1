package prune

import (
	"math"
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/internal/jstext"
)

// A Stage names how far the state had to be shortened to fit.
type Stage string

// fit shortens the state in stages, each of which builds on those before it, until the state has at most limit tokens.
// It returns the stage that did it. If even the last does not, ok is false.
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
	stages := []struct {
		name    Stage
		shorten func()
	}{
		{"full", func() { s.build(1000, limit) }},
		{"inputs<=200", func() { s.build(200, limit) }},
		{"inputs<=60", func() { s.build(60, math.Inf(1)) }}, // It builds every entry, since the later stages change them.
		{"texts abridged", func() {
			each(false, s.abridge)
			each(true, s.abridge)
		}},
		{"old messages collapsed", func() { each(false, s.collapse) }},
		{"old calls compacted", func() { each(false, s.compactCalls) }},
		{"old messages left out", func() { each(false, s.leaveOut) }},
		{"old calls merged", s.mergeCalls},
	}
	for _, stage := range stages {
		stage.shorten()
		s.entries = slices.DeleteFunc(s.entries, func(e *entry) bool { return e.removed })
		if fits() {
			return stage.name, true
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
	for i := range e.calls {
		e.calls[i].line = s.oneLine(&e.calls[i])
	}
	if len(e.calls) > 0 {
		e.oneLine = true
		s.stripped[e.index] = true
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
	for start := 0; start < len(s.entries); {
		first := s.entries[start]
		end := start + 1
		for foldable(first) && end < len(s.entries) && foldable(s.entries[end]) && s.entries[end].role == first.role {
			first.calls = append(first.calls, s.entries[end].calls...)
			s.remove(s.entries[end])
			end++
		}
		if end > start+1 {
			s.update(first)
		}
		start = end
	}
}

// remove stops counting an entry. It stays in the list until the stage ends.
func (s *state) remove(e *entry) {
	s.tokens -= e.tokens
	e.removed = true
}

// markStripped tells each call whether fitting took its context from it.
func (s *state) markStripped(calls []Call) {
	textGone := false
	next := 0
	for i := range calls {
		for ; next <= calls[i].UseAt; next++ {
			if s.messages[next].HasText() {
				textGone = s.stripped[next]
			}
		}
		calls[i].Stripped = !calls[i].Pinned && (textGone || s.stripped[calls[i].UseAt])
	}
}
