package systemone

import (
	"cmp"
	"context"
	"errors"

	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/jev"
)

// mostTokens bounds what Jev counts: no token is shorter than a byte, and the framing of a request is under 300.
func (s Sent) mostTokens() int { return s.Bytes + 300 }

// isFree reports whether the server is on this machine, and says that it charges nothing.
func (r *Recorder) isFree(ctx context.Context) bool {
	return r.endpoint.Route == localRoute && r.client.describeServer(ctx).Free
}

// mostCost returns the dollars that must be left before a request is sent.
func (r *Recorder) mostCost(ctx context.Context, sent Sent) float64 {
	most := r.rate.Cost(sent.mostTokens(), 0)
	if !r.outlet.Gate.Affords(most) && r.isFree(ctx) {
		return 0
	}
	return most
}

// cost returns the dollars paid for a request that ended in reply or err, after so many attempts that timed out.
func (r *Recorder) cost(ctx context.Context, sent Sent, timeOuts int, reply *jev.Reply, err error) float64 {
	cost := float64(timeOuts) * r.rate.Cost(sent.Heuristic, 0)
	failed, isFailure := errors.AsType[*jev.Error](err)
	switch {
	case reply == nil:
		if isFailure && failed.Failure == jev.BadReply {
			cost += r.rate.Cost(sent.mostTokens(), 0)
		}
	case reply.Usage.Cost != nil && price.IsAmount(*reply.Usage.Cost):
		cost += *reply.Usage.Cost
	case r.endpoint.Route == localRoute && isOtherModel(reply.Model):
		return 0
	default:
		input := *cmp.Or(reply.Usage.InputTokens, new(sent.mostTokens()))
		output := *cmp.Or(reply.Usage.OutputTokens, new(0))
		cost += r.rate.Cost(max(input, 0), max(output, 0))
	}
	if cost > 0 && r.isFree(ctx) {
		return 0
	}
	return cost
}

// isOtherModel reports whether a reply names a model, and that is not Jev.
func isOtherModel(version string) bool { return version != unnamedModel && !jev.IsJev(version) }

// plan describes a request that a dry run does not send.
func (r *Recorder) plan(request *jev.Request, sent Sent) remote.Planned {
	planned := remote.Planned{To: r.endpoint.String(), Payload: jevjson.Request(request), Tokens: sent.Heuristic, Secrets: sent.Secrets}
	cost := r.rate.Cost(sent.Heuristic, 0)
	if r.endpoint.Route == localRoute {
		planned.ProxiedCost = cost
	} else {
		planned.Cost = cost
	}
	return planned
}
