package rounds

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/adviser"
	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// A compactor does what a plugin's hook would, with one arm, through one conversation.
type compactor struct {
	*host
	arm *trial.Arm
	// transcript is the id of the transcript, and format is its format.
	transcript, format string
	meter              *estimator.Meter
	warnings           []error

	adviserSession adviser.Session
	// adviserCharges has one for each request that the adviser has sent to Jev.
	adviserCharges []charge
	// notBefore is the size under which jev-compaction-plus does not try again.
	notBefore int
	// filed has the ids of the calls in the drawer.
	filed map[string]bool
}

// A charge is the dollars paid to Jev at one position of a conversation.
type charge struct {
	position int
	dollars  float64
}

func (c *compactor) isOverTrigger(tokens int) bool {
	return float64(tokens) >= c.config.Trigger*float64(c.config.Window)
}

// Due reports whether the turn that has just ended is followed by a compaction.
func (c *compactor) Due(ctx context.Context, at *window.Moment) (bool, error) {
	if c.adviser == nil {
		return c.isOverTrigger(at.Tokens) && at.Tokens >= c.notBefore, nil
	}
	c.adviserSession.Checkpoint(at.Tokens)
	if at.Tokens < c.adviser.MinContextTokens {
		return false, nil
	}
	snapshot := c.adviser.Snapshot(adviser.WithMirrors(at.Context))
	if !c.adviser.Passes(at.Tokens, snapshot) {
		return false, nil
	}
	hint, err := c.adviserSession.Advise(at.Tokens, snapshot.Fingerprint(), func() (bool, error) {
		judgement, err := c.adviser.Judge(ctx, snapshot, c.chargingAsker(at))
		return c.adviser.Profile.Qualifies(judgement, adviser.Usage(at.Tokens, c.config.Window, c.config.Adviser.Budget)), err
	})
	return hint, c.warnUnlessFatal("the adviser", err)
}

// chargingAsker returns the adviser's asker, which notes a charge for each request.
func (c *compactor) chargingAsker(at *window.Moment) jev.AskerFunc {
	return func(ctx context.Context, request *jev.Request) (*jev.Reply, error) {
		c.adviserCharges = append(c.adviserCharges, charge{at.Position, c.jevCost(request.Tokens)})
		return c.asker.Ask(ctx, request)
	}
}

// warnUnlessFatal warns of an error that the hook would survive, and returns any other.
func (c *compactor) warnUnlessFatal(who string, err error) error {
	if err == nil || fatal.Is(err) {
		return err
	}
	c.warnings = append(c.warnings, fmt.Errorf("%s: %w", who, err))
	return nil
}

// Compact tries the arm and, if the hook would refuse its output, the host's summary.
func (c *compactor) Compact(ctx context.Context, at *window.Moment) ([]transcript.Message, *window.Round, error) {
	// The quiz is set on the conversation as it really was, so that what an earlier round lost still counts.
	original := corpus.Case{Kind: corpus.Blind, Format: c.format, Past: at.Original, Future: at.Future}
	t := trial.New(original, strategy.NewPast(at.Context, c.meter))
	t.Transcript = c.transcript
	round := &window.Round{}
	result, err := c.try(ctx, t, c.arm, round)
	switch {
	case err != nil || round.Outcome == strategy.NotTriggered:
		return nil, nil, err
	case round.Outcome == strategy.Compacted:
		c.notBefore = 0
		round.Summarised = c.arm.Role == record.Summarising
	case c.arm.Strategy == string(engine.Plus) && !at.Forced:
		// This plugin leaves the history alone, and waits until the window is five points fuller.
		c.notBefore = at.Tokens + c.config.Window/20
		return at.Context, round, nil
	case c.fallback == nil:
		return nil, round, nil
	default:
		summary := &window.Round{}
		result, err = c.try(ctx, t, c.fallback, summary)
		if summary.Outcome != strategy.Compacted {
			return nil, round, err
		}
		round.Summarised = true
	}
	c.adviserSession.Compact()
	c.score(t, result, round)
	return result.Messages, round, nil
}

// try compacts with an arm, and notes the outcome and the requests in round. It returns only a fatal error.
func (c *compactor) try(ctx context.Context, t *trial.Trial, arm *trial.Arm, round *window.Round) (*strategy.Result, error) {
	result, err := t.Compact(ctx, arm)
	if err != nil {
		round.Outcome = strategy.OutcomeOf(err)
		return nil, c.warnUnlessFatal(arm.Spec, err)
	}
	if result == nil {
		return nil, fatal.Errorf("%s needs the host's own summary, which exists only where the host compacted", arm.Spec)
	}
	round.Outcome = result.Outcome
	if result.Engine != nil {
		for _, request := range result.Engine.Plan.Requests {
			round.Requests++
			round.JevPrice += c.jevCost(request.Tokens)
		}
	}
	return result, nil
}

func (c *compactor) score(t *trial.Trial, result *strategy.Result, round *window.Round) {
	// A drawer keeps what earlier rounds filed, until a summary removes the pointers to it.
	if round.Summarised && len(result.Drawer) == 0 || c.filed == nil {
		c.filed = map[string]bool{}
	}
	for _, call := range result.Drawer {
		c.filed[call.Use.ID] = true
	}
	withDrawer := *result
	withDrawer.Drawer = list.Filter(transcript.Calls(t.Case.Past, 0), func(call transcript.Call) bool { return c.filed[call.Use.ID] })

	scored := t.Score(&withDrawer)
	round.Risks = scored.Risks
	round.Facts = len(scored.Grades)
	share := func(grade rune) *float64 {
		return new(float64(strings.Count(string(scored.Grades), string(grade))) / float64(round.Facts))
	}
	if round.Facts > 0 {
		round.Recall = share(recall.Kept)
		round.Recoverable = share(recall.Recoverable)
	}
}

// describe sums up the replay that c has been through.
func (c *compactor) describe(replay *window.Replay) Replay {
	out := Replay{Replay: *replay, AdviserRequests: len(c.adviserCharges), charges: c.adviserCharges}
	var turns []float64
	for i, round := range replay.Rounds {
		out.charges = append(out.charges, charge{round.Position, round.JevPrice})
		if round.Outcome != strategy.Compacted {
			out.FellBackAt = cmp.Or(out.FellBackAt, i+1)
			continue
		}
		if c.isOverTrigger(round.After) {
			out.StuckAt = cmp.Or(out.StuckAt, i+1)
		}
		if round.BreakEven != nil {
			turns = append(turns, *round.BreakEven*float64(replay.Turns)/float64(max(replay.Requests, 1)))
		}
	}
	out.JevPrice = out.jevPriceAt(replay.Length())
	out.BreakEvenTurns = stats.Median(turns)
	return out
}
