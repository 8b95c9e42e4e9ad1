package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// RoundsConfig describes the host through which transcripts are replayed.
type RoundsConfig struct {
	window.Options
	// Trigger is the share of the window from which a turn ends in a compaction. With ByAdviser, its hints decide.
	Trigger   float64       `json:"trigger"`
	ByAdviser bool          `json:"by_adviser"`
	Adviser   AdviserConfig `json:"adviser"`
	// Fallback is the model that writes the host's summary, named as a reader is, or empty.
	Fallback string `json:"fallback"`
}

// Rounds has each arm's replays of a corpus.
type Rounds struct {
	// Command is for the caller to set to what made this, if it is to be shown.
	Command string       `json:"-"`
	Config  RoundsConfig `json:"config"`
	Corpus  CorpusOrigin `json:"corpus"`
	Arms    []ArmRounds  `json:"arms"`
}

// ArmRounds are one arm's replays, with the mean of each round over those that reach it.
type ArmRounds struct {
	Label
	Replays []Replay    `json:"replays"`
	ByRound []RoundMean `json:"by_round"`
}

// A Replay is that of one session.
type Replay struct {
	Transcript string `json:"transcript"`
	window.Replay
	// StuckAt is the first round that leaves the context over the trigger, and FellBackAt the first that the hook refuses; 0 is none.
	StuckAt    int `json:"stuck_at"`
	FellBackAt int `json:"fell_back_at"`
	// BreakEvenTurns is the median over the strategy's own rounds of the turns that pay for one, at this session's requests a turn.
	BreakEvenTurns *float64 `json:"break_even_turns"`
	// JevPrice is that of the rounds' requests and the adviser's.
	JevPrice        float64 `json:"jev_price"`
	AdviserRequests int     `json:"adviser_requests"`
}

// Rounds replays every transcript with each arm.
func (r *Runner) Rounds(ctx context.Context, sources []corpus.Source, config RoundsConfig) (*Rounds, error) {
	model, err := r.compactor(&config)
	if err != nil {
		return nil, err
	}
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	all := eachSource(ctx, r, sources, func(source corpus.Source) *replayedSource { return r.replaySource(ctx, abort, source, model) })
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if err := r.finishPrograms(ctx); err != nil {
		return nil, err
	}
	run, seen := &Run{}, map[string]bool{}
	var readings []*reading
	var distinct []sessionReplays
	for _, out := range all {
		readings = append(readings, &out.reading)
		for _, replayed := range out.replayed {
			if t := replayed.transcript; !seen[t.ID] {
				seen[t.ID] = true
				run.Transcripts = append(run.Transcripts, t)
				distinct = append(distinct, replayed)
			}
		}
	}
	r.takeIn(&run.Manifest.Intake, readings)
	if run.settle(); len(run.Transcripts) == 0 {
		return nil, noTranscript(sources)
	}
	result := &Rounds{Config: config, Arms: make([]ArmRounds, len(r.Arms))}
	for i := range result.Arms {
		arm := &result.Arms[i]
		for _, out := range distinct {
			for _, byArm := range out.replays {
				replay := byArm[i]
				replay.Transcript = out.transcript.distinctName()
				arm.Replays = append(arm.Replays, replay)
			}
		}
		arm.Label, arm.ByRound = r.Arms[i].finalLabel(), meansByRound(arm.Replays)
	}
	err = run.Manifest.setProvenance(r.used())
	result.Corpus = run.origin()
	if r.Public {
		result.hideNames()
	}
	return result, err
}

func (r *Rounds) hideNames() {
	r.Config.Fallback = publicReader(r.Config.Fallback)
	r.Corpus.Provenance = publicProvenance(r.Corpus.Provenance)
	for i := range r.Arms {
		r.Arms[i].Label = r.Arms[i].public()
	}
}

