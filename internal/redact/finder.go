package redact

import (
	"context"
	"hash/maphash"
	"iter"
	"slices"
	"sync"

	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/transcript"
)

// A Finder finds secrets, and does not scan a recent text twice. The zero value is ready for use. It is safe for concurrent use.
type Finder struct {
	// Known are secrets that need no finding, such as the program's own keys.
	Known []string

	mu sync.Mutex
	// scans has the scan of each recent text, by the text's hash. It is emptied when it is full.
	scans map[uint64]func() []Secret
}

// maxScans is far more texts than the transcripts in hand have, and few enough that memory does not grow with a corpus.
const maxScans = 1 << 17

var seed = maphash.MakeSeed()

// Finds reports whether text holds a secret.
func (f *Finder) Finds(text string) bool { return len(f.find(text)) > 0 }

func (f *Finder) find(text string) []Secret {
	hash := maphash.String(seed, text)
	f.mu.Lock()
	secrets := f.scans[hash]
	if secrets == nil {
		if f.scans == nil || len(f.scans) == maxScans {
			f.scans = map[uint64]func() []Secret{}
		}
		secrets = sync.OnceValue(func() []Secret { return scan(text) })
		f.scans[hash] = secrets
	}
	f.mu.Unlock()
	return secrets()
}

// For returns the redactor for excerpts of texts. Pass whole texts: an excerpt may lack the name that gives a secret away.
func (f *Finder) For(texts iter.Seq[string]) *Redactor {
	all := slices.Collect(texts)
	found := make([][]Secret, len(all))
	parallel.Each(len(all), func(i int) { found[i] = f.find(all[i]) })
	r := &Redactor{values: map[string]bool{}, parts: map[string]int{}}
	for i, secrets := range found {
		for _, secret := range secrets {
			r.add(secret, i)
		}
	}
	for _, value := range f.Known {
		r.add(Secret{Value: value, Kind: key}, -1)
	}
	return r
}

type transcriptKey struct{}

// WithTranscript returns a context in which [Finder.ForRequest] knows all the secrets of t. A request needs them because
// a compaction can remove the text that gives a secret away, while the secret stays on in a summary or a command.
// t is searched once, and only if something is to be sent.
func (f *Finder) WithTranscript(ctx context.Context, t *transcript.Transcript) context.Context {
	return context.WithValue(ctx, transcriptKey{}, sync.OnceValue(func() []Occurrence { return f.For(AllTexts(t)).Secrets }))
}

// ForRequest is [Finder.For], together with the secrets of the transcript that ctx works on, if any.
func (f *Finder) ForRequest(ctx context.Context, texts iter.Seq[string]) *Redactor {
	r := f.For(texts)
	if secrets, ok := ctx.Value(transcriptKey{}).(func() []Occurrence); ok {
		for _, occurrence := range secrets() {
			r.add(occurrence.Secret, -1)
		}
	}
	return r
}
