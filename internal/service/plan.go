package service

// A Plan is what a dry run would have sent.
type Plan struct {
	Services []PlannedService `json:"services"`
	MaxCost  float64          `json:"max_cost"`
	// Prices says where the prices are from.
	Prices string `json:"prices"`
	// Payloads are given on request, exactly as they would be sent.
	Payloads []string `json:"payloads,omitzero"`
}

// A PlannedService totals the requests to one address that are not recorded yet.
type PlannedService struct {
	To       string `json:"to"`
	Requests int    `json:"requests"`
	// Tokens are those of the input. They, OutputTokens and Cost are estimates.
	Tokens       int     `json:"tokens"`
	OutputTokens int     `json:"output_tokens"`
	Cost         float64 `json:"cost"`
	// ProxiedCost is the cost if a server on this machine, which is taken to be free, passes the requests on to Jev.
	ProxiedCost float64 `json:"proxied_cost,omitzero"`
	Secrets     int     `json:"secrets_masked"`
}

// Plan returns what a dry run has collected, or nil if this is none.
func (s *Services) Plan() *Plan {
	if s.options.DryRun == nil {
		return nil
	}
	plan := &Plan{MaxCost: s.access.MaxCost, Prices: s.options.Prices.Source}
	for _, p := range s.options.DryRun.Planned() {
		if n := len(plan.Services); n == 0 || plan.Services[n-1].To != p.To {
			plan.Services = append(plan.Services, PlannedService{To: p.To})
		}
		total := &plan.Services[len(plan.Services)-1]
		total.Requests++
		total.Tokens += p.Tokens
		total.OutputTokens += p.OutputTokens
		total.Cost += p.Cost
		total.ProxiedCost += p.ProxiedCost
		total.Secrets += p.Secrets
		if s.access.ShowPayloads {
			plan.Payloads = append(plan.Payloads, p.Payload)
		}
	}
	return plan
}
