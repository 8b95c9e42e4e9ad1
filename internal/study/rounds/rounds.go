// Package rounds replays a corpus through a context window with each arm, and sums up what repeated compaction costs.
package rounds

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/adviser"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/origin"
	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/study/advise"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// Config describes the host through which transcripts are replayed.
type Config struct {
	window.Options
	// Trigger is the share of the window from which a turn ends in a compaction. With ByAdviser, its hints decide.
	Trigger   float64       `json:"trigger"`
	ByAdviser bool          `json:"by_adviser"`
	Adviser   advise.Config `json:"adviser"`
	// Fallback is the model that writes the host's summary, named as a reader is, or empty.
	Fallback string `json:"fallback"`
	// Command is the one that made the replays, if it is to be shown.
	Command string `json:"-"`
}

// A Report has each arm's replays of a corpus.
type Report struct {
	Config Config        `json:"config"`
	Corpus origin.Origin `json:"corpus"`
	Arms   []Arm         `json:"arms"`
}

// An Arm has its replays, with the mean of each round over the replays that reach it.
type Arm struct {
	record.Label
	Replays []Replay `json:"replays"`
	ByRound []Mean   `json:"by_round"`
}

// A Replay is that of one session.
type Replay struct {
	Transcript string `json:"transcript"`
	window.Replay
	// StuckAt is the first round that leaves the context over the trigger, and FellBackAt the first that the hook refuses. 0 is none.
	StuckAt    int `json:"stuck_at"`
	FellBackAt int `json:"fell_back_at"`
	// BreakEvenTurns is how many turns it takes for a round to pay for itself, at this session's requests a turn.
	// It is the median over the strategy's own rounds.
	BreakEvenTurns *float64 `json:"break_even_turns"`
	// JevPrice is that of the rounds' requests and the adviser's.
	JevPrice        float64 `json:"jev_price"`
	AdviserRequests int     `json:"adviser_requests"`
}

// Run replays every transcript with each arm.
func Run(ctx context.Context, s *scan.Scanner, sources []corpus.Source, config Config) (*Report, error) {
	h, err := newHost(s, &config)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	replays := map[*scan.Session][][]Replay{}
	found, err := s.Sessions(ctx, sources, func(ctx context.Context, session *scan.Session) {
		parts := h.replay(ctx, session, s.Arms)
		mu.Lock()
		defer mu.Unlock()
		replays[session] = parts
	})
	if err != nil {
		return nil, err
	}

	// Of several copies of one transcript, only the first counts.
	copies := list.Groups(found.Sessions, func(session *scan.Session) string { return session.Kept.ID })
	sessions := list.Map(copies, func(same []*scan.Session) *scan.Session { return same[0] })
	run := &record.Run{Manifest: record.Manifest{Intake: found.Intake}}
	run.SetTranscripts(list.Map(sessions, func(session *scan.Session) *record.Transcript { return session.Kept }))
	if err := run.Manifest.SetProvenance(s.Services.Used()); err != nil {
		return nil, err
	}
	if s.Public {
		config.Fallback = public.Model(config.Fallback)
		run = run.WithPublicLabels()
	}

	r := &Report{Config: config, Corpus: origin.Of(run)}
	for i := range s.Arms {
		arm := Arm{Label: s.Arms[i].FinalLabel()}
		if s.Public {
			arm.Label = arm.Public()
		}
		for _, session := range sessions {
			for _, byArm := range replays[session] {
				byArm[i].Transcript = session.Kept.ShownName()
				arm.Replays = append(arm.Replays, byArm[i])
			}
		}
		arm.ByRound = meansByRound(arm.Replays)
		r.Arms = append(r.Arms, arm)
	}
	return r, nil
}

// A host is what every replay shares.
type host struct {
	config  *Config
	jevCost func(tokens int) float64
	// fallback writes the host's summary. It may be nil.
	fallback *trial.Arm
	// adviser and asker are nil if the trigger is a percentage.
	adviser *adviser.Adviser
	asker   jev.Asker
}

