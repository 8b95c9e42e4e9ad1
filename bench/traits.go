package bench

import (
	"sync"

	"github.com/jevbench/jevbench/recall"
)

// A traitsPool lets the facts of a run share equal traits. It is safe for concurrent use.
type traitsPool struct {
	mu    sync.Mutex
	known map[recall.Traits]*recall.Traits
}

func (p *traitsPool) share(facts []*recall.Traits) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.known == nil {
		p.known = map[recall.Traits]*recall.Traits{}
	}
	for i, traits := range facts {
		if facts[i] = p.known[*traits]; facts[i] == nil {
			facts[i] = new(*traits)
			p.known[*traits] = facts[i]
		}
	}
}
