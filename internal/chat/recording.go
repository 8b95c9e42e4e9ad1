package chat

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"sync"

	"github.com/jevbench/jevbench/internal/remote"
)

// Replies quote transcripts, so only their owner may read the file.
var format = remote.JournalFormat[entry]{Name: "jevbench_private_recording", Version: 1, Mode: 0o600}

// An entry is one reply, or one failure, filed under hashes of its model and of its prompt before masking.
type entry struct {
	Model   string `json:"model"`
	Prompt  string `json:"prompt"`
	Secrets int    `json:"secrets"`
	Reply   *Reply `json:"reply,omitzero"`
}

// A Recording holds what models said. It is safe for concurrent use.
type Recording struct {
	Path    string
	journal *remote.Journal[entry]

	mu       sync.Mutex
	byPrompt map[string][]*entry
	versions map[string]string
	used     map[*entry]bool
	inFlight sync.Map // a prompt's hash → *sync.Mutex
}

// Open reads the recording at path. If it is writable, it need not exist.
func Open(path string, writable, dryRun bool) (r *Recording, err error) {
	r = &Recording{Path: path, byPrompt: map[string][]*entry{}, versions: map[string]string{}, used: map[*entry]bool{}}
	load := func(e *entry) error { r.add(e); return nil }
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

// add files an entry unless another version of its model answered first, and returns the version that counts.
func (r *Recording) add(e *entry) (version string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if e.Reply != nil {
		if version = cmp.Or(r.versions[e.Model], e.Reply.Version); version != e.Reply.Version {
			return version
		}
		r.versions[e.Model] = version
	}
	r.byPrompt[e.Prompt] = append(r.byPrompt[e.Prompt], e)
	return version
}

// find returns the first reply to a prompt or else its failure, or nil. An empty model matches any one model.
func (r *Recording) find(model, prompt string) (*entry, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	var found *entry
	for _, e := range r.byPrompt[prompt] {
		switch {
		case model != "" && e.Model != model:
		case found != nil && found.Model != e.Model:
			return nil, remote.Fatalf("%s has replies from several models; name one beside replay=", r.Path)
		case found == nil || found.Reply == nil:
			found = e
		}
	}
	if found != nil && found.Reply != nil {
		r.used[found] = true
	}
	return found, nil
}

// A Use describes a reply that was given, without quoting it.
type Use struct {
	Version, Hash string
	Secrets       int
}

// Used returns one for each reply that has been given.
func (r *Recording) Used() (uses []Use) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for e := range r.used {
		uses = append(uses, Use{e.Reply.Version, remote.Hash(e.Prompt + e.Reply.Text), e.Secrets})
	}
	return uses
}

// A Replayer gives recorded replies, and asks nothing.
type Replayer struct {
	Recording *Recording
	// Name may be empty if the recording has one model's replies to each prompt.
	Name string
}

// Complete ends the run if the prompt was never recorded.
func (p Replayer) Complete(_ context.Context, prompt Prompt) (*Reply, error) {
	model := ""
	if p.Name != "" {
		model = remote.Hash(p.Name)
	}
	switch e, err := p.Recording.find(model, remote.Hash(prompt.Text)); {
	case err != nil:
		return nil, err
	case e == nil:
		return nil, remote.Fatalf("%s has no reply to a prompt: the model, the corpus, the cases or a strategy changed", p.Recording.Path)
	case e.Reply == nil:
		return nil, errors.New("the model failed, as recorded")
	default:
		return e.Reply, nil
	}
}
