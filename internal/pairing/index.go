package pairing

import "github.com/jevbench/jevbench/transcript"

// An Index is what is worth working out once about a past that will be
// compacted in many ways.
type Index struct {
	*Pairing
	// Calls are pinned by default.
	Calls []transcript.Call
	Turns []transcript.Turn

	// holders has an entry for each id.
	holders []holders
	hasText []bool
	byText  map[string][]int
	floor   []transcript.Message
}

// holders are the messages that have a use, and a result, with one id.
type holders struct {
	uses, results []int
	// lastCall is the index of the last call with the id, or -1 if its use or its result is missing.
	lastCall int
}

// NewIndex indexes messages, which must not change afterwards.
func NewIndex(messages []transcript.Message) *Index {
	p := Pair(messages)
	x := &Index{Pairing: p, Calls: p.CallsPinning(transcript.DefaultPinned), Turns: transcript.Turns(messages), holders: make([]holders, len(p.numbers)), hasText: make([]bool, len(messages))}
	for i, m := range p.numbered() {
		x.hasText[i] = m.HasText()
		for _, number := range m.uses {
			x.holders[number].uses = append(x.holders[number].uses, i)
		}
		for _, number := range m.results {
			x.holders[number].results = append(x.holders[number].results, i)
		}
	}
	for i := range x.holders {
		x.holders[i].lastCall = -1
	}
	for i, call := range x.Calls {
		x.holders[call.Number].lastCall = i
	}
	return x
}

// Floor returns what remains when every call that is not pinned is deleted
// without a marker. No pruning of calls can keep less.
func (x *Index) Floor() []transcript.Message {
	if x.floor == nil {
		changes := x.NoChanges()
		for _, call := range x.Calls {
			if !call.Pinned {
				changes[call.Number].Remove = true
			}
		}
		x.floor = x.Rewrite(changes)
	}
	return x.floor
}

// withText returns the indexes of the messages whose text is exactly this.
func (x *Index) withText(text string) []int {
	if x.byText == nil {
		x.byText = map[string][]int{}
		for i := range x.Messages {
			if x.hasText[i] {
				x.byText[x.Messages[i].Text] = append(x.byText[x.Messages[i].Text], i)
			}
		}
	}
	return x.byText[text]
}
