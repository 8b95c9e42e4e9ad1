package jev

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/jevbench/jevbench/internal/remote"
)

// A Recording holds the answers of a file. Each is found by its model, state
// and question, so any threshold, budget or batching replays from one recording.
// For each model only the version that answered first counts. It is safe for concurrent use.
type Recording struct {
	path string

	mu        sync.Mutex
	answers   map[answerKey]located
	versions  map[string]string // by the hash of a model
	routes    map[string]bool
	states    map[string]bool
	questions map[string]bool
	// otherVersions names a version whose answers about a state were left out.
	otherVersions map[string]string
	used          map[*Entry]bool
}

type answerKey struct{ model, state, question string }

type located struct {
	*Answer
	entry *Entry
}

func newRecording(path string) *Recording {
	return &Recording{
		path: path, answers: map[answerKey]located{}, versions: map[string]string{}, routes: map[string]bool{},
		states: map[string]bool{}, questions: map[string]bool{}, otherVersions: map[string]string{}, used: map[*Entry]bool{},
	}
}

// ReadRecording reads a recording for replay.
func ReadRecording(path string) (*Recording, error) {
	r := newRecording(path)
	return r, recordingFormat.Read(path, r.load)
}

func (r *Recording) load(e *Entry) error {
	err := e.check()
	if err == nil {
		r.add(e)
	}
	return err
}

// add files an entry, and returns the version that its model is held to. The first answer to a question stands.
func (r *Recording) add(e *Entry) (version string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	version = cmp.Or(r.versions[e.Model], e.Version)
	r.versions[e.Model] = version
	if e.Failure == "" {
		if r.routes[e.Route] = true; e.Version != version {
			r.otherVersions[e.State] = e.Version
			return version
		}
	}
	r.states[e.State] = true
	for i := range e.Answers {
		key := answerKey{e.Model, e.State, e.Answers[i].Question}
		if earlier, known := r.answers[key]; !known || earlier.entry.Failure != "" {
			r.answers[key], r.questions[key.question] = located{&e.Answers[i], e}, true
		}
	}
	return version
}

// lookUp returns the reply to a request whose entry is wanted, or else the
// indexes of its questions that have no answer. failure is set if one of those failed when asked.
func (r *Recording) lookUp(request *Request, wanted *Entry) (reply *Reply, missing []int, failure Failure) {
	r.mu.Lock()
	defer r.mu.Unlock()
	reply = &Reply{Model: r.versions[wanted.Model], Answers: make(map[string]float64, len(wanted.Answers)), Choices: map[string]Choice{}}
	for i, q := range request.Questions {
		found, known := r.answers[answerKey{wanted.Model, wanted.State, wanted.Answers[i].Question}]
		switch {
		case !known:
			missing = append(missing, i)
			continue
		case found.entry.Failure != "":
			missing, failure = append(missing, i), cmp.Or(failure, found.entry.Failure)
			continue
		case found.Choice != nil:
			reply.Choices[q.Key] = *found.Choice
		default:
			reply.Answers[q.Key] = *found.Noul
		}
		r.used[found.entry] = true
		if latency := time.Duration(found.entry.LatencyMs * float64(time.Millisecond)); latency >= reply.Latency {
			reply.Latency, reply.Usage = latency, found.entry.Usage
		}
	}
	return reply, missing, failure
}

// ErrNotRecorded is the cause of the error for a question that was never asked.
var ErrNotRecorded = errors.New("no answer to a question")

// Replay returns the asker that gives the recorded answers, and failures. It
// asks nothing, and a question that was never asked ends the run. model, if set,
// replaces the one that a request names; a recording of one model needs none.
func (r *Recording) Replay(model string) Asker {
	only := ""
	for hash := range r.versions {
		if len(r.versions) == 1 && model == "" {
			only = hash
		}
	}
	return AskerFunc(func(_ context.Context, request *Request) (*Reply, error) {
		wanted := blankEntry(request, cmp.Or(model, request.Model))
		if request.Model == DefaultModel {
			wanted.Model = cmp.Or(only, wanted.Model)
		}
		switch reply, missing, failure := r.lookUp(request, wanted); {
		case failure != "":
			return nil, &Error{failure, "as recorded"}
		case len(missing) > 0:
			return nil, remote.Fatalf("%s has %w: %s", r.path, ErrNotRecorded, r.likelyCause(wanted, missing[0]))
		default:
			return reply, nil
		}
	})
}

func (r *Recording) likelyCause(wanted *Entry, question int) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, hasModel := r.versions[wanted.Model]
	hasState, hasQuestion := r.states[wanted.State], r.questions[wanted.Answers[question].Question]
	const finish = "; `--asker live --record` with this file asks only what is missing"
	switch {
	case len(r.versions) == 0:
		return "the recording is empty"
	case !hasModel:
		return fmt.Sprintf("the model changed; give --model as it was when %s answered", strings.Join(slices.Sorted(maps.Values(r.versions)), " or "))
	case r.otherVersions[wanted.State] != "":
		return fmt.Sprintf("the model changed from %s to %s while recording, and versions are never pooled", r.versions[wanted.Model], r.otherVersions[wanted.State])
	case hasState:
		return "the state is the same, so the questions' wording changed, fewer calls are pinned, or the recording was stopped early" + finish
	case hasQuestion:
		return "the question is known but the state changed: its wording, goal, limits or cut, or the recording was stopped early" + finish
	}
	return "both state and question are new: the wording or the corpus changed, or the recording was stopped early" + finish
}

// Used returns the entries that have given an answer.
func (r *Recording) Used() []*Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Keys(r.used))
}
