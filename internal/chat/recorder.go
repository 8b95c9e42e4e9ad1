package chat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/recorder"
)

// The length of a reply is unknown until it comes. These are in tokens.
const (
	// usualReply is assumed in a dry run, and of an attempt that timed out.
	usualReply = 2000
	// longestReply must be affordable before a prompt is sent.
	longestReply = 8000
)

// A Recorder is a live model. It pays only for a prompt that the same service has not replied to before.
type Recorder struct {
	recorder.Recorder[entry, Reply]
	replies *Recording
	service Service
	rate    price.Rate
}

// NewRecorder returns the model behind a service. rate is charged unless the service reports a cost.
func NewRecorder(recording *Recording, service Service, rate price.Rate, options *recorder.Options) *Recorder {
	r := &Recorder{replies: recording, service: service, rate: rate}
	r.Recording = recording.Recording
	r.Options = options
	return r
}

// Complete returns the model's reply to a prompt.
func (r *Recorder) Complete(ctx context.Context, prompt Prompt) (*Reply, error) {
	// Any file or variable may change what a command does, so it counts as a new service in each run.
	e := &entry{Service: r.replies.runID, Model: digest.Of(r.service.Name()), Prompt: digest.Of(prompt.Text)}
	if endpoint, ok := r.service.(*Endpoint); ok {
		e.Service = endpoint.serviceID()
	}
	return r.Do(ctx, &call{Recorder: r, prompt: prompt, entry: e})
}

// A call is a prompt to a model, as a [recorder.Call].
type call struct {
	*Recorder
	prompt Prompt
	entry  *entry
	// text is the prompt once masked, and tokens its size by o200k.
	text   string
	tokens int
	// reply is what the service sent back, which is paid for even if err says that it is of no use.
	reply *Reply
	err   error
}

func (c *call) Key() string { return c.entry.Service + c.entry.Model + c.entry.Prompt }

func (c *call) LookUp(use func(*entry)) (*Reply, error) {
	e := c.replies.reusable(c.entry, c.Options.ReuseAny)
	if e == nil {
		return nil, nil
	}
	reply, err := e.answer(c.prompt)
	if err != nil {
		return nil, nil //nolint:nilerr // A recorded reply that is of no use is asked for again.
	}
	use(e)
	if c.Options.DryRun != nil || c.replies.replayed(e.Model, e.Prompt) == e {
		return reply, nil
	}
	// Another service has answered since. The entry is appended again, so that a replay gives what this run gave.
	c.replies.add(e)
	return reply, c.replies.Append(e)
}

func (c *call) Texts() iter.Seq[string] { return c.prompt.Uncut }

func (c *call) Mask(mask func(string) string) {
	c.text = mask(c.prompt.Text)
	c.tokens = estimator.O200k(c.text)
}

func (c *call) Plan() (recorder.Planned, *Reply, error) {
	planned := recorder.Planned{
		To: c.service.Address(), Payload: c.service.Payload(c.text),
		Tokens: c.tokens, OutputTokens: usualReply, Cost: c.rate.Cost(c.tokens, usualReply),
	}
	return planned, &Reply{Text: "1: UNKNOWN"}, nil
}

// MaxCost allows for tokenizers that count up to half as many tokens again as o200k.
func (c *call) MaxCost(context.Context) float64 { return c.rate.Cost(c.tokens*3/2, longestReply) }

func (c *call) Send(ctx context.Context) error {
	c.reply, c.err = c.service.Send(ctx, c.text)
	if c.err == nil {
		c.entry.Reply, c.err = accept(c.prompt, c.tokens, c.reply)
	}
	return c.err
}

func (c *call) Cost(_ context.Context, timeOuts int) float64 {
	cost := float64(timeOuts) * c.rate.Cost(c.tokens, usualReply)
	switch {
	case c.reply == nil:
		return cost
	case c.reply.Cost != nil:
		return cost + *c.reply.Cost
	}
	return cost + c.rate.Cost(cmp.Or(c.reply.InputTokens, c.tokens), cmp.Or(c.reply.OutputTokens, estimator.O200k(c.reply.Text)))
}

func (c *call) Add(secrets int) (*entry, error) {
	e := c.entry
	e.Secrets = secrets
	_, e.TooLong = errors.AsType[tooLongError](c.err)
	if c.Options.ReuseAny && !c.replies.isOfNewestVersion(e) {
		// --reuse takes every service for the same one, so they must all have one version.
		// The reply is kept under the service that it was taken for, where it hides no other from a replay.
		for from, version := range c.replies.versions {
			if from.model == e.Model && version == c.replies.newest[e.Model] {
				e.Service = from.service
			}
		}
	}
	version := c.replies.add(e)
	switch {
	case c.err != nil:
		return e, fmt.Errorf("the model failed: %w", c.err)
	case version != e.Reply.Version:
		return e, fatal.Errorf("%s has replies from %s, but %s has now answered, and versions are never pooled; "+
			"name a new file with --record", c.replies.Path, version, e.Reply.Version)
	}
	return e, nil
}
