package bench

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/adviser"
	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// A compactor plays a plugin's hook, with one arm, through one conversation.
type compactor struct {
	config *RoundsConfig
	// format is that of the transcript.
	format string
	// fallback is the host's summary, or nil.
	arm, fallback *Arm
	meter         *estimator.Meter
	warn          func(error)
	jevCost       func(tokens int) float64

	// adviser is nil if the trigger is a percentage.
	adviser *adviser.Adviser
	asker   jev.Asker
	session adviser.Session
	// adviserRequests have gone to Jev so far, and cost adviserPrice.
	adviserRequests int
	adviserPrice    float64
	// notBefore is the size under which jev-compaction-plus does not try again.
	notBefore int
	// filed has the ids of the calls in the drawer.
	filed map[string]bool
}

func (c *compactor) Due(ctx context.Context, at *window.Moment) (bool, error) {
	if c.adviser == nil {
		return float64(at.Tokens) >= c.config.Trigger*float64(c.config.Window) && at.Tokens >= c.notBefore, nil
	}
	if c.session.Checkpoint(at.Tokens); at.Tokens < c.adviser.MinContextTokens {
		return false, nil
	}
	snapshot := c.adviser.Snapshot(adviser.WithMirrors(at.Context))
	if !c.adviser.Passes(at.Tokens, snapshot) {
		return false, nil
	}
	hint, err := c.session.Advise(at.Tokens, snapshot.Fingerprint(), func() (bool, error) {
		judgement, err := c.adviser.Judge(ctx, snapshot, jev.AskerFunc(c.askForAdviser))
		return c.adviser.Profile.Qualifies(judgement, adviser.Usage(at.Tokens, c.config.Window, c.config.Adviser.Budget)), err
	})
	return hint, c.unlessFatal("the adviser", err)
}

func (c *compactor) askForAdviser(ctx context.Context, request *jev.Request) (*jev.Reply, error) {
	c.adviserRequests++
	c.adviserPrice += c.jevCost(request.Tokens)
	return c.asker.Ask(ctx, request)
}

// unlessFatal warns of an error that the hook would survive, and returns any other.
func (c *compactor) unlessFatal(who string, err error) error {
	if err != nil && !remote.IsFatal(err) {
		c.warn(fmt.Errorf("%s: %w", who, err))
		return nil
	}
	return err
}

func (c *compactor) Compact(ctx context.Context, at *window.Moment) ([]transcript.Message, *window.Round, error) {
	trial, round := c.trial(at), &window.Round{}
	result, err := c.try(ctx, trial, c.arm, round)
	switch isPlus := c.arm.Strategy == string(engine.Plus); {
	case err != nil || round.Outcome == strategy.NotTriggered:
		return nil, nil, err
	case round.Outcome == strategy.Compacted:
		c.notBefore, round.Summarised = 0, c.arm.Role == Summarising
	case isPlus && !at.Forced:
		// It leaves the history alone, and waits for five points more.
		c.notBefore = at.Tokens + c.config.Window/20
		return at.Context, round, nil
	case c.fallback == nil:
		return nil, round, nil
	default:
		summary := &window.Round{}
		if result, err = c.try(ctx, trial, c.fallback, summary); summary.Outcome != strategy.Compacted {
			return nil, round, err
		}
		round.Summarised = true
	}
	c.session.Compact()
	c.score(trial, result, round)
	return result.Messages, round, nil
}

// trial sets the quiz on the conversation as it really was, so that what an earlier round lost still counts.
func (c *compactor) trial(at *window.Moment) *Trial {
	cut, past := corpus.Case{Kind: corpus.Blind, Format: c.format, Past: at.Original, Future: at.Future}, strategy.NewPast(at.Context, c.meter)
	quiz := recall.NewExaminer([]corpus.Case{cut}, nil).Quiz(&cut, past.Floor())
	return &Trial{Case: &cut, Past: past, Quiz: quiz, auditor: newAuditor(&cut, past, &risk.Memo{}), texts: &foresight.Memo{}}
}

// try notes an arm's outcome and requests in round. Its error is fatal.
func (c *compactor) try(ctx context.Context, trial *Trial, arm *Arm, round *window.Round) (*strategy.Result, error) {
	result, err := trial.compact(ctx, arm)
	if err != nil {
		round.Outcome = strategy.OutcomeOf(err)
		return nil, c.unlessFatal(arm.Spec, err)
	} else if result == nil {
		return nil, remote.Fatalf("%s needs the host's own summary, which exists only where the host compacted", arm.Spec)
	}
	if round.Outcome = result.Outcome; result.Engine != nil {
		for _, request := range result.Engine.Plan.Requests {
			round.Requests++
			round.JevPrice += c.jevCost(request.Tokens)
		}
	}
	return result, nil
}

func (c *compactor) score(trial *Trial, result *strategy.Result, round *window.Round) {
	// A drawer keeps what earlier rounds filed, until a summary does away with the pointers.
	if round.Summarised && len(result.Drawer) == 0 || c.filed == nil {
		c.filed = map[string]bool{}
	}
	for _, call := range result.Drawer {
		c.filed[call.Use.ID] = true
	}
	filed := *result
	filed.Drawer = slices.DeleteFunc(transcript.Calls(trial.Case.Past, 0), func(call transcript.Call) bool { return !c.filed[call.Use.ID] })
	record := trial.score(&filed)
	if round.Risks, round.Facts = record.Risks, len(record.Grades); round.Facts > 0 {
		share := func(grade rune) *float64 {
			return new(float64(strings.Count(string(record.Grades), string(grade))) / float64(round.Facts))
		}
		round.Recall, round.Recoverable = share(recall.Kept), share(recall.Recoverable)
	}
}
