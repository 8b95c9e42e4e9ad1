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

// A ledger charges the requests of one conversation.
type ledger struct {
	Cost
	prices Prices
	// cached is how many tokens at the start of the context were in the last prompt.
	cached  int
	expired bool
}

func (l *ledger) request(tokens int) {
	cost := func(cached int) float64 {
		return (float64(cached)*l.prices.Read + float64(tokens-cached)*l.prices.Write) / 1e6
	}
	if l.Warm += cost(l.cached); l.expired {
		l.cached = 0
	}
	l.Cold += cost(l.cached)
	l.cached, l.expired = tokens, false
}

// breakEven returns the number of requests whose saving pays for writing to a warm cache
// what a compaction changed, and the dollars spent on its summary, or nil if there is no saving.
func (p Prices) breakEven(before, after, unchanged int, summary float64) *float64 {
	saving := float64(before-after) * p.Read
	if saving <= 0 {
		return nil
	}
	return new((max(float64(after-unchanged)*(p.Write-p.Read), 0) + summary*1e6) / saving)
}
