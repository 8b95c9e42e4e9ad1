package bench

import (
	"time"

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

func latency(label Label, entries []entry) Latency {
	var local, asker []float64
	ms := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	for _, e := range entries {
		timing := e.record.Timing
		if timing.Local > 0 {
			local = append(local, ms(timing.Local))
		}
		if timing.Asker != nil {
			asker = append(asker, ms(*timing.Asker))
		}
	}
	figures := Latency{Local: percentiles(local), Asker: percentiles(asker)}
	switch {
	case len(asker) == 0:
	case label.Strategy == hostSummary || orZero(label.Evidence) == jev.Replayed:
		figures.AskerBasis = "recorded"
	case orZero(label.Evidence) == jev.Simulated:
		figures.AskerBasis = "modelled"
	default:
		figures.AskerBasis = "measured"
	}
	return figures
}

func percentiles(times []float64) *Percentiles {
	if len(times) == 0 {
		return nil
	}
	p := stats.Percentiles(times, 0.5, 0.95)
	return &Percentiles{p[0], p[1], len(times)}
}
