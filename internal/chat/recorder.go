package chat

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/remote"
)

// The length of a reply is unknown until it comes. These are in tokens.
const (
	// UsualReply is assumed in a dry run, and of an attempt that timed out.
	UsualReply = 2000
	// longestReply must be affordable before a prompt is sent.
	longestReply = 8000
)

// A Recorder masks secrets, asks a service within the limits, and records before it returns.
type Recorder struct {
	Recording *Recording
	Service   Service
	Outlet    *remote.Outlet
	// Rate is charged unless the service reports a cost.
	Rate price.Rate

	reused atomic.Bool
}

// HasReused reports whether any reply that it gave was recorded by an earlier run.
func (r *Recorder) HasReused() bool { return r.reused.Load() }

// serviceID is the same in two runs only if they ask at the same URL. Nothing can show that a command
// is still what it was, since any file or variable may change what it does, so it has a new id in each run.
func (r *Recorder) serviceID() string {
	if endpoint, ok := r.Service.(*Endpoint); ok {
		return endpoint.serviceID()
	}
	return r.Recording.runID
}

// Complete pays only for a prompt that the recording has no reply to from the same service.
func (r *Recorder) Complete(ctx context.Context, prompt Prompt) (*Reply, error) {
	e := &entry{Service: r.serviceID(), Model: digest.Of(r.Service.Name()), Prompt: digest.Of(prompt.Text)}
	lock, _ := r.Recording.inFlight.LoadOrStore(e.Service+e.Model+e.Prompt, &sync.Mutex{})
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	if known := r.Recording.reusable(e, r.Outlet.ReuseAny); known != nil {
		if reply, err := known.answer(prompt); err == nil {
			if known.earlier {
				r.reused.Store(true)
			}
			return reply, r.Recording.reuse(known)
		}
	}

	found := map[int]bool{}
	text := r.Outlet.Secrets.ForRequest(ctx, prompt.Uncut).Mask(prompt.Text, found)
	e.Secrets = len(found)
	if r.Outlet.DryRun != nil {
		tokens := estimator.O200k(text)
		r.Outlet.DryRun.Add(remote.Planned{
			To: r.Service.Address(), Payload: r.Service.Payload(text), Secrets: e.Secrets,
			Tokens: tokens, OutputTokens: UsualReply, Cost: r.Rate.Cost(tokens, UsualReply),
		})
		return &Reply{Text: "1: UNKNOWN"}, nil
	}
	return r.sendAndRecord(ctx, prompt, text, e)
}

// sendAndRecord sends text, which is the prompt with its secrets masked, and completes e.
func (r *Recorder) sendAndRecord(ctx context.Context, prompt Prompt, text string, e *entry) (*Reply, error) {
	tokens := estimator.O200k(text)
	var sendErr error
	// Other tokenizers count up to half as many again.
	err := r.Outlet.Gate.Do(ctx, r.Rate.Cost(tokens*3/2, longestReply), func() (float64, error) {
		timeOuts := 0
		var reply *Reply
		reply, sendErr = r.Service.Send(remote.CountingTimeOuts(ctx, &timeOuts), text)
		if sendErr == nil {
			e.Reply, sendErr = accept(prompt, tokens, reply)
		}
		return float64(timeOuts)*r.Rate.Cost(tokens, UsualReply) + r.cost(reply, tokens), sendErr
	})
	if err != nil || sendErr != nil && ctx.Err() != nil {
		return nil, cmp.Or(err, sendErr)
	}
	if err := r.Recording.record(e, r.Outlet.ReuseAny); err != nil {
		return nil, err
	}
	if sendErr != nil {
		return nil, fmt.Errorf("the model failed: %w", sendErr)
	}
	return e.Reply, nil
}

// cost returns the dollars paid for a reply, which may be nil, to a prompt of so many tokens.
func (r *Recorder) cost(reply *Reply, tokens int) float64 {
	switch {
	case reply == nil:
		return 0
	case reply.Cost != nil:
		return *reply.Cost
	}
	return r.Rate.Cost(cmp.Or(reply.InputTokens, tokens), cmp.Or(reply.OutputTokens, estimator.O200k(reply.Text)))
}
