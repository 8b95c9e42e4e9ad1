package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/child"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// The ways in which a program fails, other than by saying so. Test for them with [errors.Is].
var (
	ErrCrashed   = &failure{"crashed", "the program ended without a reply"}
	ErrTimedOut  = &failure{"timed_out", "the program did not reply in time"}
	ErrBadOutput = &failure{"bad_output", "the program's reply is not valid"}
)

type failure struct {
	outcome strategy.Outcome
	text    string
}

func (f *failure) Error() string             { return f.text }
func (f *failure) Outcome() strategy.Outcome { return f.outcome }

// A Program is any other program as a strategy. One process serves every past:
// it reads {"messages": [...]} as a line, and prints a line with "messages",
// "summary" or "error". After a crash, a hang or garbage it is started afresh.
//
// A line too many would put every later reply against the wrong past, and may show only
// afterwards. It is a fatal error, so results can be trusted only once [Program.Finish] has succeeded.
//
// It finds an endpoint of its own in TYPESAFE_BASE_URL, with a key that is good for nothing else.
type Program struct {
	Words   []string
	Timeout time.Duration
	// Hidden are secrets to keep out of its environment.
	Hidden []string
	// AskerName is what the endpoint calls a stub. Real is set if a service or its recording lies behind.
	AskerName string
	Real      bool

	mu       sync.Mutex
	endpoint *privateEndpoint
	process  *process
	// hangs counts time-outs until the first reply, after which it is -1.
	hangs int
	// outOfStep is the fatal error, once the program has printed a line too many.
	outOfStep error
}

// maxHangs is how often a program that has never replied is waited for.
const maxHangs = 3

// Asking returns the strategy that runs the program with asker behind its endpoint.
func (p *Program) Asking(asker jev.Asker) strategy.Strategy {
	return strategy.Func(func(ctx context.Context, past *strategy.Past) (*strategy.Result, error) {
		request, err := json.Marshal(struct {
			Messages []transcript.Message `json:"messages"`
		}{past.Messages}, transcript.JSONOptions)
		if err != nil {
			return nil, err
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		if err := p.prepare(ctx); err != nil {
			return nil, err
		}
		visit := p.endpoint.admit(ctx, past, asker)
		start := time.Now()
		messages, err := p.exchange(ctx, request, past)
		took := time.Since(start)
		waited, latency, askErr := visit.end()
		// What a program makes of a failed request says nothing about pruning by Jev's answers.
		if err = cmp.Or(p.outOfStep, askErr, err); err != nil {
			return nil, err
		}
		return &strategy.Result{Messages: restore(past, messages), Timing: &strategy.Timing{Local: max(took-waited, 1), Asker: latency}}, nil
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
		return fmt.Errorf("%w %d times, and was not tried again; it must print one line for each that it reads, and flush it", ErrTimedOut, maxHangs)
	case p.endpoint == nil:
		if p.endpoint, err = openEndpoint(p.AskerName, p.Real); err != nil {
			return remote.Fatal(err)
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
		return nil, remote.Fatal(err)
	}
	return p.process.exchange(ctx, request)
}

// exchange sends one request and reads its reply.
func (p *Program) exchange(ctx context.Context, request []byte, past *strategy.Past) ([]transcript.Message, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, p.Timeout, fmt.Errorf("%w (%s)", ErrTimedOut, p.Timeout))
	defer cancel()
	// What a program says of itself may quote the past.
	quote := func(text string) string {
		const longest = 300
		text = (&redact.Finder{Known: p.Hidden}).For(redact.Texts(past.Messages)).Mask(text, nil)
		return jstext.Last(strings.Join(strings.Fields(text), " "), longest)
	}
	var reply struct {
		Messages []transcript.Message `json:"messages"`
		Summary  jstext.String        `json:"summary"`
		Error    jstext.String        `json:"error"`
		// ReplyTo is optional. It counts the lines that the process has read.
		ReplyTo *int `json:"reply_to"`
	}
	line, err := p.send(ctx, request)
	if p.process == nil {
		return nil, err
	}
	if err == nil {
		if err = json.Unmarshal(line, &reply, transcript.JSONOptions); err != nil {
			err = fmt.Errorf("%w: %s; logs belong on stderr", ErrBadOutput, quote(textfile.Describe(err).Error()))
		}
	}
	switch {
	case errors.Is(err, errExtraLine):
		err = p.extraLine()
	case errors.Is(err, ErrTimedOut) && p.hangs >= 0:
		p.hangs++
	case err != nil:
	case reply.ReplyTo != nil && *reply.ReplyTo != p.process.replies+1:
		err = fmt.Errorf(`%w: "reply_to" is %d, but this is past %d of the process`, ErrBadOutput, *reply.ReplyTo, p.process.replies+1)
	case reply.Error != "":
		p.hangs = -1
		p.process.replies++
		return nil, errors.New("the program says: " + quote(string(reply.Error)))
	case (reply.Messages == nil) == jstext.IsBlank(string(reply.Summary)):
		err = fmt.Errorf(`%w: it needs one of "messages", "summary" and "error"`, ErrBadOutput)
	case reply.Messages == nil:
		reply.Messages = strategy.Summary(string(reply.Summary))
	}
	if err == nil {
		p.hangs = -1
		p.process.replies++
		return reply.Messages, nil
	}
	stderr := p.process.Stderr
	if p.stop(); errors.Is(err, ErrCrashed) {
		err = fmt.Errorf("%w: %s", err, cmp.Or(quote(stderr.Take()), "it printed nothing"))
	}
	return nil, err
}

// restore gives messages that went through JSON what that form does not carry.
func restore(past *strategy.Past, messages []transcript.Message) []transcript.Message {
	for j, i := range past.Compare(messages).Source {
		if m := &messages[j]; i >= 0 {
			m.Origin, m.Continues, m.Line = past.Messages[i].Origin, past.Messages[i].Continues, past.Messages[i].Line
		} else {
			m.Continues = m.Role == transcript.Assistant
		}
	}
	return messages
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
		return fmt.Errorf("%w: it printed a line before it had read a past; logs belong on stderr", ErrBadOutput)
	}
	p.outOfStep = remote.Fatalf("%s printed a line that answers no past, so its replies cannot be matched to their pasts and none is scored; "+
		"it must print exactly one line for each that it reads, and logs belong on stderr", p.Words[0])
	return p.outOfStep
}

// Finish ends the program, and returns an error if it has printed more lines than it was sent.
// It is started afresh if it is used again.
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

// Close ends the program and all that it has started. It reports an extra line as [Program.Finish] does, but waits only a second for one.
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
