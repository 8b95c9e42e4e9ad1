package chat

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"slices"
	"sync"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/remote"
)

// Replies quote transcripts, so only their owner may read the file.
var format = remote.JournalFormat[entry]{Name: "jevbench_private_recording", Version: 1, Mode: 0o600}

// An entry is one reply, or one failure, filed under hashes of its service, its model and its prompt before masking.
type entry struct {
	// Service is empty in an entry of the first release.
	Service string `json:"service,omitzero"`
	Model   string `json:"model"`
	Prompt  string `json:"prompt"`
	Secrets int    `json:"secrets"`
	Reply   *Reply `json:"reply,omitzero"`

	// earlier is set if it was in the file before this run.
	earlier bool
}

// answer returns the entry's reply to its prompt.
func (e *entry) answer(prompt Prompt) (*Reply, error) {
	switch {
	case e.Reply == nil:
		return nil, errors.New("the model failed, as recorded")
	case e.Service != "":
		return e.Reply, nil
	// The first release recorded replies as they came, so they are judged now. Masking changed a prompt's size.
	case e.Secrets > 0:
		return accept(prompt, 0, e.Reply)
	}
	return accept(prompt, estimator.O200k(prompt.Text), e.Reply)
}

// A source is one model at one service.
type source struct{ service, model string }

// A Recording holds what models said. It is safe for concurrent use.
type Recording struct {
	Path    string
	journal *remote.Journal[entry]
	// runID is drawn afresh each time that the recording is opened.
	runID string

	mu       sync.Mutex
	byPrompt map[string][]*entry
	// versions has the version that answered first for each source, and newest the one that answered last for each model.
	versions map[source]string
	newest   map[string]string
	used     map[*entry]bool
	inFlight sync.Map // the hashes of an entry → *sync.Mutex
}

// Open reads the recording at path. If it is writable, it need not exist.
func Open(path string, writable, dryRun bool) (r *Recording, err error) {
	r = &Recording{
		Path: path, runID: digest.Of(rand.Text()),
		byPrompt: map[string][]*entry{}, versions: map[source]string{}, newest: map[string]string{}, used: map[*entry]bool{},
	}
	load := func(e *entry) error {
		e.earlier = true
		r.add(e)
		return nil
	}
	if writable && !dryRun {
		r.journal, err = format.Open(path, load)
	} else if err = format.Read(path, load); writable && errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return r, err
}

// Close releases the file.
func (r *Recording) Close() error {
	if r.journal == nil {
		return nil
	}
	return r.journal.Close()
}

// add files an entry unless another version answered first for its source, and returns the version that counts.
// The caller holds the lock.
func (r *Recording) add(e *entry) (version string) {
	if e.Reply != nil {
		from := source{e.Service, e.Model}
		version = cmp.Or(r.versions[from], e.Reply.Version)
		if version != e.Reply.Version {
			return version
		}
		r.versions[from] = version
		r.newest[e.Model] = version
	}
	r.byPrompt[e.Prompt] = append(r.byPrompt[e.Prompt], e)
	return version
}

// record appends what a service has just said. Its error is fatal. If fromAny
// is set, the run takes every service for the same one, so they must all have one version.
func (r *Recording) record(e *entry, fromAny bool) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if fromAny && !r.isOfNewestVersion(e) {
		// The reply is kept under the service that it was taken for, where it hides no other from a replay.
		for from, version := range r.versions {
			if from.model == e.Model && version == r.newest[e.Model] {
				e.Service = from.service
			}
		}
	}
	if err := r.journal.Append(e); err != nil {
		return err
	}
	version := r.add(e)
	if e.Reply == nil {
		return nil
	}
	if version != e.Reply.Version {
		return fatal.Errorf("%s has replies from %s, but %s has now answered, and versions are never pooled; name a new file with --record",
			r.Path, version, e.Reply.Version)
	}
	r.used[e] = true
	return nil
}

// reusable returns the entry that can stand for wanted, or nil. It is from the same service unless fromAny is set.
func (r *Recording) reusable(wanted *entry, fromAny bool) *entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	entries := r.byPrompt[wanted.Prompt]
	for _, e := range entries {
		if e.Service == wanted.Service && e.Model == wanted.Model && e.Reply != nil {
			return e
		}
	}
	if !fromAny {
		return nil
	}
	for _, e := range slices.Backward(entries) {
		if e.Model == wanted.Model && e.Reply != nil && r.isOfNewestVersion(e) {
			return e
		}
	}
	return nil
}

// reuse notes that a live run gave a recorded reply. If another service has
// answered since, the entry is appended again, so that a replay gives what this run gave.
func (r *Recording) reuse(e *entry) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.used[e] = true
	if r.journal == nil || r.replayed(e.Model, e.Prompt) == e {
		return nil
	}
	r.add(e)
	return r.journal.Append(e)
}

// replayed returns the entry that a replay gives, or nil: the first reply of the service that
// was asked last, or else its failure. The caller holds the lock.
func (r *Recording) replayed(model, prompt string) *entry {
	var found *entry
	for _, e := range r.byPrompt[prompt] {
		if e.Model != model || !r.isOfNewestVersion(e) {
			continue
		}
		if found == nil || found.Reply == nil || found.Service != e.Service {
			found = e
		}
	}
	return found
}

// isOfNewestVersion keeps the replies of two versions of a model from being pooled. A failure has no version, and passes.
func (r *Recording) isOfNewestVersion(e *entry) bool {
	return e.Reply == nil || e.Reply.Version == r.newest[e.Model]
}

// A Use describes a reply that was given, without quoting it.
type Use struct {
	Version, Hash string
	Secrets       int
	// Reused is set if a live run took the reply from an earlier run.
	Reused bool
}

// Used returns one for each reply that has been given.
func (r *Recording) Used() (uses []Use) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for e := range r.used {
		uses = append(uses, Use{e.Reply.Version, digest.Of(e.Prompt + e.Reply.Text), e.Secrets, e.earlier && r.journal != nil})
	}
	return uses
}
