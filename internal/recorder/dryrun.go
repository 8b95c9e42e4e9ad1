package recorder

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/list"
)

// Planned describes what a dry run did not send to one address: a single request, or their total.
type Planned struct {
	To       string `json:"to"`
	Requests int    `json:"requests"`
	// Tokens are those of the input. They, OutputTokens and Cost are estimates.
	Tokens       int     `json:"tokens"`
	OutputTokens int     `json:"output_tokens"`
	Cost         float64 `json:"cost"`
	// ProxiedCost is the cost if a server on this machine, which is taken to be free, passes the requests on to Jev.
	ProxiedCost float64 `json:"proxied_cost,omitzero"`
	Secrets     int     `json:"secrets_masked"`
	// Payload is exactly what a single request would send.
	Payload string `json:"-"`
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

// Planned returns the total for each address and, if they were kept, the payloads. Both are in a fixed order.
func (d *DryRun) Planned() (totals []Planned, payloads []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	all := slices.SortedFunc(maps.Values(d.planned), func(a, b Planned) int {
		return cmp.Or(cmp.Compare(a.To, b.To), cmp.Compare(a.Tokens, b.Tokens), cmp.Compare(a.Payload, b.Payload))
	})
	for _, requests := range list.Runs(all, func(p Planned) string { return p.To }) {
		total := Planned{To: requests[0].To, Requests: len(requests)}
		for _, p := range requests {
			total.Tokens += p.Tokens
			total.OutputTokens += p.OutputTokens
			total.Cost += p.Cost
			total.ProxiedCost += p.ProxiedCost
			total.Secrets += p.Secrets
			if d.KeepPayloads {
				payloads = append(payloads, p.Payload)
			}
		}
		totals = append(totals, total)
	}
	return totals, payloads
}
