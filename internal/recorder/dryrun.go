package recorder

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/jevbench/jevbench/internal/digest"
)

// A Planned request is one that a dry run did not send.
type Planned struct {
	To string
	// Payload is exactly what would be sent.
	Payload string
	// Tokens are those of the input. OutputTokens and Cost are estimates.
	Tokens, OutputTokens int
	Cost                 float64
	// ProxiedCost is what the request costs if it goes to a server on this machine, and that passes it on to Jev.
	ProxiedCost float64
	Secrets     int
}

// A DryRun collects distinct planned requests. It is safe for concurrent use.
type DryRun struct {
	// KeepPayloads is clear if only the figures are wanted.
	KeepPayloads bool

	mu      sync.Mutex
	planned map[string]Planned
}

func (d *DryRun) add(p Planned) {
	key := digest.Of(p.To + p.Payload)
	if !d.KeepPayloads {
		p.Payload = ""
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.planned == nil {
		d.planned = map[string]Planned{}
	}
	d.planned[key] = p
}

// Planned returns the requests in a fixed order, those to one service together.
func (d *DryRun) Planned() []Planned {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.SortedFunc(maps.Values(d.planned), func(a, b Planned) int {
		return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.Tokens, b.Tokens), cmp.Compare(a.Payload, b.Payload))
	})
}
