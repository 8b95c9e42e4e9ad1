// Package recorder keeps requests to a paid service safe and makes each only once. It answers from a recording
// where it can. Otherwise it masks secrets, sends within the run's limits, and records the outcome before it returns.
//
// What depends on the service is in a [Call]. Package systemone has the one for Jev, and chat the one for a language model.
package recorder

import (
	"cmp"
	"context"
	"iter"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/remote"
)

// Options are shared by all the recorders of a run.
type Options struct {
	Limiter *Limiter
	Secrets *redact.Finder
	// Timeout is for one attempt to ask Jev. Rate is the most attempts a second, to each service.
	Timeout time.Duration
	Rate    float64
	// Prices are for requests whose cost the service does not report.
	Prices *price.Table
	// ReuseAny lets a recorder reuse answers that are not known to be from its own service.
	ReuseAny bool
	// DryRun, if set, collects the requests, and none is sent.
	DryRun *DryRun
}

// A Call is one request to a service. Its methods are called in the order listed, and then LookUp again for the reply.
// LookUp and Add are called under the recording's lock, so they may share an index of its entries.
type Call[E Entry, Reply any] interface {
	// Key is the same for two requests that one reply would serve.
	Key() string
	// LookUp returns the recorded reply, or nil if anything must be sent. It passes each entry that it draws on to use.
	LookUp(use func(*E)) (*Reply, error)
	// Texts yields the whole texts in which to look for secrets.
	Texts() iter.Seq[string]
	// Mask passes every text that is to be sent through mask.
	Mask(mask func(string) string)
	// Plan ends the call in a dry run. It describes the request, and returns a reply to go on with.
	// It returns an error if the request could not be sent.
	Plan() (Planned, *Reply, error)
	// MaxCost returns the dollars that must be left for the request to be sent.
	MaxCost(ctx context.Context) float64
	// Send sends the request, and keeps the outcome for Cost and Add.
	Send(ctx context.Context) error
	// Cost returns the dollars paid. timeOuts counts the attempts that got no reply in time, which may be billed too.
	Cost(ctx context.Context, timeOuts int) float64
	// Add indexes the outcome, and returns its entry. The entry is recorded even if there is an error, which then ends the call.
	Add(secrets int) (*E, error)
}

// A Recorder makes calls to one service. It is safe for concurrent use.
type Recorder[E Entry, Reply any] struct {
	Recording *Recording[E]
	Options   *Options

	reused atomic.Bool
}

// HasReused reports whether it has given an answer that was not asked for in this run.
func (r *Recorder[E, Reply]) HasReused() bool { return r.reused.Load() }

// Do returns the reply to a call.
func (r *Recorder[E, Reply]) Do(ctx context.Context, call Call[E, Reply]) (*Reply, error) {
	// If the same request is in flight, this one waits, and then finds the answer recorded.
	lock, _ := r.Recording.inFlight.LoadOrStore(call.Key(), &sync.Mutex{})
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()
	if reply, err := r.lookUp(call); reply != nil || err != nil {
		return reply, err
	}

	redactor := r.Options.Secrets.ForRequest(ctx, call.Texts())
	secrets := map[int]bool{}
	call.Mask(func(text string) string { return redactor.Mask(text, secrets) })
	if r.Options.DryRun != nil {
		planned, reply, err := call.Plan()
		if err != nil {
			return nil, err
		}
		planned.Secrets = len(secrets)
		r.Options.DryRun.add(planned)
		return reply, nil
	}

	if err := r.send(ctx, call); err != nil {
		return nil, err
	}
	if err := r.record(call, len(secrets)); err != nil {
		return nil, err
	}
	// Reading the reply back makes this run's figures the same as those of its replay.
	return r.lookUp(call)
}

func (r *Recorder[E, Reply]) lookUp(call Call[E, Reply]) (*Reply, error) {
	r.Recording.index.Lock()
	defer r.Recording.index.Unlock()
	return call.LookUp(func(e *E) {
		if r.Recording.MarkUsed(e).Reused {
			r.reused.Store(true)
		}
	})
}

// send returns an error only if there is no outcome to record: the run is ending, or has reached its limit.
func (r *Recorder[E, Reply]) send(ctx context.Context, call Call[E, Reply]) error {
	var sendErr error
	err := r.Options.Limiter.do(ctx, call.MaxCost(ctx), func() (float64, error) {
		traced, trace := remote.WithTrace(ctx)
		sendErr = call.Send(traced)
		return call.Cost(ctx, trace.TimeOuts), sendErr
	})
	if err == nil && ctx.Err() != nil {
		return sendErr
	}
	return err
}

// record writes under the lock, so that the file has the entries in the order of the index. It waits for the disk outside it.
func (r *Recorder[E, Reply]) record(call Call[E, Reply], secrets int) error {
	r.Recording.index.Lock()
	entry, callErr := call.Add(secrets)
	writeErr := r.Recording.write(entry)
	r.Recording.index.Unlock()
	return cmp.Or(r.Recording.sync(writeErr), callErr)
}
