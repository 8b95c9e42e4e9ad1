package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/recall"
	"github.com/jevbench/jevbench/transcript"
)

// A reading is all that came of one source.
type reading struct {
	intake     Intake
	warnings   []error
	transcript *Transcript
	// moments are those of the transcript's cases, and history all that it has.
	moments, history []corpus.Moment
}

// read measures one source. It calls abort with any error that ends the run.
func (r *Runner) read(ctx context.Context, abort context.CancelCauseFunc, source corpus.Source) *reading {
	out := &reading{}
	file := out.open(source)
	if file == nil {
		return out
	}
	meter, history := &estimator.Meter{}, corpus.HistoryOf(&file.Transcript)
	t := &Transcript{
		ID: history.ID, Name: source.Name(), Format: file.Format, Synthetic: file.Synthetic, TrainedOn: slices.Contains(r.trainedOn, history.ID),
		Folder: publicFolder(source.Folder, file.Project), Project: projectID(file.Project),
	}
	if out.transcript, out.history = t, history.Moments(); !r.Shard.has(t.ID) {
		return out
	}
	t.Samples, t.PrefixTokens = estimator.Samples(&file.Transcript, meter, r.crew.Share), prefixTokens(&file.Transcript, meter)
	if r.WithGrowths {
		t.Growths = estimator.Growths(&file.Transcript, meter)
	}

	cases, err := r.cases(&file.Transcript, meter)
	if err != nil {
		out.transcript, out.warnings = nil, append(out.warnings, fmt.Errorf("%s: %w", source.Path, err))
		out.intake.UnreadableFiles++
		return out
	}
	measured := make([]measurement, len(cases))
	abortHere := func(err error) {
		if errors.Is(err, jev.ErrNotRecorded) {
			err = fmt.Errorf("%s: %w", source.Path, err)
		}
		abort(err)
	}
	r.eachTrial(ctx, cases, meter, recall.QuestionsFor(r.questions, t.Name), func(i int, trial *Trial) {
		measured[i] = r.measure(ctx, abortHere, trial, t.ID)
	})
	if ctx.Err() != nil {
		return out
	}
	for i, m := range measured {
		t.Cases, out.moments = append(t.Cases, m.Case), append(out.moments, history.Of(&cases[i]))
		if len(m.states) > 0 {
			t.Samples[estimator.State] = append(t.Samples[estimator.State], m.states...)
		}
		for _, err := range m.failures {
			out.warnings = append(out.warnings, &textfile.LineError{File: source.Path, Line: m.Line, Err: err})
		}
	}
	return out
}

func (r *Runner) cases(t *transcript.Transcript, meter *estimator.Meter) ([]corpus.Case, error) {
	if r.study != nil && r.study.cases != nil {
		return r.study.cases(t)
	}
	return corpus.Cases(t, r.Config.Cases, meter), nil
}

// open returns the source's file, or counts why it has none to measure.
func (out *reading) open(source corpus.Source) *corpus.File {
	file, err := source.Read()
	if err == nil {
		out.intake.MalformedLines, out.intake.RewoundMessages, out.warnings = file.BadLines, file.LeftOut[logformat.Abandoned], file.Warnings()
		if err = file.Usable(); err == nil {
			return file
		}
	}
	skipped := errors.Is(err, corpus.ErrNotTranscript) || errors.Is(err, corpus.ErrNoConversation)
	if skipped {
		out.intake.SkippedFiles++
	} else {
		out.intake.UnreadableFiles++
	}
	if !skipped || source.Named {
		out.warnings = append(out.warnings, err)
	}
	return nil
}

// takeIn counts what a source had that could not be used, and warns of it.
func (r *Runner) takeIn(intake *Intake, reading *reading) {
	intake.SkippedFiles += reading.intake.SkippedFiles
	intake.UnreadableFiles += reading.intake.UnreadableFiles
	intake.MalformedLines += reading.intake.MalformedLines
	intake.RewoundMessages += reading.intake.RewoundMessages
	for _, warning := range reading.warnings {
		r.warn(warning)
	}
}
