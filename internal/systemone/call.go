package systemone

import (
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/recorder"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/jev"
)

// A call is a request to Jev, as a [recorder.Call].
type call struct {
	*Recorder
	// request may be a part of whole. waited is then the latency of the parts before it.
	request, whole *jev.Request
	waited         time.Duration
	// wanted is the blank entry of the whole request, and recorded has the answers that were found for it.
	wanted   *entry
	recorded *jev.Reply

	// outgoing and entry have only the other questions. text is the state and those questions, once masked.
	outgoing *jev.Request
	entry    *entry
	text     string

	// reply or err is the outcome of sending.
	reply *jev.Reply
	err   error
}

func (r *Recorder) newCall(request, whole *jev.Request) *call {
	return &call{Recorder: r, request: request, whole: whole, wanted: blankEntry(request, request.Model)}
}

func (c *call) Key() string {
	key := []byte(c.wanted.Model + c.wanted.State)
	for _, a := range c.wanted.Answers {
		key = append(key, a.Question...)
	}
	return digest.Of(string(key))
}

func (c *call) LookUp(use func(*entry)) (*jev.Reply, error) {
	var missing []int
	c.recorded, missing, _ = c.answers.lookUp(c.request, c.wanted, use)
	if len(missing) == 0 {
		if c.reply == nil {
			c.recorded.Reused = true
			c.recorded.Usage.Cost = new(0.0)
		}
		return c.recorded, nil
	}
	c.outgoing = &jev.Request{Model: c.request.Model, State: c.request.State}
	c.entry = &entry{Model: c.wanted.Model, State: c.wanted.State, Route: c.endpoint.Route}
	for _, i := range missing {
		c.outgoing.Questions = append(c.outgoing.Questions, c.request.Questions[i])
		c.entry.Answers = append(c.entry.Answers, c.wanted.Answers[i])
	}
	return nil, nil
}

func (c *call) Texts() iter.Seq[string] { return textsOf(c.whole) }

// textsOf yields the texts in which to look for the secrets of a request.
func textsOf(request *jev.Request) iter.Seq[string] {
	if request.Uncut != nil {
		return redact.Texts(request.Uncut)
	}
	return slices.Values([]string{redact.Fields(jevjson.Request(request))})
}

// masked returns a request as it is sent, with every text passed through mask.
func masked(request *jev.Request, mask func(string) string) *jev.Request {
	maskJSON := func(text string) string { return jstext.Replace(text, slices.Collect(jstext.Strings(text)), mask) }
	outgoing := &jev.Request{Model: request.Model, State: maskJSON(request.State), Questions: slices.Clone(request.Questions)}
	for i := range outgoing.Questions {
		q := &outgoing.Questions[i]
		q.Raw = maskJSON(string(jevjson.AppendQuestion(nil, q)))
	}
	return outgoing
}

func (c *call) Mask(mask func(string) string) {
	c.outgoing = masked(c.outgoing, mask)
	c.text = c.outgoing.State + jevjson.Questions(c.outgoing.Questions)
	c.entry.Sent = sent{Heuristic: estimator.Heuristic(c.text), Bytes: len(c.text)}
}

func (c *call) Plan() (recorder.Planned, *jev.Reply, error) {
	planned := recorder.Planned{To: c.endpoint.String(), Payload: jevjson.Request(c.outgoing), Tokens: c.entry.Sent.Heuristic}
	if c.endpoint.Route == localRoute {
		planned.ProxiedCost = c.price(planned.Tokens, 0)
	} else {
		planned.Cost = c.price(planned.Tokens, 0)
	}
	for _, q := range c.outgoing.Questions {
		if q.Options == nil {
			c.recorded.Answers[q.Key] = 0
		} else {
			evenly := slices.Repeat([]float64{1 / float64(len(q.Options))}, len(q.Options))
			c.recorded.Choices[q.Key] = jev.Choice{Probabilities: evenly}
		}
	}
	return planned, c.recorded, c.Limits.check(c.outgoing)
}

func (c *call) Send(ctx context.Context) error {
	c.entry.Sent.O200k = estimator.O200k(c.text)
	// A request that is too large is recorded as if the server had refused it, so that a replay has the same outcome.
	c.err = c.Limits.check(c.outgoing)
	if c.err == nil {
		c.reply, c.err = c.client.Ask(ctx, c.outgoing)
	}
	return c.err
}

func (c *call) Add(secrets int) (*entry, error) {
	e := c.entry
	e.Sent.Secrets = secrets
	e.Origin = origin{c.endpoint.service(), c.client.lastServer().Instance}
	if c.err != nil {
		e.Failure = failureOf(c.err)
	} else {
		e.fill(c.reply, c.outgoing.Questions)
		e.WaitedMs = milliseconds(c.waited)
	}
	c.answers.add(e)
	if !c.answers.isOfAnotherVersion(e) {
		return e, c.err
	}
	if c.assumed != nil {
		// Under an origin of its own, this one answer would hide all the others from a replay.
		e.Origin = *c.assumed
	}
	return e, fatal.Errorf("%s has answers from %s, but %s has now answered, and versions are never pooled; "+
		"name a new file with --record, or pin the old version with --model", c.answers.Path, c.answers.versions[e.Model], e.Version)
}

// failureOf returns the way in which a client's request failed.
func failureOf(err error) jev.Failure {
	if failed, ok := errors.AsType[*jev.Error](err); ok {
		return failed.Failure
	}
	return jev.Unavailable
}

func (e *entry) fill(reply *jev.Reply, questions []jev.Question) {
	e.Version = publicVersion(e.Route, reply.Model)
	e.Usage = reply.Usage
	e.LatencyMs = milliseconds(reply.Latency)
	e.reused = reply.Reused
	for i, q := range questions {
		if q.Options != nil {
			e.Answers[i].Choice = new(reply.Choices[q.Key])
		} else {
			e.Answers[i].Noul = new(reply.Answers[q.Key])
		}
	}
}

func milliseconds(d time.Duration) float64 {
	return float64(d.Round(10*time.Microsecond).Microseconds()) / 1000
}
