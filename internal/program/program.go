// Package program runs an outside program as a strategy, and gives it a loopback server at which to ask Jev.
package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/jevbench/jevbench/internal/apiform"
	"github.com/jevbench/jevbench/internal/child"
	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// The ways in which a program fails, other than by replying with an error.
var (
	errCrashed   = &failure{"crashed", "the program ended without a reply"}
	errTimedOut  = &failure{"timed_out", "the program did not reply in time"}
	errBadOutput = &failure{"bad_output", "the program's reply is not valid"}
)

type failure struct {
	outcome strategy.Outcome
	text    string
}

func (f *failure) Error() string             { return f.text }
func (f *failure) Outcome() strategy.Outcome { return f.outcome }

// A Program is a strategy that runs in another process. One process serves every past. For each, it reads
// {"messages": [...]} on one line, and prints one line that has "messages", "summary" or "error".
// It is restarted after a crash, a time-out or an invalid reply.
//
// If it prints an extra line, every later reply would be matched with the wrong past. That is a fatal error,
// and it may show only at the end, so results can be trusted only once [Program.Finish] has succeeded.
//
// The program can ask Jev at TYPESAFE_BASE_URL, with a key that works nowhere else.
type Program struct {
	Settings

	mu       sync.Mutex
	endpoint *endpoint
	process  *process
	// hangs counts the time-outs before the program's first reply.
	hangs      int
	hasReplied bool
	// outOfStep is the fatal error, once the program has printed a line too many.
	outOfStep error
}

// Settings say how to run a program.
type Settings struct {
	Words   []string
	Timeout time.Duration
	// Hidden are secrets to keep out of its environment.
	Hidden []string
	// AskerName is what the endpoint calls a stub. Real is set if a service or its recording lies behind.
	AskerName string
	Real      bool
	// Form is that of the messages, in and out. If it is nil, they are as a plugin has them.
	Form apiform.Form
}

// maxHangs is how often a program that has never replied is waited for.
const maxHangs = 3

// Asking returns the strategy that runs the program with asker behind its endpoint.
func (p *Program) Asking(asker jev.Asker) strategy.Strategy {
	return strategy.Func(func(ctx context.Context, past *strategy.Past) (*strategy.Result, error) {
		request, err := p.request(past)
		if err != nil {
			return nil, err
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		if err := p.prepare(ctx); err != nil {
			return nil, err
		}
		current := &compaction{ctx: ctx, past: past, asker: asker}
		p.endpoint.current.Store(current)
		defer p.endpoint.current.Store(nil)
		start := time.Now()
		messages, err := p.exchange(ctx, request, past)
		timing, askErr := current.timing(time.Since(start))
		// If a request failed, the program's output is not the result of Jev's answers, so it is not scored.
		if err = cmp.Or(p.outOfStep, askErr, err); err != nil {
			return nil, err
		}
		return &strategy.Result{Messages: messages, Timing: timing}, nil
	})
}

// prepare opens the endpoint, unless the program is not to be tried again.
func (p *Program) prepare(ctx context.Context) (err error) {
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case p.outOfStep != nil:
		return p.outOfStep
	case p.hangs >= maxHangs:
		return fmt.Errorf("%w %d times, and was not tried again; it must print one line for each that it reads, and flush it",
			errTimedOut, maxHangs)
	case p.endpoint == nil:
		if p.endpoint, err = openEndpoint(p.AskerName, p.Real); err != nil {
			return fatal.Wrap(err)
		}
	}
	return nil
}

// send returns the line that answers a request. It starts the program if that is not running, or has ended since its last reply.
func (p *Program) send(ctx context.Context, request []byte) (line []byte, err error) {
	if p.process != nil {
		line, err = p.process.exchange(ctx, request)
		if !errors.Is(err, errEnded) {
			return line, err
		}
	}
	p.process, err = startProcess(child.New(p.Words, p.Hidden, p.endpoint.variables...))
	if err != nil {
		return nil, fatal.Wrap(err)
	}
	return p.process.exchange(ctx, request)
}

