package service

import "github.com/jevbench/jevbench/internal/recorder"

// A Plan is what a dry run would have sent.
type Plan struct {
	Services []recorder.Planned `json:"services"`
	MaxCost  float64            `json:"max_cost"`
	// Prices says where the prices are from.
	Prices string `json:"prices"`
	// Payloads are given on request, exactly as they would be sent.
	Payloads []string `json:"payloads,omitzero"`
}

// Plan returns what a dry run has collected, or nil if this is none.
func (s *Services) Plan() *Plan {
	if s.options.DryRun == nil {
		return nil
	}
	plan := &Plan{MaxCost: s.access.MaxCost, Prices: s.options.Prices.Source}
	plan.Services, plan.Payloads = s.options.DryRun.Planned()
	return plan
}
