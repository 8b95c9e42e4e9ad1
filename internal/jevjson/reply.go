package jevjson

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/optional"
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

// IsProbability reports whether p is given, and from 0 to 1.
func IsProbability(p *float64) bool { return p != nil && 0 <= *p && *p <= 1 }

// ParseReply reads the body of a reply. It is an error unless every question has a valid answer.
func ParseReply(body []byte, questions []jev.Question) (*jev.Reply, error) {
	wire := &replyJSON{}
	if err := json.Unmarshal(body, wire); err != nil {
		return nil, textfile.Describe(err)
	}
	for wire.Answers == nil && wire.Result != nil {
		wire = wire.Result
	}
	reply := &jev.Reply{Model: wire.Model, Answers: map[string]float64{}, Choices: map[string]jev.Choice{}, Usage: wire.Usage}
	for i, q := range questions {
		if !addAnswer(reply, &q, wire.Answers[q.Key]) {
			return nil, fmt.Errorf("the answer to question %d is missing, of another type, or not from 0 to 1", i+1)
		}
	}
	return reply, nil
}

// addAnswer adds the answer to q to a reply, and reports whether it is valid.
func addAnswer(reply *jev.Reply, q *jev.Question, text jsontext.Value) bool {
	var a answerJSON
	if json.Unmarshal(text, &a) != nil {
		return false
	}
	if q.Options == nil {
		reply.Answers[q.Key] = optional.Value(a.Noul)
		return a.Type == "noul" && IsProbability(a.Noul)
	}
	if a.Type != "choice" || !IsProbability(a.Confidence) || len(a.Probabilities) != len(q.Options) {
		return false
	}
	choice := jev.Choice{Confidence: *a.Confidence}
	sum := 0.0
	for _, option := range q.Options {
		p := a.Probabilities[option]
		if !IsProbability(p) {
			return false
		}
		choice.Probabilities = append(choice.Probabilities, *p)
		sum += *p
	}
	reply.Choices[q.Key] = choice
	// Each probability is rounded to a hundredth.
	return math.Abs(sum-1) <= 0.01*float64(len(q.Options))
}

// Reply returns the body of a reply. It leaves out any question that has no answer.
func Reply(r *jev.Reply, questions []jev.Question) ([]byte, error) {
	wire := replyJSON{Model: r.Model, Answers: map[string]jsontext.Value{}, Usage: r.Usage}
	for _, q := range questions {
		answer := answerTo(&q, r)
		if answer == nil {
			continue
		}
		text, err := json.Marshal(answer, json.Deterministic(true))
		if err != nil {
			return nil, err
		}
		wire.Answers[q.Key] = text
	}
	return json.Marshal(&wire, json.Deterministic(true))
}

func answerTo(q *jev.Question, r *jev.Reply) *answerJSON {
	if p, answered := r.Answers[q.Key]; answered {
		return &answerJSON{Type: "noul", Noul: &p}
	}
	c := r.Choices[q.Key]
	if len(c.Probabilities) == 0 || len(c.Probabilities) != len(q.Options) {
		return nil
	}
	likeliest := slices.Index(c.Probabilities, slices.Max(c.Probabilities))
	answer := &answerJSON{Type: "choice", Choice: q.Options[likeliest], Confidence: &c.Confidence, Probabilities: map[string]*float64{}}
	for i, option := range q.Options {
		answer.Probabilities[option] = &c.Probabilities[i]
	}
	return answer
}
