package bench

import (
	"context"
	"slices"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/quotation"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/reread"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// measureSession runs every arm on every case of a session, and samples its texts for the estimator tables.
func (r *Runner) measureSession(ctx context.Context, session *scan.Session) {
	read := session.Read.Transcript
	kept := session.Kept
	kept.Samples = sampling.Samples(read, session.Meter, session.Each)
	kept.PrefixTokens = prefixTokens(read, session.Meter)
	if r.WithGrowths {
		kept.Growths = sampling.Growths(read, session.Meter)
	}
	measure := func(ctx context.Context, c *scan.Case) []sampling.Sample {
		describe(c)
		if c.Kept.Host != nil {
			observe(c, read)
		}
		return r.measureCase(ctx, c)
	}
	if states := slices.Concat(scan.EachCase(ctx, session, session.Cut(), measure)...); len(states) > 0 {
		kept.Samples[sampling.State] = states
	}
}

// prefixTokens estimates the system prompt and tools, as the first request less the messages in it.
// That mixes the host's tokens with o200k's, which matters little while those messages are short.
func prefixTokens(t *transcript.Transcript, meter *estimator.Meter) int {
	if t.FirstPromptTokens == 0 {
		return 0
	}
	stretch := &t.Stretches[0]
	sent := 0
	for sent < len(stretch.Messages) && stretch.Messages[sent].Role == transcript.User {
		sent++
	}
	// A fork's first request has all that it inherited.
	if at := slices.IndexFunc(stretch.Requests, func(r transcript.Request) bool { return r.Tokens > 0 }); at >= 0 {
		sent = stretch.Requests[at].At
	}
	return max(t.FirstPromptTokens-meter.Size(stretch.Messages[:sent]).Tokens, 0)
}

// measureCase runs every arm on one case. It returns a sample of each distinct state that the engine built.
func (r *Runner) measureCase(ctx context.Context, c *scan.Case) (samples []sampling.Sample) {
	var states []string
	var toRead []output
	for i := 0; i < len(r.Arms) && ctx.Err() == nil; i++ {
		arm := &r.Arms[i]
		result, err := c.Compact(ctx, arm)
		if err != nil {
			c.Kept.Records[arm.Key()] = &record.Record{Outcome: strategy.OutcomeOf(err)}
			c.Fail(arm.Spec, err)
		}
		if result == nil {
			continue
		}
		scored := c.Score(result)
		c.Kept.Records[arm.Key()] = scored
		if e := result.Engine; e != nil && e.Plan.State != "" && !slices.Contains(states, e.Plan.State) {
			states = append(states, e.Plan.State)
			samples = append(samples, sampling.NewSample(e.Plan.StateTokens, len(e.Plan.State), estimator.O200k(e.Plan.State)))
		}
		if r.Reader != nil && result.Outcome.HasOutput() && r.isRead(arm) {
			toRead = append(toRead, output{scored, result.Messages})
		}
	}
	r.read(ctx, c, toRead)
	return samples
}

// describe fills in what a run keeps of a case, before any arm.
func describe(c *scan.Case) {
	c.Kept.Past = c.Past.Meter.Size(c.Past.Messages)
	c.Kept.Floor = c.Past.Meter.Size(c.Past.Floor())
	c.Kept.Facts = list.Map(c.Quiz().Facts, func(f recall.Fact) recall.Traits { return f.Traits })
	c.Kept.Records = map[string]*record.Record{}
	if host := c.Case.Compaction; host != nil {
		c.Kept.Host = &record.HostCompaction{
			TokensBefore:     host.TokensBefore,
			TokensAfter:      host.TokensAfter,
			NextPromptTokens: host.NextPromptTokens,
			DurationMs:       int(host.Duration.Milliseconds()),
			FilesLogged:      host.FilesLogged,
		}
	}
}

// observe adds what the transcript shows around a real compaction. It goes by the stretches,
// since a case lacks the results that the host cleared, and all that the host kept if its summary is encrypted.
func observe(c *scan.Case, t *transcript.Transcript) {
	before := &t.Stretches[c.Case.Stretch]
	after := &t.Stretches[c.Case.Stretch+1]
	host := c.Kept.Host
	host.Hook = new(slices.ContainsFunc(after.Messages[:after.Inherited()], quotation.IsExcerpts))
	if tokens := reread.Around(before.Messages, c.Case.Future, c.Past.Texts, c.Past.Meter); tokens != nil {
		host.RereadAfter = &tokens.After
		host.RereadBefore = &tokens.Before
		host.RereadCalls = tokens.Calls
	}
}

// planSession takes the place of measureSession in a dry run. It lets the arms make their requests, and scores nothing.
func (r *Runner) planSession(ctx context.Context, session *scan.Session) {
	scan.EachCase(ctx, session, session.Cut(), func(ctx context.Context, c *scan.Case) (nothing struct{}) {
		c.Kept.Records = map[string]*record.Record{}
		if len(r.Questions) > 0 {
			describe(c) // The facts tell which of the user's questions would never be asked.
		}
		for i, arm := range r.Arms {
			// Any other arm sends nothing, and has a strategy for every case.
			if arm.Evidence != nil || arm.Role == record.Summarising {
				result, err := c.Compact(ctx, &r.Arms[i])
				if err != nil {
					c.Fail(arm.Spec, err)
				} else if result == nil {
					continue
				}
			}
			// The run needs only to know that there would be a record, so this one has no output to score.
			c.Kept.Records[arm.Key()] = &record.Record{Outcome: strategy.Infeasible}
		}
		return nothing
	})
}
