// Package layout shows the small results that come straight from other packages: a dry run's plan, drift, and the public corpus.
package layout

import (
	"fmt"
	"io"

	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/table"
)

// Plan shows what a dry run would have sent. In text, each payload comes first, on a line of its own.
func Plan(w io.Writer, format table.Format, plan *service.Plan) error {
	s := planSection(plan)
	for _, payload := range plan.Payloads {
		switch format {
		case table.Text:
			if _, err := fmt.Fprintln(w, table.Escape(payload)); err != nil {
				return err
			}
		case table.Markdown:
			s.Entries = append(s.Entries, []string{payload})
		}
	}
	return table.Write(w, format, plan, func(*service.Plan) []table.Section { return []table.Section{s} }, planRecords)
}

func planSection(plan *service.Plan) table.Section {
	s := table.Section{
		Title:  "Dry run: nothing was sent",
		Header: []string{"to", "requests", "tokens", "output", "price", "secrets masked"},
		Labels: 1,
		Notes:  []string{"Tokens, output and price are estimates, by " + plan.Prices + ". Recorded answers that can be reused are left out."},
	}
	if len(plan.Services) == 0 {
		s.Notes = []string{"There is nothing to send: no live asker or model is named, or every answer is recorded already."}
	}
	cost := 0.0
	for _, p := range plan.Services {
		s.AddRow(p.To, prose.Count(p.Requests), prose.Count(p.Tokens), prose.Count(p.OutputTokens), fmt.Sprintf("$%.4f", p.Cost), prose.Count(p.Secrets))
		cost += p.Cost
		if p.ProxiedCost > 0 {
			s.Notes = append(s.Notes,
				fmt.Sprintf("A server on this machine is taken to be free. If it passes requests on to Jev, they cost $%.4f.", p.ProxiedCost))
		}
	}
	if cost > plan.MaxCost {
		s.Notes = append(s.Notes, fmt.Sprintf("That is over the limit of $%g; see --max-cost.", plan.MaxCost))
	}
	return s
}

func planRecords(plan *service.Plan) [][]string {
	return table.RecordsOf(plan.Services, "to", "requests", "tokens", "cost", "secrets_masked", "output_tokens")
}
