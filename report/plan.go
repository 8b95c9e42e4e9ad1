package report

import (
	"fmt"
	"io"
	"strconv"

	"github.com/jevbench/jevbench/bench"
)

// Plan shows what a dry run would have sent. In a table, each payload comes first, on a line of its own.
func Plan(w io.Writer, format Format, plan *bench.Plan) error {
	for _, payload := range plan.Payloads {
		if format == Table {
			if _, err := fmt.Fprintln(w, Escape(payload)); err != nil {
				return err
			}
		}
	}
	return write(w, format, plan, func(plan *bench.Plan) []section {
		s := section{title: "Dry run: nothing was sent", header: []string{"to", "requests", "tokens", "output", "price", "secrets masked"}, labels: 1}
		s.notes = []string{"Tokens, output and price are estimates, by " + plan.Prices + ". Recorded answers that can be reused are left out."}
		if len(plan.Services) == 0 {
			s.notes = []string{"There is nothing to send: no live asker or model is named, or every answer is recorded already."}
		}
		cost := 0.0
		for _, p := range plan.Services {
			s.rows = append(s.rows, []string{p.To, count(p.Requests), count(p.Tokens), count(p.OutputTokens), fmt.Sprintf("$%.4f", p.Cost), count(p.Secrets)})
			cost += p.Cost
			if p.ProxiedCost > 0 {
				s.notes = append(s.notes, fmt.Sprintf("A server on this machine is taken to be free. If it passes requests on to Jev, they cost $%.4f.", p.ProxiedCost))
			}
		}
		if cost > plan.MaxCost {
			s.notes = append(s.notes, fmt.Sprintf("That is over the limit of $%g; see --max-cost.", plan.MaxCost))
		}
		for _, payload := range plan.Payloads {
			if format == Markdown {
				s.entries = append(s.entries, []string{payload})
			}
		}
		return []section{s}
	}, func(plan *bench.Plan) [][]string {
		out := [][]string{{"to", "requests", "tokens", "cost", "secrets_masked", "output_tokens"}}
		for _, p := range plan.Services {
			out = append(out, []string{
				csvText(p.To), strconv.Itoa(p.Requests), strconv.Itoa(p.Tokens), csvNumber(&p.Cost), strconv.Itoa(p.Secrets), strconv.Itoa(p.OutputTokens),
			})
		}
		return out
	})
}
