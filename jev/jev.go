// Package jev defines what is asked of Jev, a model that answers questions about a state with probabilities.
// Write an [Asker] to answer in its place.
package jev

import (
	"context"
	"regexp"
	"time"

	"github.com/jevbench/jevbench/transcript"
)

// An Asker answers requests. It must be safe for concurrent use, and must not change a request.
type Asker interface {
	Ask(ctx context.Context, request *Request) (*Reply, error)
}

// AskerFunc makes an Asker of a function.
type AskerFunc func(ctx context.Context, request *Request) (*Reply, error)

// Ask calls f.
func (f AskerFunc) Ask(ctx context.Context, request *Request) (*Reply, error) { return f(ctx, request) }

// DefaultModel is the alias of the newest Jev.
const DefaultModel = "jev-latest"

// A Request is one state and the questions to judge against it.
type Request struct {
	Model string
	// State is JSON text.
	State     string
	Questions []Question

	// The remaining fields are not sent to Jev.

	// Session is the same for requests about one conversation.
	Session string
	// Tokens is the plugin's estimate for the state and questions.
	Tokens int
	// Uncut has the whole messages that the state was made from, in
	// which to look for secrets. If it is nil, the request is searched as it is.
	Uncut []transcript.Message
}

// A Question asks for the probability that its Instructions are true. If it has Options, it asks for the probability of each.
type Question struct {
	Key          string
	Instructions string
	Options      []string
	// Raw, if set, is the question's JSON, which is sent in place of Instructions.
	Raw string
	// About is not sent. It lets a stub answer without parsing prose.
	About Subject
}

// A Subject is the tool call that a question is about. Tool is empty if that is unknown.
type Subject struct {
	CallID, Tool string
	// ResultChars is the length of the call's result in UTF-16 units.
	ResultChars int
	Failed      bool
	// WholeResult is set for "keep the whole result?" and clear for "keep the call?".
	WholeResult bool
}

// A Reply holds the answers to one request.
type Reply struct {
	// Model is the version that answered. A stub leaves it empty.
	Model string
	// Answers maps the key of each yes/no question to the probability of yes.
	Answers map[string]float64
	// Choices maps the key of each other question to its answer.
	Choices map[string]Choice
	Usage   Usage
	// Latency, if set, is reported in place of the time that Ask took. A replay gives the recorded latency here.
	Latency time.Duration
	// Reused is set if any answer comes from a recording, and was not asked for now.
	Reused bool
}

// A Choice has a probability for each option of its question, in order.
type Choice struct {
	Probabilities []float64 `json:"probabilities"`
	Confidence    float64   `json:"confidence"`
}

// Usage is what the service counted. A field is nil if the service left it out.
type Usage struct {
	InputTokens  *int `json:"input_tokens"`
	OutputTokens *int `json:"output_tokens"`
	// Cost is in dollars. Only some gateways give it.
	Cost *float64 `json:"cost,omitzero"`
}

// Evidence says where answers came from, and so what they can show about Jev.
type Evidence string

const (
	// Stubbed answers follow a fixed rule or pure chance.
	Stubbed Evidence = "stub"
	// Simulated answers are drawn from Jev's published distribution of scores.
	Simulated Evidence = "simulated"
	// Foreseen answers come from an oracle that has seen the future.
	Foreseen Evidence = "oracle"
	// Replayed answers come from a recording, and Live ones from a service.
	// Reused marks a live run that took some or all of its answers from an earlier run.
	// Only these can be evidence about Jev, and only if [IsJev] holds of their model.
	Replayed Evidence = "replayed"
	Live     Evidence = "live"
	Reused   Evidence = "reused"
)

var jevName = regexp.MustCompile(`^(~?typesafe(-ai)?/)?jev(-(latest|preview|\d+(\.\d+)*(-\d{8})?))?$`)

// IsJev reports whether a model's name is one of Jev's. Other models are served through the same API,
// some with names such as jev-7b or acme/jev.
func IsJev(model string) bool { return jevName.MatchString(model) }
