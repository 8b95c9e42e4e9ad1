package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/privacy"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/sampling"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// A reading is all that came of one source.
type reading struct {
	intake   Intake
	warnings []error
	unknown  []corpus.UnknownType
	sessions []*sessionReading
	// unusable says why the source has no session, if it has none.
	unusable string
}

// A sessionReading is what came of one transcript.
type sessionReading struct {
	transcript *Transcript
	lineage
	// moments are those of the transcript's cases, and history all that it has.
	moments, history []history.Moment

	unscored int
	refused  bool
	warnings []error
}

// read measures one source. It calls abort with any error that ends the run.
func (r *Runner) read(ctx context.Context, abort context.CancelCauseFunc, source corpus.Source) *reading {
	out := &reading{}
	sessions := out.open(source)
	results := make([]*sessionReading, len(sessions))
	r.share(len(sessions), func(i int) { results[i] = r.readSession(ctx, abort, sessions[i], source.Folder) })
	for _, result := range results {
		out.warnings = append(out.warnings, result.warnings...)
		out.intake.UnscoredCases += result.unscored
		if result.refused {
			out.intake.UnreadableFiles = 1
		} else {
			out.sessions = append(out.sessions, result)
		}
	}
	return out
}

func (r *Runner) readSession(ctx context.Context, abort context.CancelCauseFunc, session corpus.Session, folder string) *sessionReading {
	history := history.HistoryOf(session.Transcript)
	t := r.newTranscript(session, history.ID, folder)
	out := &sessionReading{transcript: t, lineage: lineage{session.Session, session.Parent}, history: history.Moments()}
	if !r.Shard.has(t.ID) || ctx.Err() != nil {
		return out
	}
	meter := &estimator.Meter{}
	t.Samples = sampling.Samples(session.Transcript, meter, r.crew.Share)
	t.PrefixTokens = prefixTokens(session.Transcript, meter)
	if r.WithGrowths {
		t.Growths = sampling.Growths(session.Transcript, meter)
	}

	all, err := r.cases(session.Transcript, meter)
	if err != nil {
		out.refused = true
		out.warnings = []error{fmt.Errorf("%s: %w", session.Path, err)}
		return out
	}
	cases := corpus.Scorable(all)
	out.unscored = len(all) - len(cases)
	out.warnings = session.Warnings(all)

	ctx = r.outlet.Secrets.WithTranscript(ctx, session.Transcript)
	measured := make([]measurement, len(cases))
	abortHere := func(err error) {
		if errors.Is(err, systemone.ErrNotRecorded) {
			err = fmt.Errorf("%s: %w", session.Path, err)
		}
		abort(err)
	}
	r.eachTrial(ctx, cases, meter, recall.QuestionsFor(r.questions, session.IsNamed), func(i int, trial *Trial) {
		measured[i] = r.measure(ctx, abortHere, trial, t.ID)
	})
	if ctx.Err() != nil {
		return out
	}
	for i, m := range measured {
		t.Cases = append(t.Cases, m.Case)
		out.moments = append(out.moments, history.Of(&cases[i]))
		if len(m.states) > 0 {
			t.Samples[sampling.State] = append(t.Samples[sampling.State], m.states...)
		}
		for _, err := range m.failures {
			out.warnings = append(out.warnings, &textfile.LineError{File: session.Path, Line: m.Line, Err: err})
		}
	}
	return out
}

func (r *Runner) newTranscript(session corpus.Session, id, folder string) *Transcript {
	t := &Transcript{ID: id, Format: session.Format, Synthetic: session.Synthetic, TrainedOn: slices.Contains(r.trainedOn, id), Project: projectID(session.Project)}
	t.Name, t.shownName = r.names(session.Name)
	t.Folder, t.shownFolder = r.names(folderWithoutHome(folder, session.Project))
	t.path = session.Path
	return t
}

// names returns a file's or folder's name as it is saved, and as this run shows it.
func (r *Runner) names(name string) (saved, shown string) {
	saved = r.Config.savedName(name)
	if r.Public {
		return saved, saved
	}
	return saved, name
}

// unusedSources returns, by public name, why each source or session has given no case.
func (r *Runner) unusedSources(sources []corpus.Source, readings []*reading) map[string]unusedSource {
	unused := map[string]unusedSource{}
	for i, reading := range readings {
		if reading.unusable != "" {
			saved, shown := r.names(sources[i].Name())
			unused[privacy.Name(saved)] = unusedSource{shown, reading.unusable}
		}
		for _, session := range reading.sessions {
			t := session.transcript
			switch {
			case len(t.Cases) > 0:
			case session.unscored > 0:
				unused[t.publicName()] = unusedSource{t.shownName, "its cases cannot be scored"}
			default:
				unused[t.publicName()] = unusedSource{t.shownName, "it has no case of its own"}
			}
		}
	}
	return unused
}

// cases returns all that are cut from t, scorable or not.
func (r *Runner) cases(t *transcript.Transcript, meter *estimator.Meter) ([]corpus.Case, error) {
	if r.study != nil && r.study.cases != nil {
		return r.study.cases(t)
	}
	return corpus.AllCases(t, r.Config.Cases, meter), nil
}

// open returns the source's sessions, or counts why it has none to measure.
func (out *reading) open(source corpus.Source) []corpus.Session {
	file, err := source.Read()
	if err == nil {
		out.intake.MalformedLines = file.BadLines
		out.intake.RewoundMessages = file.LeftOut[logformat.Abandoned]
		out.warnings = file.Warnings()
		out.unknown = file.Unknown()
		err = file.Usable()
	}
	if err == nil {
		return source.SessionsOf(file)
	}
	skipped := errors.Is(err, corpus.ErrNotTranscript) || errors.Is(err, corpus.ErrNoConversation)
	if skipped {
		out.intake.SkippedFiles++
		out.unusable = "it no longer holds a conversation"
	} else {
		out.unusable = "it cannot be read"
		out.intake.UnreadableFiles++
	}
	if !skipped || source.Named {
		out.warnings = append(out.warnings, err)
	}
	return nil
}

// takeIn counts what the sources had that could not be used, and warns of it.
func (r *Runner) takeIn(intake *Intake, readings []*reading) {
	var unknown []corpus.UnknownType
	for _, reading := range readings {
		intake.SkippedFiles += reading.intake.SkippedFiles
		intake.UnreadableFiles += reading.intake.UnreadableFiles
		intake.MalformedLines += reading.intake.MalformedLines
		intake.RewoundMessages += reading.intake.RewoundMessages
		intake.UnscoredCases += reading.intake.UnscoredCases
		unknown = append(unknown, reading.unknown...)
		for _, warning := range reading.warnings {
			r.warn(warning)
		}
	}
	for _, u := range unknown {
		intake.UnknownRecords += u.Records
	}
	for _, warning := range corpus.UnknownWarnings(unknown) {
		r.warn(warning)
	}
}