// compactor returns one with all that every replay shares.
func (r *Runner) compactor(config *RoundsConfig) (*compactor, error) {
	c := &compactor{config: config, jevCost: r.jevCost}
	if config.Prefix >= config.Window {
		return nil, errors.New("the prefix leaves no room in the window")
	}
	if config.Fallback != "" {
		s, err := readerSpec(config.Fallback)
		if err != nil {
			return nil, err
		}
		s.name = modelSummary
		arms, err := buildModelSummary(s, &workshop{Services: r.Services})
		if err != nil {
			return nil, fmt.Errorf("--fallback: %w", err)
		}
		c.fallback = &arms[0]
	}
	if !config.ByAdviser {
		return c, nil
	}
	answering, err := r.adviserAsker()
	if err != nil {
		return nil, err
	} else if c.asker = answering.Asker; c.asker == nil {
		return nil, errors.New("the oracle cannot be the adviser of a replay; `advise` shows what it would achieve")
	}
	config.Adviser.Window = config.Window
	c.adviser, err = r.adviser(&config.Adviser)
	return c, err
}

// A replayedSource has the replays of each of a source's transcripts.
type replayedSource struct {
	reading
	replayed []sessionReplays
}

// replaySource calls abort with any error that ends the run.
func (r *Runner) replaySource(ctx context.Context, abort context.CancelCauseFunc, source corpus.Source, model *compactor) *replayedSource {
	out := &replayedSource{}
	sessions := out.open(source)
	out.replayed = make([]sessionReplays, len(sessions))
	r.share(len(sessions), func(i int) { out.replayed[i] = r.replay(ctx, abort, sessions[i], model) })
	for i, session := range sessions {
		out.warnings = append(out.warnings, session.Warnings(nil)...)
		for _, err := range slices.Concat(out.replayed[i].warnings...) {
			out.warnings = append(out.warnings, fmt.Errorf("%s: %w", source.Path, err))
		}
	}
	return out
}

// sessionReplays have an entry for each unbroken part of a transcript. A part's replays are by arm.
type sessionReplays struct {
	transcript *Transcript
	replays    [][]Replay
	warnings   [][]error
}

func (r *Runner) replay(ctx context.Context, abort context.CancelCauseFunc, session corpus.Session, model *compactor) sessionReplays {
	sessions := slices.DeleteFunc(window.Uncompacted(session.Transcript), func(messages []transcript.Message) bool { return len(messages) == 0 })
	t := r.newTranscript(session, history.HistoryOf(session.Transcript).ID, "")
	ctx = r.outlet.Secrets.WithTranscript(ctx, session.Transcript)
	out := sessionReplays{t, make([][]Replay, len(sessions)), make([][]error, len(sessions))}
	r.share(len(sessions), func(s int) {
		meter := &estimator.Meter{}
		for i := range r.Arms {
			c := *model
			c.format = session.Format
			c.arm, c.meter, c.warn = &r.Arms[i], meter, func(err error) { out.warnings[s] = append(out.warnings[s], err) }
			replay, err := window.Run(ctx, sessions[s], &c, c.config.Options, meter)
			if err != nil {
				abort(err)
				return
			}
			out.replays[s] = append(out.replays[s], c.describe(replay))
		}
	})
	return out
}

func (c *compactor) describe(replay *window.Replay) Replay {
	out := Replay{Replay: *replay, JevPrice: c.adviserPrice, AdviserRequests: c.adviserRequests}
	var turns []float64
	for i, round := range replay.Rounds {
		if out.JevPrice += round.JevPrice; round.Outcome != strategy.Compacted {
			out.FellBackAt = cmp.Or(out.FellBackAt, i+1)
		} else if float64(round.After) >= c.config.Trigger*float64(c.config.Window) {
			out.StuckAt = cmp.Or(out.StuckAt, i+1)
		}
		if round.BreakEven != nil && round.Outcome == strategy.Compacted {
			turns = append(turns, *round.BreakEven*float64(replay.Turns)/float64(max(replay.Requests, 1)))
		}
	}
	if turns != nil {
		out.BreakEvenTurns = &stats.Percentiles(turns, 0.5)[0]
	}
	return out
}
