package prune

import (
	"errors"
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/transcript"
)

// The ways in which the engine fails. Test for them with [errors.Is].
var (
	ErrTooLarge      = errors.New("too large")
	ErrNoRoom        = errors.New("no room")
	ErrInvalidAnswer = errors.New("invalid answer")
)

// A failure is one of those errors in the words of the wording in use.
type failure struct {
	kind    error
	message string
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.kind }

// A Call is a paired tool call with the name by which Jev knows it.
type Call struct {
	transcript.Call
	// Name is t1, t2 and so on. Chars is the length of the result.
	Name  string
	Chars int
	// Asked is false if the call is pinned, is Small, or is in the drawer already.
	Asked, Small bool
	// Stripped is set if fitting left Jev only one line of the call, or took away the text before it.
	Stripped bool

	line string // its one-line form, once fitting has come to that
}

func (c *Call) status() string {
	if c.Result.Status == transcript.Failed {
		return "error"
	}
	return "ok"
}

// A Plan is everything about a past that is settled before Jev answers.
type Plan struct {
	Messages []transcript.Message
	Calls    []Call
	// Requests are none if no call is asked about. They share State, which is JSON.
	Requests    []*jev.Request
	State       string
	StateTokens int
	Stage       Stage
	// PreviewBytes is how much of the results the questions show.
	PreviewBytes int

	pairing *pairing.Pairing
	options engine.AskOptions
	chars   int
}

// Prepare pairs the calls of messages, fits the state and batches the questions.
func Prepare(messages []transcript.Message, opts engine.AskOptions) (*Plan, error) {
	plan := &Plan{Messages: messages, pairing: pairing.Pair(messages), options: opts, chars: transcript.Chars(messages)}
	paired := plan.pairing.CallsPinning(opts.PreserveRecentMessages)
	plan.Calls = make([]Call, len(paired))
	for i, call := range paired {
		plan.Calls[i] = newCall(&opts, call, i+1)
	}
	if !slices.ContainsFunc(plan.Calls, func(call Call) bool { return call.Asked }) {
		return plan, nil
	}
	state := newState(messages, plan.Calls, opts)
	stage, fits := state.fit(opts.MaxStateTokens)
	plan.StateTokens = state.tokens
	plan.Stage = stage
	if !fits {
		return nil, plan.sizeFailure(ErrTooLarge, "errors.tooLarge", opts.MaxStateTokens)
	}
	plan.State = state.JSON()
	state.markStripped(plan.Calls)
	if !plan.batch(opts.MaxRequestTokens) {
		return nil, plan.sizeFailure(ErrNoRoom, "errors.noRoom", opts.MaxRequestTokens)
	}
	return plan, nil
}

// Variant returns the plugin that the plan was made for.
func (p *Plan) Variant() engine.Variant { return p.options.Variant }

func (p *Plan) sizeFailure(kind error, wording string, limit float64) error {
	return &failure{kind, p.options.Wording.Fill(wording, "tokens", strconv.Itoa(p.StateTokens), "limit", jstext.Number(limit))}
}

// batch fills requests in order, and reports whether every call found room.
func (p *Plan) batch(limit float64) bool {
	const envelopeTokens = 20
	budget := limit - float64(p.StateTokens) - envelopeTokens
	session := Session(p.Messages, p.Calls[0].Call)
	model := p.options.Wording.Fill("model")
	uncut := p.uncut()
	var request *jev.Request
	for i := range p.Calls {
		if !p.Calls[i].Asked {
			continue
		}
		questions := p.questions(&p.Calls[i])
		cost := estimator.Heuristic(jevjson.Questions(questions))
		if float64(cost) > budget {
			return false
		}
		if request == nil || float64(request.Tokens-p.StateTokens+cost) > budget {
			request = &jev.Request{Model: model, State: p.State, Session: session, Tokens: p.StateTokens, Uncut: uncut}
			p.Requests = append(p.Requests, request)
		}
		request.Questions = append(request.Questions, questions...)
		request.Tokens += cost
	}
	return true
}

// uncut returns the whole texts that the requests were made from.
func (p *Plan) uncut() []transcript.Message {
	if p.options.Goal == "" {
		return p.Messages
	}
	return append([]transcript.Message{{Role: transcript.User, Text: p.options.Goal}}, p.Messages...)
}
