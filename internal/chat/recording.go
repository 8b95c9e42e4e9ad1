package chat

import (
	"cmp"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/recorder"
)

// Replies quote transcripts, so only their owner may read the file.
var format = recorder.Format[entry]{Name: "jevbench_private_recording", Mode: 0o600, Load: func(e *entry) error {
	e.earlier = true
	return nil
}}

// An entry is one reply, or one failure. Service, Model and Prompt are hashes. The prompt's is taken before masking.
type entry struct {
	// Service is empty in an entry of the first release.
	Service string `json:"service,omitzero"`
	Model   string `json:"model"`
	Prompt  string `json:"prompt"`
	Secrets int    `json:"secrets"`
	Reply   *Reply `json:"reply,omitzero"`
	// TooLong is set if there is no reply because the prompt did not fit in the model's context.
	TooLong bool `json:"too_long,omitzero"`

	// earlier is set if it was in the file before this run.
	earlier bool
}

// Use describes an entry that has a reply, for a run's provenance.
func (e entry) Use() recorder.Use {
	return recorder.Use{Version: e.Reply.Version, Hash: digest.Of(e.Prompt + e.Reply.Text), Secrets: e.Secrets, Reused: e.earlier}
}

// answer returns the entry's reply to its prompt.
func (e *entry) answer(prompt Prompt) (*Reply, error) {
	switch {
	case e.TooLong:
		return nil, tooLong(errors.New("the model failed, as recorded: the prompt did not fit in its context"))
	case e.Reply == nil:
		return nil, errors.New("the model failed, as recorded")
	case e.Service != "":
		return e.Reply, nil
	// The first release recorded replies unchecked, so they are checked now. The size of a masked prompt is unknown.
	case e.Secrets > 0:
		return accept(prompt, 0, e.Reply)
	}
	return accept(prompt, estimator.O200k(prompt.Text), e.Reply)
}

// A source is one model at one service.
type source struct{ service, model string }

// A Recording indexes what models said.
type Recording struct {
	*recorder.Recording[entry]
	// runID is drawn afresh each time that the recording is opened.
	runID string

	byPrompt map[string][]*entry
	// versions has the version that answered first for each source, and newest the one that answered last for each model.
	versions map[source]string
	newest   map[string]string
}

// Read reads a recording for replay.
func Read(path string) (*Recording, error) { return newRecording(format.Read(path)) }

// Open opens a recording for a live run. The file need not exist.
func Open(path string, options *recorder.Options) (*Recording, error) {
	return newRecording(format.Open(path, options))
}

func newRecording(file *recorder.Recording[entry], err error) (*Recording, error) {
	if err != nil {
		return nil, err
	}
	r := &Recording{file, digest.Of(rand.Text()), map[string][]*entry{}, map[source]string{}, map[string]string{}}
	for _, e := range file.Earlier {
		r.add(e)
	}
	return r, nil
}

// add indexes an entry, unless another version answered first for its source. It returns the version that counts.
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

// reusable returns the entry that can stand for wanted, or nil. It is from the same service unless fromAny is set.
func (r *Recording) reusable(wanted *entry, fromAny bool) *entry {
	entries := r.byPrompt[wanted.Prompt]
	for _, e := range entries {
		if e.Service == wanted.Service && e.Model == wanted.Model && e.Reply != nil {
			return e
		}
	}
	for _, e := range slices.Backward(entries) {
		if fromAny && e.Model == wanted.Model && e.Reply != nil && r.isOfNewestVersion(e) {
			return e
		}
	}
	return nil
}

// replayed returns the entry that a replay gives, or nil: the first reply of the service that was asked last, or else its failure.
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
