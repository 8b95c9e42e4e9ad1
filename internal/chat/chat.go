// Package chat has a language model complete a prompt, through an
// OpenAI-compatible endpoint or a command, and records what it said.
package chat

import (
	"context"
	"iter"

	"github.com/jevbench/jevbench/jev"
)

// A Prompt is a text to complete.
type Prompt struct {
	Text string
	// Uncut yields the whole texts that it was made from, in which to look for secrets.
	Uncut iter.Seq[string]
	// Check returns an error if a reply is of no use. That reply counts as a failure, and is not kept.
	Check func(reply string) error
}

// A Reply is what a model said.
type Reply struct {
	Text string `json:"text"`
	// Version is the model that answered, by its own account.
	Version   string `json:"version"`
	LatencyMs int64  `json:"latency_ms"`
	// The counts of tokens are 0 if the model gave none.
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	// Cost is in dollars, or nil if the service reported none.
	Cost *float64 `json:"cost,omitzero"`
}

// A Model completes prompts. It is safe for concurrent use.
type Model interface {
	Complete(ctx context.Context, prompt Prompt) (*Reply, error)
}

// A Service sends a text to a model exactly as it is. A [Recorder] adds masking, limits and a recording.
type Service interface {
	// Name identifies the model, and Address says where a prompt goes.
	Name() string
	Address() string
	// Payload is exactly what Send would send.
	Payload(text string) string
	// Send returns both a reply and an error if the reply was paid for, but is incomplete.
	Send(ctx context.Context, text string) (*Reply, error)
}

// A tooLongError says that a prompt did not fit in the model's context.
type tooLongError struct{ cause error }

func tooLong(cause error) error { return tooLongError{cause} }

func (e tooLongError) Error() string { return e.cause.Error() }

// Unwrap gives its case the same outcome as a request that is too large for Jev.
func (e tooLongError) Unwrap() []error {
	return []error{e.cause, &jev.Error{Failure: jev.TooManyTokens}}
}
