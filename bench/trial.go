package bench

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"sync"
	"time"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/strategy"
)

// A Trial is one case, ready for any arm to compact. Case and Quiz show the
// future, so only an oracle may pass them on to its strategy.
type Trial struct {
	Case *corpus.Case
	Past *strategy.Past
	Quiz *recall.Quiz

	auditor *risk.Auditor
	// texts is shared with the other trials of a stretch.
	texts    *foresight.Memo
	foreseen foreseen
	// listener is nil unless the scores are wanted.
	listener *listener
	// settled has the outcomes of the arms that compact only once.
	settled map[string]func() (*strategy.Result, error)
}

// trials prepares the cases of one transcript. Those of one stretch share what is read from its text.
func trials(cases []corpus.Case, meter *estimator.Meter, questions []recall.Question) iter.Seq[*Trial] {
	return func(yield func(*Trial) bool) {
		starts := stretchStarts(cases)
		for s, end := range starts[1:] {
			start := starts[s]
			examiner, memo, texts := recall.NewExaminer(cases[start:end], questions), &risk.Memo{}, &foresight.Memo{}
			for i := start; i < end; i++ {
				c := &cases[i]
				past := strategy.NewPast(c.Past, meter)
				if !yield(&Trial{Case: c, Past: past, Quiz: examiner.Quiz(c, past.Floor()), auditor: newAuditor(c, past, memo), texts: texts}) {
					return
				}
			}
		}
	}
}

func newAuditor(c *corpus.Case, past *strategy.Past, memo *risk.Memo) *risk.Auditor {
	auditor := risk.NewAuditor(past.Index, c.Future, c.Planted, memo)
	auditor.Format = c.Format
	return auditor
}

// stretchStarts returns the index of each stretch's first case, and then the number of cases.
func stretchStarts(cases []corpus.Case) (starts []int) {
	for i := range cases {
		if i == 0 || cases[i].Stretch != cases[i-1].Stretch {
			starts = append(starts, i)
		}
	}
	return append(starts, len(cases))
}

// compact runs an arm. The result is nil if the arm has no strategy for the case.
func (t *Trial) compact(ctx context.Context, arm *Arm) (*strategy.Result, error) {
	if !arm.once {
		return t.compactAfresh(ctx, arm)
	}
	if t.settled == nil {
		t.settled = map[string]func() (*strategy.Result, error){}
	}
	if t.settled[arm.Key()] == nil {
		t.settled[arm.Key()] = sync.OnceValues(func() (*strategy.Result, error) { return t.compactAfresh(ctx, arm) })
	}
	return t.settled[arm.Key()]()
}

func (t *Trial) compactAfresh(ctx context.Context, arm *Arm) (*strategy.Result, error) {
	s := arm.For(ctx, t)
	if s == nil {
		return nil, nil
	}
	start := time.Now()
	result, err := s.Compact(ctx, t.Past)
	if err != nil {
		return nil, err
	}
	// A copy, since a strategy may give the same result every time.
	completed := *result
	completed.Outcome = cmp.Or(result.Outcome, strategy.Compacted)
	completed.Timing = cmp.Or(result.Timing, &strategy.Timing{Local: time.Since(start)})
	return &completed, nil
}

// describe returns the case as a run keeps it.
func (t *Trial) describe(transcriptID string) *Case {
	past, facts := t.Past.Messages, make([]*recall.Traits, len(t.Quiz.Facts))
	for i := range facts {
		facts[i] = &t.Quiz.Facts[i].Traits
	}
	c := &Case{
		ID:         fmt.Sprintf("%s/%s/%d/%d", transcriptID, t.Case.Kind, t.Case.Stretch, t.Case.At),
		Transcript: transcriptID, Kind: t.Case.Kind, Line: past[len(past)-1].Line,
		Past: t.Past.Meter.Size(past), Floor: t.Past.Meter.Size(t.Past.Floor()),
		Facts: factsOf(facts),
	}
	if host := t.Case.Compaction; host != nil {
		c.Host = &HostCompaction{
			host.TokensBefore, host.TokensAfter, host.NextPromptTokens, int(host.Duration.Milliseconds()), host.FilesLogged,
		}
	}
	return c
}

// score measures a result.
func (t *Trial) score(result *strategy.Result) *Record {
	if !result.Outcome.HasOutput() {
		return &Record{Outcome: result.Outcome}
	}
	comparison := t.Past.Compare(result.Kept())
	record := &Record{
		Outcome: result.Outcome, Output: t.Past.Meter.Size(result.Messages), KeepsFloor: comparison.KeepsFloor(), Timing: *result.Timing,
		Grades: t.Quiz.Grade(result.Kept(), result.Drawer...), Risks: risk.Count(t.auditor.Audit(comparison, result.Engine)),
	}
	if result.Engine != nil {
		record.Engine = &result.Engine.Stats
	}
	return record
}
