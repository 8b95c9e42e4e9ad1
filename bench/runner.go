package bench

import (
	"cmp"
	"context"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/record"
)

// A Runner measures a corpus. From its scanner it has:
//
//   - Arms, those that the configuration names, to which the caller may add;
//   - Sources(stdin), which finds the transcripts at the configuration's Paths;
//   - Jobs, the number of transcripts in hand at once;
//   - Progress and Warn, functions to call after each file and for each problem;
//   - Close, which must be called when the work is done.
type Runner struct {
	*scan.Scanner
	// WithGrowths also samples the token counts that the logs have.
	WithGrowths bool
}

// NewRunner opens all that a configuration names. It starts no program and sends nothing yet.
func NewRunner(config Config, access Access) (*Runner, error) {
	scanner, err := scan.Open(config, access)
	if err != nil {
		return nil, err
	}
	return &Runner{Scanner: scanner}, nil
}

// Run measures every source. One that cannot be read is counted and passed
// over; it is an error if that leaves no case. The records of a dry run hold no figures.
func (r *Runner) Run(ctx context.Context, sources []corpus.Source) (*Run, error) {
	// A dry run needs no figures. A reader, though, is asked about the output of every arm.
	visit := r.measureSession
	if r.Services.Plan() != nil && r.Reader == nil {
		visit = r.planSession
	}
	config := r.Config
	if len(config.Paths) == 0 && !corpus.IsBuiltIn(sources) {
		config.Paths = []string{public.PrivatePath} // The caller found them by itself.
	}
	manifest, err := record.NewManifest(config, list.Map(r.Arms, func(arm Arm) record.Label { return arm.Label }))
	if err != nil {
		return nil, err
	}
	found, err := r.Sessions(ctx, sources, visit)
	if err != nil {
		return nil, err
	}
	manifest.Arms = list.Map(r.Arms, Arm.FinalLabel)
	manifest.OwnArms = r.HasOwnArms()
	manifest.QuizHash = quizHash(r.Questions)
	run, err := found.Run(manifest)
	if r.Shard.Count == 0 {
		r.warnOfUnaskedQuestions(run)
		err = cmp.Or(run.Manifest.Intake.Check(), err)
	}
	if err != nil {
		return nil, err
	}
	return run, nil
}
