package systemone

import (
	"cmp"
	"hash/fnv"
	"slices"
	"sync"

	"github.com/jevbench/jevbench/jev"
)

// A Recording holds the answers of a file. Each is found by its model, state
// and question, so any threshold, budget or batching replays from one recording.
// For each model only one version counts. It is safe for concurrent use.
type Recording struct {
	path string

	mu       sync.Mutex
	answers  map[stateKey]map[questionKey]heldAnswer
	receipts []Receipt
	choices  []*jev.Choice
	versions map[string]string // by the hash of a model
	// otherVersions names a version whose answers about a state were left out.
	otherVersions map[string]string
}

type stateKey struct{ model, state string }

// A questionKey is a shorter hash, which need only tell apart the questions about one state.
type questionKey uint64

func keyOf(a *Answer) questionKey {
	hash := fnv.New64a()
	hash.Write([]byte(a.Question))
	return questionKey(hash.Sum64())
}

// A heldAnswer has no pointer for the collector to follow, since a recording may have millions.
type heldAnswer struct {
	noul float64
	// receipt and choice are indexes into the recording's. choice is -1 for a yes/no question.
	receipt, choice int32
	// about is an index into subjects.
	about uint8
}

// subjects are what a question can be about. The first stands for any that is not among the rest.
var subjects = []string{"other", "call", "result"}

func newRecording(path string) *Recording {
	return &Recording{
		path: path, answers: map[stateKey]map[questionKey]heldAnswer{}, versions: map[string]string{}, otherVersions: map[string]string{},
	}
}

// add files an entry, and returns the version that its model is held to. The first answer to a question stands.
func (r *Recording) add(e *Entry, receipt Receipt) (version string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	version = cmp.Or(r.versions[e.Model], e.Version)
	r.versions[e.Model] = version
	if e.Failure == "" {
		if e.Version != version {
			r.otherVersions[e.State] = e.Version
			return version
		}
	}
	state := stateKey{e.Model, e.State}
	if r.answers[state] == nil {
		r.answers[state] = make(map[questionKey]heldAnswer, len(e.Answers))
	}
	r.receipts = append(r.receipts, receipt)
	answers := r.answers[state]
	for i := range e.Answers {
		key := keyOf(&e.Answers[i])
		if earlier, known := answers[key]; !known || r.receipts[earlier.receipt].givesWayTo(&receipt) {
			answers[key] = r.hold(&e.Answers[i])
		}
	}
	return version
}

// isOfAnotherVersion reports whether an entry has answers, and its model is held to a different version.
func (r *Recording) isOfAnotherVersion(e *Entry) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return e.Failure == "" && cmp.Or(r.versions[e.Model], e.Version) != e.Version
}

// hold takes an answer of the newest receipt.
func (r *Recording) hold(a *Answer) heldAnswer {
	held := heldAnswer{receipt: int32(len(r.receipts) - 1), choice: -1, about: uint8(max(0, slices.Index(subjects, a.About)))}
	if a.Choice != nil {
		held.choice, r.choices = int32(len(r.choices)), append(r.choices, a.Choice)
	} else if a.Noul != nil {
		held.noul = *a.Noul
	}
	return held
}

// lookUp returns the reply to a request whose entry is wanted, or else the
// indexes of its questions that have no answer. failure is set if one of those failed when asked.
func (r *Recording) lookUp(request *jev.Request, wanted *Entry) (reply *jev.Reply, missing []int, failure jev.Failure) {
	r.mu.Lock()
	defer r.mu.Unlock()
	reply = &jev.Reply{Model: r.versions[wanted.Model], Answers: make(map[string]float64, len(wanted.Answers)), Choices: map[string]jev.Choice{}}
	answers := r.answers[stateKey{wanted.Model, wanted.State}]
	for i, q := range request.Questions {
		found, known := answers[keyOf(&wanted.Answers[i])]
		if !known {
			missing = append(missing, i)
			continue
		}
		receipt := &r.receipts[found.receipt]
		switch {
		case receipt.failure != "":
			missing, failure = append(missing, i), cmp.Or(failure, receipt.failure)
			continue
		case found.choice >= 0:
			reply.Choices[q.Key] = *r.choices[found.choice]
		default:
			reply.Answers[q.Key] = found.noul
		}
		receipt.used = true
		reply.Reused = reply.Reused || receipt.Reused
		if receipt.latency >= reply.Latency {
			reply.Latency, reply.Usage = receipt.latency, receipt.Usage
		}
	}
	return reply, missing, failure
}

// Used returns the receipts of the requests that have given an answer.
func (r *Recording) Used() []Receipt {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.receipts), func(receipt Receipt) bool { return !receipt.used })
}
