package systemone

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/privacy"
	"github.com/jevbench/jevbench/internal/recorder"
	"github.com/jevbench/jevbench/jev"
)

var format = recorder.Format[entry]{Name: "jevbench_recording", Mode: 0o666, Load: (*entry).load}

// An entry is one request of a recording. It holds hashes and numbers, and no text of the request.
type entry struct {
	// Model and State are hashes. The state's is taken before masking.
	Model  string `json:"model,omitzero"`
	State  string `json:"state,omitzero"`
	Route  string `json:"route"`
	Origin origin `json:",embed"`
	// Version is the model that answered, with a hash for a name that may be private. It is empty if the request failed.
	Version string      `json:"version,omitzero"`
	Failure jev.Failure `json:"failure,omitzero"`
	Answers []answer    `json:"answers,omitzero"`

	Usage     jev.Usage `json:"usage,omitzero"`
	LatencyMs float64   `json:"latency_ms,omitzero"`
	// WaitedMs is the latency of the earlier parts of a request that was split.
	WaitedMs float64 `json:"waited_ms,omitzero"`
	Sent     sent    `json:"sent,omitzero"`

	// Resumed marks an entry that is no request. It says that a run went back to this origin after another had answered.
	Resumed bool `json:"resumed,omitzero"`

	// earlier is set if it was in the file before this run. reused is also set if the server took it from a recording of its own.
	earlier, reused bool
}

// An origin says which service answered. It is zero if that is unknown.
type origin struct {
	// Service is the name of a known route, or else a hash of the URL.
	Service string `json:"service,omitzero"`
	// Instance tells apart the processes of `jevbench serve` that have listened at one URL.
	Instance string `json:"instance,omitzero"`
}

// sent describes a request as it went out.
type sent struct {
	// Heuristic, Bytes and O200k are the size of its state and questions.
	Heuristic int `json:"heuristic"`
	Bytes     int `json:"bytes"`
	O200k     int `json:"o200k"`
	// Secrets counts the distinct secrets that were masked in it.
	Secrets int `json:"secrets"`
}

// An answer is one question of an entry. In a request that failed, it has no value.
type answer struct {
	// Question is a hash, taken before masking and without the question's key.
	Question string `json:"question"`
	// About is "call" or "result" for the plugin's two questions.
	About  string      `json:"about,omitzero"`
	Noul   *float64    `json:"noul,omitzero"`
	Choice *jev.Choice `json:"choice,omitzero"`
}

// blankEntry returns the entry of a request that has no answers yet.
func blankEntry(request *jev.Request, model string) *entry {
	e := &entry{Model: digest.Of(model), State: digest.Of(request.State), Answers: make([]answer, len(request.Questions))}
	var text []byte
	for i := range request.Questions {
		q := &request.Questions[i]
		text = jevjson.AppendQuestion(text[:0], q)
		e.Answers[i].Question = digest.Of(string(text))
		if about, _, _ := strings.Cut(q.Key, "_"); about == "call" || about == "result" {
			e.Answers[i].About = about
		}
	}
	return e
}

// load checks an entry that has been read, and brings one of the first release up to date.
func (e *entry) load() error {
	switch {
	case e.Resumed:
	case e.Model == "" || e.State == "" || len(e.Answers) == 0:
		return errors.New(`an entry needs "model", "state" and "answers"`)
	case e.Failure != "" && !e.Failure.IsKnown():
		return errors.New("the failure is of no known kind")
	case e.Failure == "" && (e.Version == "" || slices.ContainsFunc(e.Answers, answer.isInvalid)):
		return errors.New(`an entry needs a "version", and for each question an answer from 0 to 1`)
	}
	if e.Origin.Service == "" && isKnownRoute(e.Route) {
		e.Origin = origin{Service: e.Route}
	}
	e.Version = publicVersion(e.Route, e.Version)
	e.earlier = true
	e.reused = true
	return nil
}

func (a answer) isInvalid() bool {
	if a.Choice == nil {
		return !jevjson.IsProbability(a.Noul)
	}
	isOutOfRange := func(p float64) bool { return !jevjson.IsProbability(&p) }
	return len(a.Choice.Probabilities) == 0 || slices.ContainsFunc(a.Choice.Probabilities, isOutOfRange)
}

// standIn is recorded as the version of a model that only goes by one of Jev's aliases.
const standIn = "stand-in model"

var aliases = []string{"jev", jev.DefaultModel, "jev-preview"}

// publicVersion hides a name of the user's own, which a server may give back as its version.
func publicVersion(route, version string) string {
	// Jev answers with its version. A server that gives back the alias which it was sent, as Ollama does, may run any model.
	if !isKnownRoute(route) && slices.Contains(aliases, version) {
		return standIn
	}
	public := privacy.Text(version)
	if jev.IsJev(version) && !jev.IsJev(public) {
		return version // Jev's answers must still be known as Jev's.
	}
	return public
}

// Use describes the entry for a run's provenance.
func (e entry) Use() recorder.Use {
	text := []byte(e.State)
	for _, a := range e.Answers {
		text = fmt.Append(text, a.Question, optional.Value(a.Noul), optional.Value(a.Choice))
	}
	return recorder.Use{
		Version: e.Version, Hash: digest.Short(string(text)), Secrets: e.Sent.Secrets, Reused: e.reused, Route: e.Route,
		Usage: [4]int{e.Sent.Heuristic, e.Sent.Bytes, e.Sent.O200k, optional.Value(e.Usage.InputTokens)},
	}
}
