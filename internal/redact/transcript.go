package redact

import (
	"context"
	"iter"
	"sync"

	"github.com/jevbench/jevbench/transcript"
)

// What gives a secret away may have left the past that is sent, through a compaction or a clearing,
// while the secret itself stays on in a summary or a command. So the whole transcript is searched too.

// AllTexts yields every text of a transcript as [Texts] does, those that the host's edits brought in included.
func AllTexts(t *transcript.Transcript) iter.Seq[string] {
	var all []transcript.Message
	for _, stretch := range t.Stretches {
		all = append(all, stretch.Messages...)
		for _, clearing := range stretch.Clearings {
			for _, replacement := range clearing.Replacements {
				all = append(all, replacement.With...)
			}
		}
	}
	return Texts(all)
}

type transcriptKey struct{}

// WithTranscript returns a context for the work on t, in which [Finder.ForRequest] knows all of t's secrets.
// They are sought once, and only if something is to be sent.
func (f *Finder) WithTranscript(ctx context.Context, t *transcript.Transcript) context.Context {
	return context.WithValue(ctx, transcriptKey{}, sync.OnceValue(func() []Occurrence { return f.For(AllTexts(t)).Secrets }))
}

// ForRequest is [Finder.For], together with the secrets of the transcript that ctx works on, if any.
func (f *Finder) ForRequest(ctx context.Context, texts iter.Seq[string]) *Redactor {
	r := f.For(texts)
	secrets, hasTranscript := ctx.Value(transcriptKey{}).(func() []Occurrence)
	if !hasTranscript {
		return r
	}
	seen := map[string]bool{}
	for _, secret := range r.Secrets {
		seen[secret.Value] = true
	}
	for _, secret := range secrets() {
		if !seen[secret.Value] {
			r.add(Occurrence{secret.Secret, -1})
		}
	}
	return r
}
