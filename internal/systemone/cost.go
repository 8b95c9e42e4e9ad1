package systemone

import (
	"cmp"
	"context"

	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/jev"
)

func (c *call) price(inputTokens, outputTokens int) float64 {
	return c.Options.Prices.Jev().Cost(inputTokens, outputTokens)
}

// maxTokens bounds what Jev counts: no token is shorter than a byte, and the framing of a request is under 300.
func (c *call) maxTokens() int { return c.entry.Sent.Bytes + 300 }

// isFree reports whether the server is on this machine, and says that it charges nothing.
func (c *call) isFree(ctx context.Context) bool {
	return c.endpoint.Route == localRoute && c.client.describeServer(ctx).Free
}

func (c *call) MaxCost(ctx context.Context) float64 {
	bound := c.price(c.maxTokens(), 0)
	// isFree may take a request of its own, so it is asked only if that matters.
	if !c.Options.Limiter.Affords(bound) && c.isFree(ctx) {
		return 0
	}
	return bound
}

func (c *call) Cost(ctx context.Context, timeOuts int) float64 {
	cost := float64(timeOuts) * c.price(c.entry.Sent.Heuristic, 0)
	switch {
	case c.err != nil:
		if failureOf(c.err) == jev.BadReply {
			cost += c.price(c.maxTokens(), 0)
		}
	case c.reply.Usage.Cost != nil && price.IsAmount(*c.reply.Usage.Cost):
		cost += *c.reply.Usage.Cost
	case c.endpoint.Route == localRoute && c.reply.Model != unnamedModel && !jev.IsJev(c.reply.Model):
		return 0 // It is another model, on this machine.
	default:
		input := *cmp.Or(c.reply.Usage.InputTokens, new(c.maxTokens()))
		output := optional.Value(c.reply.Usage.OutputTokens)
		cost += c.price(max(input, 0), max(output, 0))
	}
	if cost > 0 && c.isFree(ctx) {
		return 0
	}
	return cost
}
