package remote

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/redact"
)

// An Outlet is the way by which anything leaves the machine. One serves every service of a run.
type Outlet struct {
	Gate    *Gate
	Secrets *redact.Finder
	// Timeout is for one attempt to ask Jev. Rate is the most attempts a second, to each service.
	Timeout time.Duration
	Rate    float64
	// Prices are for requests whose cost the service does not report. If it is nil, the built-in ones are used.
	Prices *price.Table
	// ReuseAny lets recorded answers stand in for a service that is not known to have given them.
	ReuseAny bool
	// DryRun, if set, takes the requests in place of any service.
	DryRun *DryRun
}

// A Planned request is one that a dry run did not send.
type Planned struct {
	To string
	// Payload is exactly what would be sent.
	Payload string
	// Tokens are those of the input. OutputTokens and Cost are estimates.
	Tokens, OutputTokens int
	Cost                 float64
	// ProxiedCost is what the request costs if a server that is taken to be free passes it on to Jev.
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

// Add notes a request.
func (d *DryRun) Add(p Planned) {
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
