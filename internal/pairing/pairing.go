package pairing

import (
	"iter"

	"github.com/jevbench/jevbench/transcript"
)

// A Pairing numbers the distinct ids of some messages from 0, so that later work need not look them up.
type Pairing struct {
	Messages []transcript.Message

	numbers map[string]int
	// inOrder has the number of each use and then of each result, message by message.
	inOrder []int
}

// Pair numbers the ids of messages, which must not change afterwards.
func Pair(messages []transcript.Message) *Pairing {
	p := &Pairing{messages, make(map[string]int, len(messages)/2), make([]int, 0, len(messages))}
	add := func(id string) {
		number, known := p.numbers[id]
		if !known {
			number = len(p.numbers)
			p.numbers[id] = number
		}
		p.inOrder = append(p.inOrder, number)
	}
	for i := range messages {
		for j := range messages[i].Uses {
			add(messages[i].Uses[j].ID)
		}
		for j := range messages[i].Results {
			add(messages[i].Results[j].ID)
		}
	}
	return p
}

// CallsPinning is [Calls], with the Number of each call set.
func (p *Pairing) CallsPinning(recent int) []transcript.Call {
	calls := transcript.Calls(p.Messages, recent)
	for i := range calls {
		calls[i].Number = p.numbers[calls[i].Use.ID]
	}
	return calls
}

// A numbered message has the numbers of its uses and of its results.
type numbered struct {
	*transcript.Message
	uses, results []int
}

func (p *Pairing) numbered() iter.Seq2[int, numbered] {
	return func(yield func(int, numbered) bool) {
		rest := p.inOrder
		for i := range p.Messages {
			m := &p.Messages[i]
			uses, all := len(m.Uses), len(m.Uses)+len(m.Results)
			if !yield(i, numbered{m, rest[:uses], rest[uses:all]}) {
				return
			}
			rest = rest[all:]
		}
	}
}
