package window

// Prices are in dollars for a million tokens of input: read from the prompt cache, and written to it.
type Prices struct {
	Read  float64 `json:"cache_read"`
	Write float64 `json:"cache_write"`
	// Source says whose prices they are, for a report.
	Source string `json:"source,omitzero"`
}

// A Cost is the dollars paid for input. Warm assumes a cache that never expires,
// and Cold one that has expired whenever the user speaks.
type Cost struct {
	Warm float64 `json:"warm"`
	Cold float64 `json:"cold"`
}

// A costMeter charges the requests of one conversation.
type costMeter struct {
	Cost
	prices Prices
	// cached is how many tokens at the start of the context were in the last prompt.
	cached  int
	expired bool
}

func (m *costMeter) request(tokens int) {
	cost := func(cached int) float64 {
		return (float64(cached)*m.prices.Read + float64(tokens-cached)*m.prices.Write) / 1e6
	}
	m.Warm += cost(m.cached)
	if m.expired {
		m.cached = 0
	}
	m.Cold += cost(m.cached)
	m.cached = tokens
	m.expired = false
}

// breakEven returns how many requests it takes for a compaction to pay for itself, or nil if it saves nothing.
// It has to pay for writing what it changed to the cache, and for its summary, which cost so many dollars.
func (p Prices) breakEven(before, after, unchanged int, summary float64) *float64 {
	saving := float64(before-after) * p.Read
	if saving <= 0 {
		return nil
	}
	return new((max(float64(after-unchanged)*(p.Write-p.Read), 0) + summary*1e6) / saving)
}
