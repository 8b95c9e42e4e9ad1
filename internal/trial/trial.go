// Package trial runs arms on one case, and scores their outputs.
package trial

import (
	"fmt"
	"iter"
	"sync"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
)

// A Trial is one case, ready for any arm to compact. Case and the quiz show
// the future, so only an oracle may pass them on to its strategy.
type Trial struct {
	Case *corpus.Case
	Past *strategy.Past
	// Transcript is the id of the case's transcript, or empty if the case is not being measured.
	Transcript string
	// OnAnswers, if set, is told of each request that an arm's asker has answered, from any goroutine.
	OnAnswers func(*jev.Request, *jev.Reply)

	builder func() *recall.Builder
	// quiz and auditor are made when they are first needed.
	quiz     *recall.Quiz
	auditor  *risk.Auditor
	forecast forecast
	// results has, by key, those of the arms that compact only once.
	results map[string]func() (*strategy.Result, error)
	// oversized has the count of each plan that has been scored.
	oversized map[*prune.Plan]int
}

// lazyBuilder returns the quiz builder of some cases. It is made when a quiz is first asked for.
func lazyBuilder(cases []corpus.Case, questions []recall.Question, texts *fact.Index) func() *recall.Builder {
	return sync.OnceValue(func() *recall.Builder { return recall.NewBuilder(cases, questions, texts) })
}

// New returns a trial that shares nothing with any other. past may differ from the case's, if it has been compacted before.
func New(c corpus.Case, past *strategy.Past) *Trial {
	return &Trial{Case: &c, Past: past, builder: lazyBuilder([]corpus.Case{c}, nil, past.Texts)}
}

// All yields the trial of each case of one transcript, in order. They must be used one at a time, since those of
// a stretch share one index of its text between their quizzes, their audits and their strategies.
func All(cases []corpus.Case, meter *estimator.Meter, questions []recall.Question) iter.Seq[*Trial] {
	return func(yield func(*Trial) bool) {
		for _, stretch := range ByStretch(cases) {
			texts := &fact.Index{}
			builder := lazyBuilder(stretch, questions, texts)
			for i := range stretch {
				past := strategy.NewPast(stretch[i].Past, meter)
				past.Texts = texts
				if !yield(&Trial{Case: &stretch[i], Past: past, builder: builder}) {
					return
				}
			}
		}
	}
}

// ByStretch divides the cases of one transcript into those of each stretch.
func ByStretch(cases []corpus.Case) [][]corpus.Case {
	return list.Runs(cases, func(c corpus.Case) int { return c.Stretch })
}

// Quiz returns the facts that the future needs of the past.
func (t *Trial) Quiz() *recall.Quiz {
	if t.quiz == nil {
		t.quiz = t.builder().Quiz(t.Case, t.Past.Floor())
	}
	return t.quiz
}

// Grade says which facts of the quiz a result still has.
func (t *Trial) Grade(result *strategy.Result) recall.Grades {
	return t.Quiz().Grade(result.Kept(), result.Drawer...)
}

// Audit finds the risks in an output. pruned is nil unless the engine made it.
func (t *Trial) Audit(output *pairing.Comparison, pruned *prune.Result) []risk.Finding {
	if t.auditor == nil {
		t.auditor = risk.NewAuditor(t.Past.Index, t.Case.Future, t.Case.Planted, t.Past.Texts)
		t.auditor.Format = t.Case.Format
	}
	return t.auditor.Audit(output, pruned)
}

// ID identifies the case within a run.
func (t *Trial) ID(transcriptID string) string {
	return fmt.Sprintf("%s/%s/%d/%d", transcriptID, t.Case.Kind, t.Case.Stretch, t.Case.At)
}

// Line is where in the file the last message of the past starts, or 0.
func (t *Trial) Line() int { return t.Past.Messages[len(t.Past.Messages)-1].Line }

// Score measures a result.
func (t *Trial) Score(result *strategy.Result) *record.Record {
	if !result.Outcome.HasOutput() {
		return &record.Record{Outcome: result.Outcome}
	}
	output := t.Past.Compare(result.Kept())
	findings := t.Audit(output, result.Engine)
	scored := &record.Record{
		Outcome:    result.Outcome,
		Output:     t.Past.Meter.Size(result.Messages),
		KeepsFloor: output.KeepsFloor(),
		Grades:     t.Grade(result),
		Risks:      risk.Count(findings),
		RisksAt:    risk.Locate(findings),
		Timing:     *result.Timing,
	}
	if result.Engine != nil {
		// A pointer into the result would keep its messages alive.
		scored.Engine = new(result.Engine.Stats)
		scored.OversizedRequests = new(t.oversizedIn(result.Engine.Plan))
	}
	return scored
}

// oversizedIn counts the requests of a plan that are too large for Jev. Many arms share one plan.
func (t *Trial) oversizedIn(plan *prune.Plan) int {
	if t.oversized == nil {
		t.oversized = map[*prune.Plan]int{}
	}
	if _, counted := t.oversized[plan]; !counted {
		t.oversized[plan] = stub.Oversized(plan.Requests)
	}
	return t.oversized[plan]
}
