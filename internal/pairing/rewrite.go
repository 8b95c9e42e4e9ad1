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
	// Use and Result may be nil.
	Use    Replacer[transcript.ToolUse]
	Result Replacer[transcript.ToolResult]
}

// A Replacer returns what takes the place of a use or a result, and whether that differs from it.
type Replacer[T any] func(T) (T, bool)

func (c *Change) use() Replacer[transcript.ToolUse]       { return c.Use }
func (c *Change) result() Replacer[transcript.ToolResult] { return c.Result }

// NoChanges returns a zero change for each id, indexed by a call's Number. Calls that share an id thus share a change.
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
		for i, numbers := range p.ofMessage {
			if !p.survives(i, changes) {
				continue
			}
			m := p.Messages[i]
			uses, usesChanged := rewriteAll(m.Uses, numbers.uses, changes, (*Change).use)
			results, resultsChanged := rewriteAll(m.Results, numbers.results, changes, (*Change).result)
			if usesChanged || resultsChanged {
				m.Uses, m.Results = uses, results
				m.Extra = ""
				if len(results) == 0 {
					m.Results = nil
				}
			}
			if !yield(i, m) {
				return
			}
		}
	}
}

// Survivors counts the messages that changes leave.
func (p *Pairing) Survivors(changes []Change) (n int) {
	for i := range p.Messages {
		if p.survives(i, changes) {
			n++
		}
	}
	return n
}

func (p *Pairing) survives(i int, changes []Change) bool {
	n := &p.ofMessage[i]
	stays := func(number int) bool { return !changes[number].Remove }
	return len(n.uses)+len(n.results) == 0 || p.Messages[i].HasText() ||
		slices.ContainsFunc(n.uses, stays) || slices.ContainsFunc(n.results, stays)
}

// rewriteAll applies changes to the uses, or the results, of one message. It returns items itself unless one of them changes.
func rewriteAll[T any](items []T, numbers []int, changes []Change, replacerOf func(*Change) Replacer[T]) (out []T, changed bool) {
	for i, item := range items {
		change := &changes[numbers[i]]
		differs := change.Remove
		if replace := replacerOf(change); !change.Remove && replace != nil {
			item, differs = replace(item)
		}
		if differs && !changed {
			out = slices.Clip(items[:i])
			changed = true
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
