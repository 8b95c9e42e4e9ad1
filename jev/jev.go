// Package jev asks Jev, a model that answers questions about a state with
// probabilities: live through a [Client], or again from a [Recording].
package jev

import (
	"context"
	"iter"
	"regexp"
	"time"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/price"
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

	// Session is not sent. It is the same for requests about one conversation.
	Session string
	// Tokens is not sent. It is the plugin's estimate for the state and questions.
	Tokens int
	// Uncut is not sent. It yields the whole texts that the state was made from, in
	// which to look for secrets. If it is nil, the request is searched as it is.
	Uncut iter.Seq[string]
}

// A Question asks for the probability that its instructions hold or, if it has Options, for that of each.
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
	// Latency, if set, is how long the request is taken to have lasted, in place of the time that Ask took.
	Latency time.Duration
	// Reused is set if any answer comes from a recording, and was not asked for now.
	Reused bool
}

// A Choice has a probability for each option of its question, in order.
type Choice struct {
	Probabilities []float64 `json:"probabilities"`
	Confidence    float64   `json:"confidence"`
}

// Usage is what the service counted. What it did not say is nil.
type Usage struct {
	InputTokens  *int `json:"input_tokens"`
	OutputTokens *int `json:"output_tokens"`
	// Cost is in dollars. Only some gateways give it.
	Cost *float64 `json:"cost,omitzero"`
}

// Price returns what so many input tokens cost, in dollars, by the built-in table.
func Price(inputTokens int) float64 { return price.BuiltIn().Jev().Cost(inputTokens, 0) }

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

var jevName = regexp.MustCompile(`(^|/)jev(-(\d|latest|preview)|$)`)

// IsJev reports whether a model's name is one of Jev's. Other models are served through the same API.
func IsJev(model string) bool { return jevName.MatchString(model) }

// Body returns the request as it goes over the wire.
func (r *Request) Body() string {
	return jstext.Object(
		jstext.Member{Key: "model", Value: jstext.Quote(r.Model)},
		jstext.Member{Key: "state", Value: r.State},
		jstext.Member{Key: "questions", Value: QuestionsJSON(r.Questions)},
	)
}

// QuestionsJSON returns the "questions" object of a request.
func QuestionsJSON(questions []Question) string {
	object := append(make([]byte, 0, 512), '{')
	for i := range questions {
		if i > 0 {
			object = append(object, ',')
		}
		object = questions[i].AppendJSON(append(jstext.AppendQuote(object, questions[i].Key), ':'))
	}
	return string(append(object, '}'))
}

func (q *Question) AppendJSON(dst []byte) []byte {
	if q.Raw != "" {
		return append(dst, q.Raw...)
	}
	return append(jstext.AppendQuote(append(dst, `{"type":"noul","instructions":`...), q.Instructions), '}')
}
