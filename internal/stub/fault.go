package stub

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jevbench/jevbench/internal/seeded"
	"github.com/jevbench/jevbench/jev"
)

// A Fault makes a share of requests fail.
type Fault struct {
	Failure jev.Failure
	Share   float64
}

// Hang is the fault of never replying.
const Hang jev.Failure = "hang"

// Failures lists what a fault can be.
func Failures() []jev.Failure { return append(slices.Sorted(maps.Keys(refusals)), Hang) }

// injectFault waits for the server's delay, and returns the response of the fault that is drawn for this request, or nil.
func (s *Server) injectFault(ctx context.Context, number string) *response {
	select {
	case <-time.After(s.Delay):
	case <-ctx.Done():
	}
	chance := seeded.Rand(s.Seed, "fault", number).Float64()
	for _, fault := range s.Faults {
		chance -= fault.Share
		if chance >= 0 {
			continue
		}
		if fault.Failure == Hang {
			<-ctx.Done()
			return refusals[jev.Unavailable]
		}
		return refusals[fault.Failure]
	}
	return nil
}