func newHost(s *scan.Scanner, config *Config) (*host, error) {
	if config.Prefix >= config.Window {
		return nil, errors.New("the prefix leaves no room in the window")
	}
	h := &host{config: config, jevCost: s.Services.JevCost}
	if config.Fallback != "" {
		arm, err := s.ModelSummary(spec.ParseModel(config.Fallback))
		if err != nil {
			return nil, fmt.Errorf("--fallback: %w", err)
		}
		h.fallback = &arm
	}
	if !config.ByAdviser {
		return h, nil
	}
	config.Adviser.Window = config.Window
	a, asker, err := config.Adviser.Open(s)
	if err != nil {
		return nil, err
	}
	if asker.Asker == nil {
		return nil, errors.New("the oracle cannot be the adviser of a replay; `advise` shows what it would achieve")
	}
	h.adviser = a
	h.asker = asker.Asker
	return h, nil
}

// replay returns, for each unbroken part of a session, the replay of each arm.
func (h *host) replay(ctx context.Context, session *scan.Session, arms []trial.Arm) [][]Replay {
	parts := list.Filter(window.Uncompacted(session.Read.Transcript), func(messages []transcript.Message) bool { return len(messages) > 0 })
	replays := make([][]Replay, len(parts))
	warnings := make([][]error, len(parts))
	session.Each(len(parts), func(part int) {
		meter := &estimator.Meter{}
		for i := range arms {
			c := &compactor{host: h, arm: &arms[i], transcript: session.Kept.ID, format: session.Read.Format, meter: meter}
			replay, err := window.Run(ctx, parts[part], c, h.config.Options, meter)
			if err != nil {
				session.Abort(err)
				return
			}
			replays[part] = append(replays[part], c.describe(replay))
			warnings[part] = append(warnings[part], c.warnings...)
		}
	})
	session.Warnings = session.Read.Warnings(nil)
	for _, err := range slices.Concat(warnings...) {
		session.Warnings = append(session.Warnings, fmt.Errorf("%s: %w", session.Read.Path, err))
	}
	return replays
}

// A Mean is that of one round over the Sessions that reach it.
type Mean struct {
	Sessions int `json:"sessions"`
	// Refused counts those in which the hook did not use the strategy's output, and FellBack those of them in which
	// a summary took its place. A refused round frees nothing, and has no recall or flags.
	Refused  int      `json:"refused"`
	FellBack int      `json:"fell_back"`
	Before   *float64 `json:"tokens_before"`
	Freed    *float64 `json:"freed"`
	Ceiling  *float64 `json:"ceiling"`

	FloorUser      *float64 `json:"floor_user"`
	FloorAssistant *float64 `json:"floor_assistant"`
	FloorHost      *float64 `json:"floor_host"`

	Recall      *float64 `json:"recall"`
	Recoverable *float64 `json:"recoverable"`
	// HighFlags counts the faults of high severity.
	HighFlags *float64 `json:"high_flags"`
	Requests  *float64 `json:"requests"`
}

func meansByRound(replays []Replay) []Mean {
	var byRound [][]window.Round
	for _, replay := range replays {
		for i, round := range replay.Rounds {
			if i == len(byRound) {
				byRound = append(byRound, nil)
			}
			byRound[i] = append(byRound[i], round)
		}
	}
	return list.Map(byRound, meanOf)
}

func meanOf(all []window.Round) Mean {
	m := Mean{Sessions: len(all)}
	for i, r := range all {
		if r.Outcome == strategy.Compacted {
			continue
		}
		m.Refused++
		if r.Summarised {
			m.FellBack++
		}
		all[i] = window.Round{Before: r.Before, Ceiling: r.Ceiling, Floor: r.Floor, Requests: r.Requests}
	}
	share := func(of func(window.Round) *float64) *float64 { return stats.Mean(optional.Known(list.Map(all, of))) }
	count := func(of func(window.Round) int) *float64 {
		return share(func(r window.Round) *float64 { return new(float64(of(r))) })
	}
	m.Before = count(func(r window.Round) int { return r.Before })
	m.FloorUser = count(func(r window.Round) int { return r.Floor.User })
	m.FloorAssistant = count(func(r window.Round) int { return r.Floor.Assistant })
	m.FloorHost = count(func(r window.Round) int { return r.Floor.Host })
	m.Requests = count(func(r window.Round) int { return r.Requests })
	m.Freed = share(func(r window.Round) *float64 { return &r.Freed })
	m.Ceiling = share(func(r window.Round) *float64 { return &r.Ceiling })
	m.Recall = share(func(r window.Round) *float64 { return r.Recall })
	m.Recoverable = share(func(r window.Round) *float64 { return r.Recoverable })
	m.HighFlags = share(func(r window.Round) *float64 {
		if r.Risks == nil {
			return nil
		}
		return new(float64(r.HighFlags()))
	})
	return m
}
