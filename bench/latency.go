package bench

import (
	"time"

	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/strategy"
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

// timings are those of an arm's compactions, in milliseconds.
type timings struct{ local, asker []float64 }

func (t *timings) add(timing strategy.Timing) {
	ms := func(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
	if timing.Local > 0 {
		t.local = append(t.local, ms(timing.Local))
	}
	if timing.Asker != nil {
		t.asker = append(t.asker, ms(*timing.Asker))
	}
}

func (t *timings) latency(label *Label) Latency {
	figures := Latency{Local: percentiles(t.local), Asker: percentiles(t.asker)}
	switch {
	case len(t.asker) == 0:
	case label.Strategy == hostSummary || orZero(label.Evidence) == jev.Replayed || orZero(label.Evidence) == jev.Reused:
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
