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
// over; it is an error if that leaves no case.
func (r *Runner) Run(ctx context.Context, sources []corpus.Source) (*Run, error) {
	config := r.Config
	if len(config.Paths) == 0 && !corpus.IsBuiltIn(sources) {
		config.Paths = []string{public.PrivatePath} // The caller found them by itself.
	}
	manifest, err := record.NewManifest(config, list.Map(r.Arms, func(arm Arm) record.Label { return arm.Label }))
	if err != nil {
		return nil, err
	}
	found, err := r.Sessions(ctx, sources, r.measureSession)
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

// Plan takes the place of Run in a dry run. It only lets the arms that use a service make their requests.
func (r *Runner) Plan(ctx context.Context, sources []corpus.Source) error {
	// A reader is asked about the output of every arm.
	if r.Reader != nil {
		_, err := r.Run(ctx, sources)
		return err
	}
	_, err := scan.Cases(ctx, r.Scanner, sources, (*scan.Session).Cut, func(ctx context.Context, c *scan.Case) (nothing struct{}) {
		for i, arm := range r.Arms {
			if arm.Evidence == nil {
				continue
			}
			if _, err := c.Compact(ctx, &r.Arms[i]); err != nil {
				c.Fail(arm.Spec, err)
			}
		}
		return nothing
	})
	return err
}
