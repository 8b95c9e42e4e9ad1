package bench

import (
	"context"
	"sync"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/transcript"
)

// A study looks at each case in a way of its own, in place of scoring every arm.
type study struct {
	// cases is nil for those that the configuration asks for.
	cases   cutter
	examine func(context.Context, *Trial, *Case) error
}

// A cutter returns the cases of a transcript, or refuses it.
type cutter func(*transcript.Transcript) ([]corpus.Case, error)

// runStudy returns the run with what examine found in each case. An error that is not fatal is a warning.
func runStudy[T any](
	ctx context.Context, r *Runner, sources []corpus.Source, cases cutter, examine func(context.Context, *Trial) (T, error),
) (*Run, map[*Case]T, error) {
	var mu sync.Mutex
	findings := map[*Case]T{}
	r.study = &study{cases, func(ctx context.Context, trial *Trial, c *Case) error {
		found, err := examine(ctx, trial)
		mu.Lock()
		defer mu.Unlock()
		findings[c] = found
		return err
	}}
	defer func() { r.study = nil }()
	run, err := r.Run(ctx, sources)
	return run, findings, err
}

// CorpusOrigin says what a study's figures rest on.
type CorpusOrigin struct {
	Intake
	Synthetic  int          `json:"synthetic_transcripts"`
	Provenance []Provenance `json:"provenance"`
	Models     []ModelUse   `json:"models,omitempty"`
}

func (r *Run) origin() CorpusOrigin {
	origin := CorpusOrigin{Intake: r.Manifest.Intake, Provenance: r.Manifest.briefProvenance(), Models: r.Manifest.Models}
	for _, t := range r.Transcripts {
		if t.Synthetic {
			origin.Synthetic++
		}
	}
	return origin
}
