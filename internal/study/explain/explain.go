// Package explain follows one arm's figures on one transcript down to single facts and faults.
package explain

import (
	"context"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// An Explanation quotes the transcript, with secrets masked.
type Explanation struct {
	record.Label
	Path  string  `json:"path"`
	Cases []*Case `json:"cases"`
	// Faults are those of the transcript as a whole.
	Faults []Fault `json:"faults"`
}

// A Case is what the arm did at one cut.
type Case struct {
	ID   string          `json:"id"`
	Kind corpus.CaseKind `json:"kind"`
	// Cut is the last message of the past.
	Cut     Place            `json:"cut"`
	Outcome strategy.Outcome `json:"outcome"`
	Error   string           `json:"error,omitzero"`

	TokensBefore int        `json:"tokens_before"`
	TokensAfter  int        `json:"tokens_after"`
	Facts        int        `json:"facts"`
	Lost         []LostFact `json:"lost"`
	Recoverable  int        `json:"recoverable,omitzero"`
	Faults       []Fault    `json:"faults"`

	// decided is nil unless the engine made the output.
	decided *prune.Stats
}

// A LostFact is one that the output does not have.
type LostFact struct {
	recall.Traits
	Text     string `json:"text"`
	Question string `json:"question,omitzero"`
	// Stood is its newest occurrence in the past, and Needed where the agent wrote it later.
	Stood  Place  `json:"stood"`
	Needed *Place `json:"needed"`
	// Decision is the one about the call that held it, or nil if it stood in prose or was summarised.
	Decision *Decision `json:"decision"`
}

// A Fault is a [risk.Finding] with its place.
type Fault struct {
	*risk.Flag
	Place  *Place `json:"place"`
	Size   int    `json:"size"`
	Detail string `json:"detail,omitzero"`
}

// Run runs the scanner's one arm on some sessions of one file. If ids is not nil, only the cases with those ids count.
func Run(ctx context.Context, s *scan.Scanner, sessions []corpus.Session, ids []string) (*Explanation, error) {
	arm := &s.Arms[0]
	x := &Explanation{Path: sessions[0].Path}
	var whole transcript.Transcript
	for _, session := range sessions {
		cases, err := explainSession(ctx, s, session, ids)
		if err != nil {
			return nil, err
		}
		x.Cases = append(x.Cases, cases...)
		whole.Stretches = append(whole.Stretches, session.Stretches...)
	}
	if err := s.Finish(ctx); err != nil {
		return nil, err
	}
	if len(x.Cases) == 0 {
		if slices.ContainsFunc(whole.Stretches, func(s transcript.Stretch) bool { return len(s.Doubts) > 0 }) {
			return nil, fmt.Errorf("%s has no case for %s that can be scored", x.Path, arm.Key())
		}
		return nil, fmt.Errorf("%s has no case for %s", x.Path, arm.Key())
	}
	s.Services.LabelReuse()
	x.Label = arm.FinalLabel()
	decided := list.Map(x.Cases, func(c *Case) *prune.Stats { return c.decided })
	decided = list.Filter(decided, func(s *prune.Stats) bool { return s != nil })
	x.Faults = faults(figure.UnusedOutcomes(arm.Label, decided...), nil)
	x.mask(&whole, s.Services.Secrets())
	return x, nil
}

func explainSession(ctx context.Context, s *scan.Scanner, session corpus.Session, ids []string) (cases []*Case, _ error) {
	ctx = s.Services.Secrets().WithTranscript(ctx, session.Transcript)
	meter := &estimator.Meter{}
	transcriptID := history.Of(session.Transcript).ID
	cuts := corpus.AllCases(session.Transcript, s.Config.Cases, meter)
	s.Report(session.Warnings(cuts)...)
	for t := range trial.All(corpus.Scorable(cuts), meter, recall.QuestionsFor(s.Questions, session.IsNamed)) {
		t.Transcript = transcriptID
		id := t.ID(transcriptID)
		if ids != nil && !slices.Contains(ids, id) {
			continue
		}
		c := &Case{
			ID:           id,
			Kind:         t.Case.Kind,
			Cut:          Place{Line: t.Line(), Message: len(t.Past.Messages)},
			TokensBefore: t.Past.Meter.Size(t.Past.Messages).Tokens,
			Facts:        len(t.Quiz().Facts),
		}
		switch result, err := t.Compact(ctx, &s.Arms[0]); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case fatal.Is(err):
			return nil, err
		case err != nil:
			c.Outcome = strategy.OutcomeOf(err)
			c.Error = err.Error()
		case result == nil:
			continue
		default:
			c.explain(t, result, session.Transcript)
		}
		cases = append(cases, c)
	}
	return cases, nil
}

func (c *Case) explain(t *trial.Trial, result *strategy.Result, whole *transcript.Transcript) {
	c.Outcome = result.Outcome
	if result.Engine != nil {
		c.decided = new(result.Engine.Stats)
	}
	if !c.Outcome.HasOutput() {
		return
	}
	output := t.Past.Compare(result.Kept())
	c.TokensAfter = t.Past.Meter.Size(result.Messages).Tokens
	c.Faults = faults(t.Audit(output, result.Engine), t.Past.Messages)

	decisionFor := map[string]*Decision{}
	if !output.Summarised() {
		decisions, _ := Decisions(output, result.Engine)
		for i, call := range t.Past.Calls {
			decisionFor[call.Use.ID] = &decisions[i]
		}
	}
	for i, grade := range t.Grade(result) {
		switch f := &t.Quiz().Facts[i]; grade {
		case recall.Recoverable:
			c.Recoverable++
		case recall.Lost:
			lost := LostFact{Traits: f.Traits, Text: f.Text, Question: f.Question, Decision: decisionFor[f.Stood.ID]}
			lost.Stood, lost.Needed = PlacesOf(f, t, whole)
			c.Lost = append(c.Lost, lost)
		}
	}
}

// faults returns findings in the order of the flags, and then of the past.
func faults(findings []risk.Finding, past []transcript.Message) (all []Fault) {
	for _, flag := range risk.Flags {
		for _, f := range list.Filter(findings, func(f risk.Finding) bool { return f.Flag == flag }) {
			fault := Fault{Flag: flag, Size: f.Size, Detail: f.Detail}
			if f.Message >= 0 {
				fault.Place = &Place{Line: past[f.Message].Line, Message: f.Message + 1}
			}
			all = append(all, fault)
		}
	}
	return all
}

// mask hides secrets in all that x quotes. It searches the whole transcript, since a quote may be a secret without what introduces it.
func (x *Explanation) mask(t *transcript.Transcript, finder *redact.Finder) {
	redactor := finder.For(redact.AllTexts(t))
	for _, c := range x.Cases {
		for i := range c.Lost {
			c.Lost[i].Text = redactor.Mask(c.Lost[i].Text, nil)
			c.Lost[i].Question = redactor.Mask(c.Lost[i].Question, nil)
		}
		for i := range c.Faults {
			c.Faults[i].Detail = redactor.Mask(c.Faults[i].Detail, nil)
		}
	}
}
