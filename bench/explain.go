package bench

import (
	"context"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// An Explanation follows one arm's figures on one transcript down to single
// facts and faults. It quotes the transcript, with secrets masked.
type Explanation struct {
	Label
	Path  string           `json:"path"`
	Cases []*ExplainedCase `json:"cases"`
	// Faults are those of the transcript as a whole.
	Faults []Fault `json:"faults"`
}

// An ExplainedCase is what the arm did with one case.
type ExplainedCase struct {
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
}

// A Place is a piece of a transcript.
type Place struct {
	// Line is 0 in a generated transcript, which has no file.
	Line int `json:"line"`
	// Message counts from 1 within the stretch.
	Message int `json:"message"`
	// What names the piece, as in "Read result".
	What string `json:"what,omitzero"`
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

// Explain runs the first arm on the cases of some sessions of one source. If ids is not nil, only those cases count.
func (r *Runner) Explain(ctx context.Context, sessions []corpus.Session, ids []string) (*Explanation, error) {
	arm := &r.Arms[0]
	defer r.labelReuse()
	x := &Explanation{Path: sessions[0].Path}
	var decided []*prune.Stats
	var whole transcript.Transcript
	for _, session := range sessions {
		more, err := r.explainSession(ctx, x, session, ids)
		if err != nil {
			return nil, err
		}
		decided = append(decided, more...)
		whole.Stretches = append(whole.Stretches, session.Stretches...)
	}
	if err := r.finishPrograms(ctx); err != nil {
		return nil, err
	}
	x.Label = arm.finalLabel()
	if len(x.Cases) == 0 && slices.ContainsFunc(whole.Stretches, func(s transcript.Stretch) bool { return len(s.Doubts) > 0 }) {
		return nil, fmt.Errorf("%s has no case for %s that can be scored", x.Path, arm.Key())
	}
	if len(x.Cases) == 0 {
		return nil, fmt.Errorf("%s has no case for %s", x.Path, arm.Key())
	}
	x.Faults = faults(arm.unusedOutcomes(decided...), nil)
	x.mask(&whole, r.outlet.Secrets)
	return x, nil
}

// explainSession adds a session's cases to x, and returns what the engine decided in each.
func (r *Runner) explainSession(ctx context.Context, x *Explanation, session corpus.Session, ids []string) (decided []*prune.Stats, _ error) {
	arm := &r.Arms[0]
	ctx = r.outlet.Secrets.WithTranscript(ctx, session.Transcript)
	meter := &estimator.Meter{}
	id := history.HistoryOf(session.Transcript).ID
	all := corpus.AllCases(session.Transcript, r.Config.Cases, meter)
	for _, warning := range session.Warnings(all) {
		r.warn(warning)
	}
	for trial := range trials(corpus.Scorable(all), meter, recall.QuestionsFor(r.questions, session.IsNamed)) {
		described := trial.describe(id)
		if ids != nil && !slices.Contains(ids, described.ID) {
			continue
		}
		c := &ExplainedCase{
			ID: described.ID, Kind: described.Kind, Cut: Place{Line: described.Line, Message: described.Past.Messages},
			TokensBefore: described.Past.Tokens, Facts: described.Facts.Len(),
		}
		switch result, err := trial.compact(ctx, arm); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case remote.IsFatal(err):
			return nil, err
		case err != nil:
			c.Outcome, c.Error = strategy.OutcomeOf(err), err.Error()
		case result == nil:
			continue
		default:
			if c.Outcome = result.Outcome; c.Outcome.HasOutput() {
				trial.explain(c, result, session.Transcript)
			}
			if result.Engine != nil {
				decided = append(decided, &result.Engine.Stats)
			}
		}
		x.Cases = append(x.Cases, c)
	}
	return decided, nil
}

func (t *Trial) explain(c *ExplainedCase, result *strategy.Result, whole *transcript.Transcript) {
	past := t.Past.Messages
	comparison := t.Past.Compare(result.Kept())
	decided, _ := decisions(comparison, result.Engine)
	decisionFor, summarised := map[string]*Decision{}, comparison.Summarised()
	for i, call := range t.Past.Calls {
		if !summarised {
			decisionFor[call.Use.ID] = &decided[i]
		}
	}
	futureStart := len(past)
	if t.Case.Kind == corpus.Boundary {
		futureStart = whole.Stretches[t.Case.Stretch+1].Inherited()
	}

	c.TokensAfter = t.Past.Meter.Size(result.Messages).Tokens
	for i, grade := range t.Quiz.Grade(result.Kept(), result.Drawer...) {
		if f := &t.Quiz.Facts[i]; grade == recall.Recoverable {
			c.Recoverable++
		} else if grade == recall.Lost {
			lost := LostFact{Traits: f.Traits, Text: f.Text, Question: f.Question, Stood: place(past, f.Stood), Decision: decisionFor[f.Stood.ID]}
			if f.Source == recall.Hindsight {
				lost.Needed = new(place(t.Case.Future, f.Needed))
				lost.Needed.Message += futureStart
			}
			c.Lost = append(c.Lost, lost)
		}
	}
	c.Faults = faults(t.auditor.Audit(comparison, result.Engine), past)
}

func place(messages []transcript.Message, piece transcript.Piece) Place {
	m := &messages[piece.Message]
	p := Place{Line: m.Line, Message: piece.Message + 1, What: string(m.Role) + " text"}
	for i := piece.Message; i >= 0 && piece.Part != transcript.Prose; i-- {
		if at := slices.IndexFunc(messages[i].Uses, func(use transcript.ToolUse) bool { return use.ID == piece.ID }); at >= 0 {
			if p.What = messages[i].Uses[at].Tool + " result"; piece.Part == transcript.Input {
				p.What = messages[i].Uses[at].Tool + " input"
			}
			break
		}
	}
	return p
}

// faults returns findings in the order of the flags, and then of the past.
func faults(findings []risk.Finding, past []transcript.Message) []Fault {
	var all []Fault
	for _, flag := range risk.Flags {
		for _, f := range findings {
			if f.Flag == flag {
				all = append(all, Fault{Flag: flag, Size: f.Size, Detail: f.Detail})
				if f.Message >= 0 {
					all[len(all)-1].Place = &Place{Line: past[f.Message].Line, Message: f.Message + 1}
				}
			}
		}
	}
	return all
}

// mask hides secrets in all that x quotes. A quote can be a bare part of a
// secret that only another text gives away, so it learns from the whole transcript.
func (x *Explanation) mask(t *transcript.Transcript, finder *redact.Finder) {
	redactor := finder.For(redact.AllTexts(t))
	for _, c := range x.Cases {
		for i := range c.Lost {
			c.Lost[i].Text, c.Lost[i].Question = redactor.Mask(c.Lost[i].Text, nil), redactor.Mask(c.Lost[i].Question, nil)
		}
		for i := range c.Faults {
			c.Faults[i].Detail = redactor.Mask(c.Faults[i].Detail, nil)
		}
	}
}
