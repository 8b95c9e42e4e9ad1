// Package bench runs strategies over the cases of a corpus. It is the library's front door.
//
// [NewRunner] opens the strategies that a [Config] names, and [NewArm] adds your own. [Runner.Run] makes a [Run]
// of plain records, which can be saved and loaded. [Summarise] derives every figure that package report shows.
package bench

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

type (
	// Config is what a run is asked to do.
	Config = record.Config
	// A Run is everything that was measured.
	Run = record.Run
	// A Summary is every figure of a run.
	Summary = analysis.Summary

	// Access says how live services are reached: their URL, the recording of their answers, and limits on cost and rate.
	Access = service.Access
	// An Arm is one strategy with its settings and its asker: one row of the results. It embeds its [record.Label].
	Arm = trial.Arm
)

// DefaultConfig returns the configuration of `jevbench run` with no flags.
func DefaultConfig() Config { return Config{Cases: corpus.DefaultCaseOptions(), Seed: 1} }

// DefaultAccess returns the settings that the command uses unless told otherwise.
func DefaultAccess() Access { return service.DefaultAccess() }

// A Limit is the most that the output of an arm may have.
type Limit struct{ limit trial.Limit }

// Budget limits an output to the floor of its past, and a share of the rest. The arm joins the others at that budget.
// It panics unless the share is from 0 to 1.
func Budget(share float64) Limit {
	if share < 0 || share > 1 || math.IsNaN(share) {
		panic(fmt.Sprintf("bench.Budget(%g): want a share from 0 to 1", share))
	}
	return Limit{trial.Limit{Budget: &share}}
}

// Tokens limits an output to a number of o200k tokens. It panics unless that is above 0.
func Tokens(n int) Limit {
	if n <= 0 {
		panic(fmt.Sprintf("bench.Tokens(%d): want a number above 0", n))
	}
	return Limit{trial.Limit{Size: spec.Size{Tokens: n}}}
}

// NewArm returns the arm that tests s on every case. The verdict of a run is about the first such arm. If s asks, say so in the arm's label.
//
// With a limit, s finds it in [strategy.Past.MaxTokens], and an output that is larger counts as a failure. NewArm panics if it is given two.
func NewArm(name string, s strategy.Strategy, limit ...Limit) Arm {
	arm := trial.NewArm(record.Label{Strategy: name, Spec: name, Role: record.Pruner, Own: true}, s)
	arm.Once = true
	if len(limit) == 0 {
		return arm
	}
	if len(limit) > 1 {
		panic("bench.NewArm: give one limit at most")
	}
	if tokens := limit[0].limit.Tokens; tokens > 0 {
		arm.Spec += ":tokens=" + strconv.Itoa(tokens)
	}
	return arm.Within(limit[0].limit)
}

// Load reads a run that [record.Run.Save] wrote.
func Load(dir string) (*Run, error) { return record.Load(dir) }

// Summarise derives the figures of a run, with any further tables that are named.
func Summarise(run *Run, details ...analysis.Detail) *Summary {
	return analysis.Summarise(run, details...)
}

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
	r.CompleteOwn()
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
