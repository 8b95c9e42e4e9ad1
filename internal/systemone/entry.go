package systemone

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/privacy"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/jev"
)

var recordingFormat = remote.JournalFormat[Entry]{Name: "jevbench_recording", Version: 1, Mode: 0o666}

// An Entry is one request of a recording. It holds hashes and numbers, and no text of the request.
type Entry struct {
	// Model and State are hashes. The state's is taken before masking.
	Model string `json:"model,omitzero"`
	State string `json:"state,omitzero"`
	Route string `json:"route"`
	Origin
	// Version is the model that answered, with a hash for a name that may be private. It is empty if the request failed.
	Version string      `json:"version,omitzero"`
	Failure jev.Failure `json:"failure,omitzero"`
	Answers []Answer    `json:"answers,omitzero"`

	Usage     jev.Usage `json:"usage,omitzero"`
	LatencyMs float64   `json:"latency_ms,omitzero"`
	Sent      Sent      `json:"sent,omitzero"`

	// Resumed marks an entry that is no request. It says that a run went back to this origin after another had answered.
	Resumed bool `json:"resumed,omitzero"`
}

// An Origin says which service answered.
type Origin struct {
	// Service is the name of a known route, or else a hash of the URL. The first release did not record it.
	Service string `json:"service,omitzero"`
	// Instance tells apart the processes of `jevbench serve` that have listened at one URL.
	Instance string `json:"instance,omitzero"`
}

// origin has no Service if the entry does not say who answered.
func (e *Entry) origin() Origin {
	if e.Service == "" && isKnownRoute(e.Route) {
		return Origin{Service: e.Route}
	}
	return e.Origin
}

// Sent describes a request as it went out.
type Sent struct {
	// Heuristic, Bytes and O200k are the size of its state and questions.
	Heuristic int `json:"heuristic"`
	Bytes     int `json:"bytes"`
	O200k     int `json:"o200k"`
	// Secrets counts the distinct secrets that were masked in it.
	Secrets int `json:"secrets"`
}

// An Answer is one question of an entry. In a request that failed, it has no value.
type Answer struct {
	// Question is a hash, taken before masking and without the question's key.
	Question string `json:"question"`
	// About is "call" or "result" for the plugin's two questions.
	About  string      `json:"about,omitzero"`
	Noul   *float64    `json:"noul,omitzero"`
	Choice *jev.Choice `json:"choice,omitzero"`
}

// publicVersion hides a name of the user's own, which a server may give back as its version.
func publicVersion(version string) string {
	public := privacy.Text(version)
	if jev.IsJev(version) && !jev.IsJev(public) {
		return version // Jev's answers must still be known as Jev's.
	}
	return public
}

func (e *Entry) check() error {
	unsound := func(a Answer) bool {
		if a.Choice != nil {
			return len(a.Choice.Probabilities) == 0 || slices.ContainsFunc(a.Choice.Probabilities, func(p float64) bool { return !jevjson.IsProbability(&p) })
		}
		return !jevjson.IsProbability(a.Noul)
	}
	switch {
	case e.Resumed:
	case e.Model == "" || e.State == "" || len(e.Answers) == 0:
		return errors.New(`an entry needs "model", "state" and "answers"`)
	case e.Failure != "" && !e.Failure.IsKnown():
		return errors.New("the failure is of no known kind")
	case e.Failure == "" && (e.Version == "" || slices.ContainsFunc(e.Answers, unsound)):
		return errors.New(`an entry needs a "version", and for each question an answer from 0 to 1`)
	}
	return nil
}

// A Receipt is an [Entry] without its answers.
type Receipt struct {
	// Hash covers the state, the questions and the answers.
	Hash           string
	Version, Route string
	Usage          jev.Usage
	Sent           Sent
	// Reused is set if the answers were not asked for in this run.
	Reused bool

	origin  Origin
	failure jev.Failure
	latency time.Duration
	// loaded is set if it was in the file before this run.
	loaded, used bool
}

func (e *Entry) receipt() Receipt {
	text := []byte(e.State)
	for _, a := range e.Answers {
		text = fmt.Append(text, a.Question, *cmp.Or(a.Noul, new(float64)), *cmp.Or(a.Choice, &jev.Choice{}))
	}
	return Receipt{
		Hash: digest.Short(string(text)), Version: e.Version, Route: e.Route, Usage: e.Usage, Sent: e.Sent,
		origin: e.origin(), failure: e.Failure, latency: time.Duration(e.LatencyMs * float64(time.Millisecond)),
	}
}

// givesWayTo reports whether a request failed, and a later one tried it again.
func (r *Receipt) givesWayTo(later *Receipt) bool {
	return r.failure != "" && (r.origin == later.origin || !later.loaded)
}

// blankEntry returns the entry of a request that has no answers yet.
func blankEntry(request *jev.Request, model string) *Entry {
	e := &Entry{Model: digest.Of(model), State: digest.Of(request.State), Answers: make([]Answer, len(request.Questions))}
	var text []byte
	for i := range request.Questions {
		q := &request.Questions[i]
		text = jevjson.AppendQuestion(text[:0], q)
		e.Answers[i].Question = digest.Of(string(text))
		if about, _, _ := strings.Cut(q.Key, "_"); slices.Index(subjects, about) > 0 {
			e.Answers[i].About = about
		}
	}
	return e
}
