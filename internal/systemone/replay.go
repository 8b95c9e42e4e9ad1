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

// Replay returns the asker that gives the recorded answers and failures. It asks nothing, and a question that was
// never asked ends the run. model, if set, replaces the one that a request names. A recording of one model needs none.
func (r *Recording) Replay(model string) jev.Asker {
	models := slices.Collect(maps.Keys(r.versions))
	return jev.AskerFunc(func(_ context.Context, request *jev.Request) (*jev.Reply, error) {
		wanted := blankEntry(request, cmp.Or(model, request.Model))
		if model == "" && request.Model == jev.DefaultModel && len(models) == 1 {
			wanted.Model = models[0]
		}
		reply, missing, failure := r.lookUp(request, wanted, func(e *entry) { r.MarkUsed(e) })
		switch {
		case failure != "":
			return nil, &jev.Error{Failure: failure, Detail: "as recorded"}
		case len(missing) > 0:
			return nil, fatal.Errorf("%s has %w: %s", r.Path, ErrNotRecorded, r.likelyCause(wanted, missing[0]))
		}
		return reply, nil
	})
}

func (r *Recording) likelyCause(wanted *entry, question int) string {
	_, hasModel := r.versions[wanted.Model]
	key := wanted.Answers[question].Question
	var hasState, hasQuestion bool
	for of, answers := range r.answers {
		hasState = hasState || of.state == wanted.State
		hasQuestion = hasQuestion || answers[key].entry != nil
	}
	const finish = "; `--asker live --record` with this file asks only what is missing"
	switch {
	case len(r.versions) == 0:
		return "the recording is empty"
	case !hasModel:
		versions := strings.Join(slices.Sorted(maps.Values(r.versions)), " or ")
		return "the model changed; give --model as it was when " + versions + " answered"
	case r.otherVersions[wanted.State] != "":
		return fmt.Sprintf("the model changed from %s to %s while recording, and versions are never pooled",
			r.versions[wanted.Model], r.otherVersions[wanted.State])
	case hasState:
		return "the state is the same, so the questions' wording changed, fewer calls are pinned, or the recording was stopped early" + finish
	case hasQuestion:
		return "the question is known but the state changed: its wording, goal, limits or cut, or the recording was stopped early" + finish
	}
	return "both state and question are new: the wording or the corpus changed, or the recording was stopped early" + finish
}
