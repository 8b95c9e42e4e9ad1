package chat

import (
	"cmp"
	"context"
	"fmt"
	"sync"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/remote"
)

// A Recorder masks secrets, asks a service within the limits, and records before it returns.
type Recorder struct {
	Recording *Recording
	Service   Service
	Outlet    *remote.Outlet
	// Price is in dollars for a million tokens of input. Output is taken to cost five times as much.
	Price float64
}

func (r Recorder) cost(input, output int) float64 { return r.Price * float64(input+5*output) / 1e6 }

// Complete pays only for a prompt that the recording has no reply to.
func (r Recorder) Complete(ctx context.Context, prompt Prompt) (*Reply, error) {
	e := &entry{Model: remote.Hash(r.Service.Name()), Prompt: remote.Hash(prompt.Text)}
	lock, _ := r.Recording.inFlight.LoadOrStore(e.Model+e.Prompt, &sync.Mutex{})
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	if known, err := r.Recording.find(e.Model, e.Prompt); err != nil {
		return nil, err
	} else if known != nil && known.Reply != nil {
		return known.Reply, nil
	}

	found := map[int]bool{}
	text := r.Outlet.Secrets.For(prompt.Uncut).Mask(prompt.Text, found)
	tokens := estimator.O200k(text)
	if e.Secrets = len(found); r.Outlet.DryRun != nil {
		r.Outlet.DryRun.Add(remote.Planned{To: r.Service.Address(), Payload: r.Service.Payload(text), Tokens: tokens, Cost: r.cost(tokens, 0), Secrets: e.Secrets})
		return &Reply{Text: "1: UNKNOWN"}, nil
	}
	// Other tokenizers count up to half as many again, and the longest summaries have 8,000 tokens.
	var sendErr error
	err := r.Outlet.Gate.Do(ctx, r.cost(tokens*3/2, 8000), func() (float64, error) {
		timeOuts := 0
		e.Reply, sendErr = r.Service.Send(remote.CountingTimeOuts(ctx, &timeOuts), text)
		cost := r.cost(timeOuts*tokens, 0)
		if reply := e.Reply; reply != nil {
			cost += r.cost(cmp.Or(reply.InputTokens, tokens), cmp.Or(reply.OutputTokens, estimator.O200k(reply.Text)))
			if sendErr = cmp.Or(sendErr, prompt.Check(reply.Text)); sendErr != nil {
				e.Reply = nil
			}
		}
		return cost, sendErr
	})
	if err != nil || sendErr != nil && ctx.Err() != nil {
		return nil, cmp.Or(err, sendErr)
	}
	if err := r.Recording.journal.Append(e); err != nil {
		return nil, err
	}
	if version := r.Recording.add(e); sendErr == nil && version != e.Reply.Version {
		return nil, remote.Fatalf("%s has replies from %s, but %s has now answered, and versions are never pooled; name a new file with --record",
			r.Recording.Path, version, e.Reply.Version)
	}
	if _, err := r.Recording.find(e.Model, e.Prompt); err != nil || sendErr != nil {
		return nil, cmp.Or(err, fmt.Errorf("the model failed: %w", sendErr))
	}
	return e.Reply, nil
}
