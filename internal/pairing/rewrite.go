package pairing

import (
	"iter"
	"slices"

	"github.com/jevbench/jevbench/transcript"
)

// A Change says what to do with one call's use and result. The zero value keeps both.
type Change struct {
	// Remove deletes both.
	Remove bool
	// Use and Result, if set, return a replacement and whether it differs.
	Use    func(transcript.ToolUse) (transcript.ToolUse, bool)
	Result func(transcript.ToolResult) (transcript.ToolResult, bool)
}

// NoChanges returns a zero change for each id, to be set by [Call.Number]. Calls that share an id thus share a fate.
func (p *Pairing) NoChanges() []Change { return make([]Change, len(p.numbers)) }

// Rewrite returns the messages that [Pairing.Rewritten] yields.
func (p *Pairing) Rewrite(changes []Change) []transcript.Message {
	out := make([]transcript.Message, 0, p.Survivors(changes))
	for _, m := range p.Rewritten(changes) {
		out = append(out, m)
	}
	return out
}

// Rewritten applies changes, and yields each new message with the index of the one that it
// came from. A message that nothing touched is passed through. One that is left empty is removed.
func (p *Pairing) Rewritten(changes []Change) iter.Seq2[int, transcript.Message] {
	return func(yield func(int, transcript.Message) bool) {
		for i, m := range p.numbered() {
			if !m.survives(changes) {
				continue
			}
			out := *m.Message
			uses, usesChanged := rewriteAll(m.Uses, m.uses, changes, func(c *Change) func(transcript.ToolUse) (transcript.ToolUse, bool) { return c.Use })
			results, resultsChanged := rewriteAll(m.Results, m.results, changes, func(c *Change) func(transcript.ToolResult) (transcript.ToolResult, bool) { return c.Result })
			if usesChanged || resultsChanged {
				if out.Uses, out.Results, out.Extra = uses, results, ""; len(results) == 0 {
					out.Results = nil
				}
			}
			if !yield(i, out) {
				return
			}
		}
	}
}

// Survivors counts the messages that changes leave.
func (p *Pairing) Survivors(changes []Change) (n int) {
	for _, m := range p.numbered() {
		if m.survives(changes) {
			n++
		}
	}
	return n
}

func (m numbered) survives(changes []Change) bool {
	stays := func(number int) bool { return !changes[number].Remove }
	return len(m.uses)+len(m.results) == 0 || slices.ContainsFunc(m.uses, stays) || slices.ContainsFunc(m.results, stays) || m.HasText()
}

// rewriteAll returns items itself unless one of them is removed or replaced.
func rewriteAll[T any](items []T, numbers []int, changes []Change, replacer func(*Change) func(T) (T, bool)) (out []T, changed bool) {
	for i, item := range items {
		change := &changes[numbers[i]]
		differs := change.Remove
		if replace := replacer(change); !change.Remove && replace != nil {
			item, differs = replace(item)
		}
		if differs && !changed {
			out, changed = slices.Clip(items[:i]), true
		}
		if changed && !change.Remove {
			out = append(out, item)
		}
	}
	if !changed {
		return items, false
	}
	return out, true
}
