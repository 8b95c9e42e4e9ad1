// Package pairing follows tool calls through a compaction by their ids. It rewrites a conversation
// with some calls removed or changed, and lines any compacted conversation up with its past.
package pairing

import (
	"slices"

	"github.com/jevbench/jevbench/transcript"
)

// A Pairing numbers the distinct ids of some messages from 0, so that later work need not look them up.
type Pairing struct {
	Messages []transcript.Message

	numbers   map[string]int
	ofMessage []messageNumbers
}

// messageNumbers are those of one message's uses and results.
type messageNumbers struct{ uses, results []int }

// Pair numbers the ids of messages, which must not change afterwards.
func Pair(messages []transcript.Message) *Pairing {
	p := &Pairing{messages, make(map[string]int, len(messages)/2), make([]messageNumbers, len(messages))}
	number := func(id string) int {
		if _, known := p.numbers[id]; !known {
			p.numbers[id] = len(p.numbers)
		}
		return p.numbers[id]
	}
	for i := range messages {
		n := &p.ofMessage[i]
		for _, use := range messages[i].Uses {
			n.uses = append(n.uses, number(use.ID))
		}
		for _, result := range messages[i].Results {
			n.results = append(n.results, number(result.ID))
		}
	}
	return p
}

// CallsPinning is [transcript.Calls], with the Number of each call set.
func (p *Pairing) CallsPinning(recent int) []transcript.Call {
	calls := transcript.Calls(p.Messages, recent)
	for i := range calls {
		calls[i].Number = p.numbers[calls[i].Use.ID]
	}
	return calls
}

// An Index is what is worth working out once about a past that will be
// compacted in many ways.
type Index struct {
	*Pairing
	// Calls are pinned as the plugins pin them by default.
	Calls []transcript.Call
	Turns []transcript.Turn

	// holders has an entry for each id.
	holders []holders
	// byText has the indexes of the messages with each text.
	byText map[string][]int
	floor  []transcript.Message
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
	x := &Index{
		Pairing: p, Calls: p.CallsPinning(transcript.DefaultPinned), Turns: transcript.Turns(messages),
		holders: slices.Repeat([]holders{{lastCall: -1}}, len(p.numbers)), byText: map[string][]int{},
	}
	for i, m := range p.ofMessage {
		if messages[i].HasText() {
			x.byText[messages[i].Text] = append(x.byText[messages[i].Text], i)
		}
		for _, number := range m.uses {
			x.holders[number].uses = append(x.holders[number].uses, i)
		}
		for _, number := range m.results {
			x.holders[number].results = append(x.holders[number].results, i)
		}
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
