// Package window replays a whole conversation through a context window, and feeds
// each compaction's output into the next. The agent's future is held fixed.
package window

import (
	"context"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// Options describe the host. Sizes are in o200k tokens.
type Options struct {
	// Window is the size at which the host compacts, even in the middle of a turn.
	Window int `json:"window"`
	// Prefix is what it sends before the conversation.
	Prefix int    `json:"prefix"`
	Prices Prices `json:"prices"`
}

// A Moment is a point at which the context may be compacted.
type Moment struct {
	// Position is the number of messages of the conversation that come before it.
	Position int
	Context  []transcript.Message
	// Tokens is its size with the prefix. Forced is set if that fills the window.
	Tokens int
	Forced bool
	// Original is the latest part of the conversation as it really was, and Future what comes next.
	Original, Future []transcript.Message
}

// lookBack is how many windows of the conversation a moment's Original has.
const lookBack = 4

// A Compactor decides when and how to compact one conversation.
type Compactor interface {
	// Due is asked at the end of each turn.
	Due(ctx context.Context, at *Moment) (bool, error)
	// Compact returns the new context, and a round with its outcome, recall, risks and requests.
	// With no context it ends the replay; with no round it leaves the context as it was.
	Compact(ctx context.Context, at *Moment) ([]transcript.Message, *Round, error)
}

// A Round is one compaction. Sizes include the prefix.
type Round struct {
	// Position is that of its moment.
	Position int              `json:"-"`
	Line     int              `json:"line"`
	Outcome  strategy.Outcome `json:"outcome"`
	// Summarised is set if a model's summary was used, as the strategy or in its place.
	Summarised bool `json:"summarised"`
	Before     int  `json:"tokens_before"`
	After      int  `json:"tokens_after"`
	// Freed is the share of Before that went, and Ceiling the most that deleting calls could have freed.
	Freed   float64 `json:"freed"`
	Ceiling float64 `json:"ceiling"`
	Floor   Floor   `json:"floor"`
	// Recall and Recoverable are shares of Facts, which may have been lost in any round so far.
	Facts       int         `json:"facts"`
	Recall      *float64    `json:"recall"`
	Recoverable *float64    `json:"recoverable"`
	Risks       risk.Counts `json:"risks"`
	// Requests go to Jev, and cost JevPrice.
	Requests int     `json:"requests"`
	JevPrice float64 `json:"jev_price"`
	// Unchanged is the start of the context that stays in the cache.
	// BreakEven is how many of the agent's requests it takes to pay for caching the rest, and for any summary.
	Unchanged int      `json:"unchanged_tokens"`
	BreakEven *float64 `json:"break_even_requests"`
}

// HighFlags counts the round's faults of high severity.
func (r *Round) HighFlags() (n int) {
	for _, flag := range risk.Flags {
		if flag.Severity == risk.High {
			n += r.Risks[flag.Name]
		}
	}
	return n
}

// A Floor is what no deleting of calls can remove, by origin. Summaries count as the host's.
type Floor struct {
	User      int `json:"user"`
	Assistant int `json:"assistant"`
	Host      int `json:"host"`
	Pinned    int `json:"pinned_calls"`
}

// An End is the reason that a replay stopped.
type End string

// The ends.
const (
	Finished End = "finished"
	// NoSummary means that the host would have had to summarise, and no summariser was given, or it failed.
	NoSummary End = "no_summary"
	// Overflow means that the window was full even after compacting.
	Overflow End = "overflow"
)

// A Replay is what came of one conversation.
type Replay struct {
	Rounds []Round `json:"rounds"`
	End    End     `json:"end"`
	// Replayed is the share of messages before the end.
	Replayed float64 `json:"replayed"`
	// Requests and Turns are the agent's, in that part.
	Requests int `json:"agent_requests"`
	Turns    int `json:"turns"`
	// Cost covers those requests and any for summaries. Uncompacted is that with no limit on the window.
	Cost        Cost `json:"cost"`
	Uncompacted Cost `json:"uncompacted_cost"`

	// costs has the result of CostAt for each number of messages.
	costs []Cost
}

// Length is the number of messages that were replayed.
func (r *Replay) Length() int { return len(r.costs) - 1 }

// CostAt returns the cost of the first n messages, and of any compaction right after them. n is at most [Replay.Length].
func (r *Replay) CostAt(n int) Cost { return r.costs[n] }

type replayer struct {
	Replay
	Options
	meter    *estimator.Meter
	messages []transcript.Message
	// ends[n] is the size of the first n messages. It goes as far as the replay has come.
	ends    []int
	context []transcript.Message
	tokens  int
	// oldest is the message that starts the Original of a moment.
	oldest int
	// paid has the costs of this replay, and uncompacted those with no limit on the window.
	paid, uncompacted costMeter
}

func newReplayer(messages []transcript.Message, opts Options, meter *estimator.Meter) *replayer {
	return &replayer{
		Replay:      Replay{End: Finished, Turns: 1},
		Options:     opts,
		meter:       meter,
		messages:    messages,
		ends:        []int{0},
		tokens:      opts.Prefix,
		paid:        costMeter{prices: opts.Prices},
		uncompacted: costMeter{prices: opts.Prices},
	}
}

// Run replays a conversation.
func Run(ctx context.Context, messages []transcript.Message, compactor Compactor, opts Options, meter *estimator.Meter) (*Replay, error) {
	r := newReplayer(messages, opts, meter)
	answeredAt := make([]int, len(messages))
	for _, call := range transcript.Calls(messages, 0) {
		answeredAt[call.UseAt] = max(answeredAt[call.UseAt], call.ResultAt)
	}
	// No compaction may come before message pendingUntil, which answers a call.
	pendingUntil := 0
	for n := 0; n < len(messages) && ctx.Err() == nil; n++ {
		isForced := r.tokens >= r.Window && transcript.StartsReply(messages, n)
		if n > pendingUntil && (isForced || corpus.EndsTurn(messages, n)) {
			if err := r.consider(ctx, compactor, r.moment(n)); err != nil {
				return nil, err
			}
		}
		if r.End != Finished {
			break
		}
		r.add(n)
		pendingUntil = max(pendingUntil, answeredAt[n])
	}
	return r.finish(), ctx.Err()
}

// AsLogged replays a conversation with the compactions that its host really made, whatever the size of the window.
// Its rounds have no recall: after a real compaction the agent fetched again what was lost, which would flatter the host.
func AsLogged(c Conversation, opts Options, meter *estimator.Meter) *Replay {
	r := newReplayer(c.Messages, opts, meter)
	pending := c.compactions
	for n := range c.Messages {
		for len(pending) > 0 && pending[0].at == n {
			r.record(&Round{Outcome: strategy.Compacted, Summarised: true}, pending[0].kept)
			pending = pending[1:]
		}
		r.add(n)
	}
	return r.finish()
}

// moment returns the one before message n.
func (r *replayer) moment(n int) *Moment {
	for r.oldest+1 < n && r.ends[n]-r.ends[r.oldest] > lookBack*r.Window {
		r.oldest++
	}
	return &Moment{
		Position: n,
		Context:  slices.Clip(r.context),
		Tokens:   r.tokens,
		Forced:   r.tokens >= r.Window,
		Original: r.messages[r.oldest:n:n],
		Future:   r.messages[n:],
	}
}

// add appends message n to the context, and charges for the request that it answers, if it starts a reply.
func (r *replayer) add(n int) {
	r.costs = append(r.costs, r.paid.Cost)
	if corpus.EndsTurn(r.messages, n) {
		r.Turns++
		r.paid.expired = true
		r.uncompacted.expired = true
	}
	if transcript.StartsReply(r.messages, n) {
		r.Requests++
		r.paid.request(r.tokens)
		r.uncompacted.request(r.Prefix + r.ends[n])
	}
	size := r.meter.Size(r.messages[n : n+1]).Tokens
	r.context = append(r.context, r.messages[n])
	r.tokens += size
	r.ends = append(r.ends, r.ends[n]+size)
}

// finish returns a copy of the replay, since a pointer into r would keep the conversation in memory.
func (r *replayer) finish() *Replay {
	r.costs = append(r.costs, r.paid.Cost)
	r.Cost = r.paid.Cost
	r.Uncompacted = r.uncompacted.Cost
	r.Replayed = float64(r.Length()) / float64(max(len(r.messages), 1))
	return new(r.Replay)
}

func (r *replayer) consider(ctx context.Context, compactor Compactor, at *Moment) error {
	if !at.Forced {
		if due, err := compactor.Due(ctx, at); err != nil || !due {
			return err
		}
	}
	next, round, err := compactor.Compact(ctx, at)
	if err != nil {
		return err
	}
	if round != nil {
		r.record(round, next)
	}
	if round != nil && next == nil {
		r.End = NoSummary
	} else if r.tokens >= r.Window {
		r.End = Overflow
	}
	return nil
}

// record completes a round, and makes next the context if there is one.
func (r *replayer) record(round *Round, next []transcript.Message) {
	before := r.context
	round.Position = len(r.ends) - 1
	round.Line = r.messages[round.Position-1].Line
	round.Before = r.tokens
	round.Floor = r.floor()
	paidBefore := r.paid.Warm
	if round.Summarised {
		r.paid.request(r.tokens)
	}
	if next != nil {
		r.context = slices.Clip(next)
		r.tokens = r.Prefix + r.meter.Size(next).Tokens
	}
	same := 0
	for same < min(len(before), len(r.context)) && equal(&before[same], &r.context[same]) {
		same++
	}
	round.After = r.tokens
	round.Unchanged = r.Prefix + r.meter.Size(before[:same]).Tokens
	f := round.Floor
	whole := float64(max(round.Before, 1))
	round.Freed = 1 - float64(round.After)/whole
	round.Ceiling = 1 - float64(r.Prefix+f.User+f.Assistant+f.Host+f.Pinned)/whole
	round.BreakEven = r.Prices.breakEven(round.Before, round.After, round.Unchanged, r.paid.Warm-paidBefore)
	r.paid.cached = min(r.paid.cached, round.Unchanged)
	r.Rounds = append(r.Rounds, *round)
}

func (r *replayer) floor() (f Floor) {
	floor := pairing.NewIndex(r.context).Floor()
	for piece := range transcript.Pieces(floor) {
		part := &f.User
		switch m := &floor[piece.Message]; {
		case piece.Part != transcript.Prose:
			part = &f.Pinned
		case m.Origin != transcript.Author:
			part = &f.Host
		case m.Role == transcript.Assistant:
			part = &f.Assistant
		}
		*part += r.meter.Text(piece.Text).Tokens
	}
	return f
}

func equal(a, b *transcript.Message) bool {
	return a.Text == b.Text &&
		slices.EqualFunc(a.Uses, b.Uses, func(a, b transcript.ToolUse) bool { return a.ID == b.ID && a.Input == b.Input }) &&
		slices.EqualFunc(a.Results, b.Results, func(a, b transcript.ToolResult) bool { return a.ID == b.ID && a.Text == b.Text })
}
