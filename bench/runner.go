// Package bench runs strategies over the cases of a corpus. A [Runner] makes a
// [Run] of plain records, which can be saved, and [Summarise] derives every
// figure that a report shows.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"runtime"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/chat"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/recall"
)

// A Runner measures a corpus. Close it when done.
type Runner struct {
	*Services
	Config Config
	// Arms are those that Config names. The caller may add its own.
	Arms []Arm
	// Jobs is how many transcripts are in hand at once; 0 means enough to keep the processors, or the services, busy.
	Jobs int
	// Shard, if set, is the part of the corpus to measure. All of it is still read, to find repeated history.
	Shard Shard
	// Public keeps the names that may be private out of what Rounds, Scores and Sends return, as [Run.Public] does for a run.
	Public bool
	// WithGrowths also samples the token counts that the logs have.
	WithGrowths bool
	// Progress, if set, is called after each source, from any goroutine.
	Progress func()
	// Warn, if set, is told of each malformed line, unreadable file and failed
	// compaction, in the order of the sources.
	Warn func(error)

	questions []recall.Question
	reader    chat.Model
	inOrder   bool
	trainedOn []string
	// named has the keys of the arms that Config names.
	named  []string
	places map[string]int // of Arms, by key
	traits traitsPool
	study  *study
	crew   parallel.Crew
	// casesInHand has room for enough cases to keep the services of a live run busy.
	casesInHand chan struct{}
}

// NewRunner opens all that a configuration names. It starts no program and sends nothing yet.
func NewRunner(config Config, access Access) (*Runner, error) {
	access.used = locations{}
	r := &Runner{Services: NewServices(access, config.Seed, config.Model), Config: config}
	r.casesInHand = make(chan struct{}, 3*r.access.Concurrency)
	w := &workshop{Services: r.Services}
	var err error
	if r.questions, err = config.questions(&access); err == nil {
		r.Arms, err = w.arms(&config)
	}
	if r.inOrder, r.trainedOn = w.inOrder, w.trainedOn; err == nil && config.Reader != "" {
		err = r.addReader()
	}
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	r.named = keys(labelsOf(r.Arms))
	return r, nil
}

// NewRunnerOfOne is [NewRunner] for a configuration that must name a single arm:
// fast-jev if it names none, and at the primary budget if it leaves a budget open.
func NewRunnerOfOne(config Config, access Access) (*Runner, error) {
	if len(config.Strategies) == 0 {
		config.Strategies = []string{fastJev}
	}
	r, err := NewRunner(config, access)
	if err != nil {
		return nil, err
	}
	if len(r.Arms) > 1 {
		r.Arms = slices.DeleteFunc(r.Arms, func(a Arm) bool { return *cmp.Or(a.Budget, new(PrimaryBudget)) != PrimaryBudget })
	}
	if len(r.Arms) != 1 || len(config.Strategies) > 1 {
		return nil, errors.Join(errors.New("name one strategy and one asker; `run` compares several"), r.Close())
	}
	return r, nil
}

// Sources finds the configuration's corpus. The path "-" stands for stdin.
func (r *Runner) Sources(stdin io.Reader) ([]corpus.Source, error) {
	paths := slices.Clone(r.Config.Paths)
	for i, path := range paths {
		if r.Config.pathsSaved {
			paths[i] = r.access.saved.find(path)
		}
		r.access.used.note(path, paths[i])
	}
	sources, err := corpus.FindOrBuiltIn(paths, stdin)
	if err != nil && r.Config.pathsSaved {
		err = fmt.Errorf("%w; name the run's transcripts with --corpus PATH, or if they are the public ones, get them with `jevbench corpus fetch --out %s`", err, paths[0])
	}
	return sources, err
}

// Run measures every source. One that cannot be read is counted and passed
// over; it is an error if that leaves no case.
func (r *Runner) Run(ctx context.Context, sources []corpus.Source) (*Run, error) {
	estimator.Preload()
	run := &Run{Manifest: r.manifest(sources), locations: maps.Clone(r.access.used)}
	if err := run.Manifest.checkArms(); err != nil {
		return nil, err
	}
	r.places = placesOf(run.Manifest.Arms)
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	bySource := eachSource(ctx, r, sources, func(source corpus.Source) *reading { return r.read(ctx, abort, source) })
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err := r.finishPrograms(ctx); err != nil {
		return nil, err
	}
	for i := range r.Arms {
		run.Manifest.Arms[i] = r.Arms[i].finalLabel()
	}

	intake := &run.Manifest.Intake
	r.takeIn(intake, bySource)
	var readings []*sessionReading
	for _, reading := range bySource {
		readings = append(readings, reading.sessions...)
	}
	if len(readings) == 0 {
		return nil, noTranscript(sources)
	}
	markSessions(readings)
	intake.RepeatedCases = dropRepeats(readings)
	run.collect(readings)
	run.unused = r.unusedSources(sources, bySource)
	r.checkQuestions(run)
	if r.Shard.Count > 0 {
		var ids []string
		for _, reading := range readings {
			ids = append(ids, reading.transcript.ID)
		}
		run.Manifest.Shard = Shard{r.Shard.Index, r.Shard.Count, corpusHash(ids), r.used()}
	} else if err := run.checkWhole(); err != nil && (r.study == nil || errors.Is(err, errAllUnscored)) {
		return nil, err
	}
	return run, run.Manifest.setProvenance(r.used())
}

// eachSource returns what work makes of each source, which is incomplete if ctx has ended.
func eachSource[T any](ctx context.Context, r *Runner, sources []corpus.Source, work func(corpus.Source) T) []T {
	jobs := runtime.GOMAXPROCS(0)
	if r.live {
		jobs = 2 * r.access.Concurrency
	}
	r.crew = make(parallel.Crew, cmp.Or(r.Jobs, jobs))
	results, _ := corpus.Map(ctx, sources, cap(r.crew), func(source corpus.Source) (result T) {
		if r.crew.Hold(func() { result = work(source) }); r.Progress != nil {
			r.Progress()
		}
		return result
	})
	return results
}

// share spreads the parts of one source's work over the crew, unless a strategy must see them in order.
func (r *Runner) share(parts int, work func(i int)) {
	if r.inOrder {
		for i := range parts {
			work(i)
		}
		return
	}
	r.crew.Share(parts, work)
}

func noTranscript(sources []corpus.Source) error {
	return fmt.Errorf("no readable transcript among %d files; `jevbench corpus ls` says why each was skipped", len(sources))
}

var errAllUnscored = errors.New("no case can be scored, because what the model saw cannot be rebuilt from the logs")

// checkWhole returns an error if nothing was measured.
func (r *Run) checkWhole() error {
	switch {
	case r.Manifest.Intake.Cases == 0 && r.Manifest.Intake.UnscoredCases > 0:
		return errAllUnscored
	case r.Manifest.Intake.Cases == 0:
		return errors.New("the transcripts have no case of the kinds asked for; `--cases end` always has one")
	case r.Manifest.Intake.Records == 0:
		return errors.New("no case has a summary from its host, which the strategies asked for need")
	}
	return nil
}

func (r *Runner) warn(err error) {
	if r.Warn != nil {
		r.Warn(err)
	}
}
