package systemone

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/jev"
)

// The wire form of a reply. Pointers tell a missing probability from 0, which would mean "delete".
type (
	replyJSON struct {
		Model   string                    `json:"model"`
		Answers map[string]jsontext.Value `json:"answers"`
		Usage   jev.Usage                 `json:"usage"`
		// Result holds the reply where a gateway has wrapped it.
		Result *replyJSON `json:"result,omitzero"`
	}
	answerJSON struct {
		Type          string              `json:"type"`
		Noul          *float64            `json:"noul,omitzero"`
		Choice        string              `json:"choice,omitzero"`
		Confidence    *float64            `json:"confidence,omitzero"`
		Probabilities map[string]*float64 `json:"probabilities,omitzero"`
	}
)

func isProbability(p *float64) bool { return p != nil && 0 <= *p && *p <= 1 }

// parseReply accepts a reply only if it has a sound answer to every question.
func parseReply(body []byte, questions []jev.Question) (*jev.Reply, error) {
	wire := &replyJSON{}
	if err := json.Unmarshal(body, wire); err != nil {
		return nil, &jev.Error{Failure: jev.BadReply, Detail: textfile.Describe(err).Error()}
	}
	for wire.Answers == nil && wire.Result != nil {
		wire = wire.Result
	}
	reply := &jev.Reply{Model: wire.Model, Answers: map[string]float64{}, Choices: map[string]jev.Choice{}, Usage: wire.Usage}
	for i, q := range questions {
		var answer answerJSON
		sound := json.Unmarshal(wire.Answers[q.Key], &answer) == nil
		if q.Options != nil {
			reply.Choices[q.Key], sound = answer.choice(q.Options)
		} else if sound = sound && answer.Type == "noul" && isProbability(answer.Noul); sound {
			reply.Answers[q.Key] = *answer.Noul
		}
		if !sound {
			return nil, &jev.Error{Failure: jev.BadReply, Detail: fmt.Sprintf("the answer to question %d is missing, of another type, or not from 0 to 1", i+1)}
		}
	}
	return reply, nil
}

func (a *answerJSON) choice(options []string) (c jev.Choice, sound bool) {
	if a.Type != "choice" || !isProbability(a.Confidence) || len(a.Probabilities) != len(options) {
		return c, false
	}
	sum := 0.0
	for _, option := range options {
		p := a.Probabilities[option]
		if !isProbability(p) {
			return c, false
		}
		c.Probabilities, sum = append(c.Probabilities, *p), sum+*p
	}
	c.Confidence = *a.Confidence
	// Each probability is rounded to a hundredth.
	return c, math.Abs(sum-1) <= 0.01*float64(len(options))
}

// ReplyBody returns the reply to some questions as it goes over the wire.
func ReplyBody(r *jev.Reply, questions []jev.Question) ([]byte, error) {
	wire := replyJSON{Model: r.Model, Answers: map[string]jsontext.Value{}, Usage: r.Usage}
	for _, q := range questions {
		answer := answerJSON{Type: "noul"}
		if p, answered := r.Answers[q.Key]; answered {
			answer.Noul = &p
		} else if c := r.Choices[q.Key]; len(c.Probabilities) > 0 && len(c.Probabilities) == len(q.Options) {
			answer = answerJSON{Type: "choice", Confidence: &c.Confidence, Probabilities: map[string]*float64{}}
			answer.Choice = q.Options[slices.Index(c.Probabilities, slices.Max(c.Probabilities))]
			for i, option := range q.Options {
				answer.Probabilities[option] = &c.Probabilities[i]
			}
		} else {
			continue
		}
		var err error
		if wire.Answers[q.Key], err = json.Marshal(&answer, json.Deterministic(true)); err != nil {
			return nil, err
		}
	}
	return json.Marshal(&wire, json.Deterministic(true))
}
