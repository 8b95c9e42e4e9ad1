package analysis

import (
	"time"

	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/jev"
)

// Latency is the time of one compaction.
type Latency struct {
	// Local is always measured.
	Local *Percentiles `json:"local_ms"`
	Asker *Percentiles `json:"asker_ms"`
	// AskerBasis is "measured", "modelled" or "recorded", or empty if there is no wait.
	AskerBasis string `json:"asker_basis,omitzero"`
}

// Percentiles summarise N times, in milliseconds.
type Percentiles struct {
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
	N   int     `json:"n"`
}

func latencyOf(col figure.Column) Latency {
	var local, asker []time.Duration
	for _, e := range col.Entries() {
		if e.Timing.Local > 0 {
			local = append(local, e.Timing.Local)
		}
		if e.Timing.Asker != nil {
			asker = append(asker, *e.Timing.Asker)
		}
	}
	latency := Latency{Local: percentiles(local), Asker: percentiles(asker)}
	switch evidence := optional.Value(col.Label.Evidence); {
	case len(asker) == 0:
	case col.Label.Strategy == spec.HostSummary || evidence == jev.Replayed || evidence == jev.Reused:
		latency.AskerBasis = "recorded"
	case evidence == jev.Simulated:
		latency.AskerBasis = "modelled"
	default:
		latency.AskerBasis = "measured"
	}
	return latency
}

func percentiles(times []time.Duration) *Percentiles {
	if len(times) == 0 {
		return nil
	}
	ms := list.Map(times, func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) })
	p := stats.Percentiles(ms, 0.5, 0.95)
	return &Percentiles{p[0], p[1], len(times)}
}
