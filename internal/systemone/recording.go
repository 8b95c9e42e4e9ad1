package systemone

import (
	"cmp"
	"slices"
	"time"

	"github.com/jevbench/jevbench/internal/recorder"
	"github.com/jevbench/jevbench/jev"
)

// A Recording indexes the answers of a file. Each is found by its model, state and question, so any
// threshold, budget or batching replays from one recording. For each model only one version counts.
type Recording struct {
	*recorder.Recording[entry]

	answers  map[stateKey]map[string]recordedAnswer
	versions map[string]string // by the hash of a model
	// otherVersions has, by the hash of a state, a version whose answers were left out.
	otherVersions map[string]string
}

type stateKey struct{ model, state string }

type recordedAnswer struct {
	*answer
	entry *entry
}

// ReadRecording reads a recording for replay. If several services have answered in it, the one
// that was asked last comes first, and the others fill its gaps if they have the same version.
func ReadRecording(path string) (*Recording, error) {
	file, err := format.Read(path)
	if err != nil {
		return nil, err
	}
	return newRecording(file, latestOrigins(file.Earlier)), nil
}

// latestOrigins returns the origins of entries, the one that was asked last first.
func latestOrigins(entries []*entry) (origins []origin) {
	for _, e := range slices.Backward(entries) {
		if !slices.Contains(origins, e.Origin) {
			origins = append(origins, e.Origin)
		}
	}
	return origins
}

// newRecording indexes the answers of some origins. Where two have answered a question, the first one's answer stands.
func newRecording(file *recorder.Recording[entry], origins []origin) *Recording {
	r := &Recording{file, map[stateKey]map[string]recordedAnswer{}, map[string]string{}, map[string]string{}}
	for _, origin := range origins {
		for _, e := range file.Earlier {
			if e.Origin == origin && !e.Resumed {
				r.add(e)
			}
		}
	}
	return r
}

// isOfAnotherVersion reports whether an entry has answers, and a different version of its model answered first.
func (r *Recording) isOfAnotherVersion(e *entry) bool {
	return e.Failure == "" && cmp.Or(r.versions[e.Model], e.Version) != e.Version
}

// add indexes an entry, unless it is of another version.
func (r *Recording) add(e *entry) {
	if r.isOfAnotherVersion(e) {
		r.otherVersions[e.State] = e.Version
		return
	}
	r.versions[e.Model] = cmp.Or(r.versions[e.Model], e.Version)
	state := stateKey{e.Model, e.State}
	if r.answers[state] == nil {
		r.answers[state] = make(map[string]recordedAnswer, len(e.Answers))
	}
	answers := r.answers[state]
	for i := range e.Answers {
		key := e.Answers[i].Question
		// The first answer stands. A failure stands until its own origin, or this run, asks again.
		first := answers[key].entry
		if first == nil || first.Failure != "" && (first.Origin == e.Origin || !e.earlier) {
			answers[key] = recordedAnswer{&e.Answers[i], e}
		}
	}
}

// lookUp returns the recorded answers to a request, whose blank entry is wanted, and passes their entries to use.
// missing has the indexes of the questions with no answer. failure is set if one of those failed when it was asked.
func (r *Recording) lookUp(request *jev.Request, wanted *entry, use func(*entry)) (_ *jev.Reply, missing []int, failure jev.Failure) {
	reply := &jev.Reply{Model: r.versions[wanted.Model], Choices: map[string]jev.Choice{}}
	reply.Answers = make(map[string]float64, len(wanted.Answers))
	answers := r.answers[stateKey{wanted.Model, wanted.State}]
	for i, q := range request.Questions {
		found, known := answers[wanted.Answers[i].Question]
		switch {
		case !known:
			missing = append(missing, i)
			continue
		case found.entry.Failure != "":
			missing = append(missing, i)
			failure = cmp.Or(failure, found.entry.Failure)
			continue
		case found.Choice != nil:
			reply.Choices[q.Key] = *found.Choice
		default:
			reply.Answers[q.Key] = *found.Noul
		}
		use(found.entry)
		reply.Reused = reply.Reused || found.entry.reused
		if latency := time.Duration((found.entry.WaitedMs + found.entry.LatencyMs) * float64(time.Millisecond)); latency >= reply.Latency {
			reply.Latency = latency
			reply.Usage = found.entry.Usage
		}
	}
	return reply, missing, failure
}