// exchange sends one request, and returns the messages that the program keeps.
func (p *Program) exchange(ctx context.Context, request []byte, past *strategy.Past) ([]transcript.Message, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, p.Timeout, fmt.Errorf("%w (%s)", errTimedOut, p.Timeout))
	defer cancel()
	line, err := p.send(ctx, request)
	if err != nil {
		return nil, p.abandon(err, past)
	}
	r, err := p.parse(line, past)
	if err != nil {
		return nil, p.abandon(err, past)
	}
	p.hasReplied = true
	p.process.replies++
	if r.Error != "" {
		return nil, errors.New("the program says: " + p.quote(string(r.Error), past))
	}
	kept := restore(past, r.kept)
	if jstext.IsBlank(string(r.Summary)) {
		return kept, nil
	}
	return append(strategy.Summary(string(r.Summary)), kept...), nil
}

// abandon stops a process that gave no valid reply, and returns the error to report.
func (p *Program) abandon(err error, past *strategy.Past) error {
	if p.process == nil {
		return err
	}
	defer p.stop()
	switch {
	case errors.Is(err, errExtraLine):
		return p.extraLine()
	case errors.Is(err, errCrashed):
		return fmt.Errorf("%w: %s", err, cmp.Or(p.quote(p.process.Stderr.Take(), past), "it printed nothing"))
	case errors.Is(err, errTimedOut) && !p.hasReplied:
		p.hangs++
	}
	return err
}

// quote returns the end of a program's own words, on one line. They may repeat the past, so its secrets are masked.
func (p *Program) quote(text string, past *strategy.Past) string {
	const longest = 300
	finder := &redact.Finder{Known: p.Hidden}
	text = finder.For(redact.Texts(past.Messages)).Mask(text, nil)
	return jstext.Last(strings.Join(strings.Fields(text), " "), longest)
}

// HasAsked reports whether the program has put any request to an asker.
func (p *Program) HasAsked() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.endpoint != nil && p.endpoint.asked.Load()
}

func (p *Program) stop() {
	if p.process != nil {
		p.process.stop()
		p.process = nil
	}
}

// extraLine returns the error for a line that answers no request. It is fatal if the
// process has given replies, since there is no telling which of them were for another past.
func (p *Program) extraLine() error {
	if p.process.replies == 0 {
		return fmt.Errorf("%w: it printed a line before it had read a past; logs belong on stderr", errBadOutput)
	}
	p.outOfStep = fatal.Errorf("%s printed a line that answers no past, so its replies cannot be matched to their pasts "+
		"and none is scored; it must print exactly one line for each that it reads, and logs belong on stderr", p.Words[0])
	return p.outOfStep
}

// Finish ends the program, and returns an error if it has printed more lines than it was sent.
// The program is restarted if it is used again.
func (p *Program) Finish(ctx context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.process == nil {
		return p.outOfStep
	}
	// A program that is one reply behind is still at work, and might drop that work if its input ended now.
	work := 2 * p.process.slowest
	select {
	case <-time.After(min(work, time.Second)):
	case <-ctx.Done():
	}
	const leastWait = 5 * time.Second
	return cmp.Or(p.finish(ctx, min(leastWait+work, p.Timeout)), context.Cause(ctx))
}

// finish waits no longer than limit for a running program to exit.
func (p *Program) finish(ctx context.Context, limit time.Duration) error {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer p.stop()
	if p.process.finish(ctx) != nil {
		return p.extraLine()
	}
	return nil
}

// Close ends the program and all that it has started.
// Like [Program.Finish] it reports an extra line, but it waits only a second for one.
func (p *Program) Close() (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.process != nil {
		err = p.finish(context.Background(), time.Second)
	}
	if p.endpoint == nil {
		return err
	}
	return errors.Join(err, p.endpoint.close())
}
