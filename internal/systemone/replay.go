package systemone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/jev"
)

// ErrNotRecorded is the cause of the error for a question that was never asked.
var ErrNotRecorded = errors.New("no answer to a question")

// Replay returns the asker that gives the recorded answers, and failures. It
// asks nothing, and a question that was never asked ends the run. model, if set,
// replaces the one that a request names; a recording of one model needs none.
func (r *Recording) Replay(model string) jev.Asker {
	only := ""
	for hash := range r.versions {
		if len(r.versions) == 1 && model == "" {
			only = hash
		}
	}
	return jev.AskerFunc(func(_ context.Context, request *jev.Request) (*jev.Reply, error) {
		wanted := blankEntry(request, cmp.Or(model, request.Model))
		if request.Model == jev.DefaultModel {
			wanted.Model = cmp.Or(only, wanted.Model)
		}
		switch reply, missing, failure := r.lookUp(request, wanted); {
		case failure != "":
			return nil, &jev.Error{Failure: failure, Detail: "as recorded"}
		case len(missing) > 0:
			return nil, fatal.Errorf("%s has %w: %s", r.path, ErrNotRecorded, r.likelyCause(wanted, missing[0]))
		default:
			return reply, nil
		}
	})
}

func (r *Recording) likelyCause(wanted *Entry, question int) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, hasModel := r.versions[wanted.Model]
	hasState, hasQuestion, key := false, false, keyOf(&wanted.Answers[question])
	for of, answers := range r.answers {
		_, asked := answers[key]
		hasState, hasQuestion = hasState || of.state == wanted.State, hasQuestion || asked
	}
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
