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
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/origin"
	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/study/advise"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/internal/window"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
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
	// Sessions counts them all. A transcript and those of its subagents are one.
	Sessions int `json:"sessions"`
	// Answer is nil if nothing was ever compacted.
	Answer *Answer `json:"answer"`
	Arms   []Arm   `json:"arms"`
}

// An Arm has its replays, with the mean of each round over the sessions that reach it.
type Arm struct {
	record.Label
	Replays []Replay `json:"replays"`
	ByRound []Mean   `json:"by_round"`
}

// A Replay is that of one unbroken part of a transcript.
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

	charges []charge
}

// jevPriceAt returns what Jev was paid up to a position, inclusive.
func (r Replay) jevPriceAt(position int) (dollars float64) {
	for _, c := range r.charges {
		if c.position <= position {
			dollars += c.dollars
		}
	}
	return dollars
}

// Run replays every transcript with each arm.
func Run(ctx context.Context, s *scan.Scanner, sources []corpus.Source, config Config) (*Report, error) {
	h, err := newHost(s, &config)
	if err != nil {
		return nil, err
	}
	var mu sync.Mutex
	replays := map[*record.Transcript][]conversation{}
	found, err := s.Sessions(ctx, sources, func(ctx context.Context, read *scan.Session) {
		conversations := h.replay(ctx, read, s.Arms)
		mu.Lock()
		defer mu.Unlock()
		replays[read.Kept] = conversations
	})
	if err != nil {
		return nil, err
	}

	found.MarkSessions()
	// Of several copies of one transcript, only the first counts.
	copies := list.Groups(found.Sessions, func(read *scan.Session) string { return read.Kept.ID })
	transcripts := list.Map(copies, func(same []*scan.Session) *record.Transcript { return same[0].Kept })
	run := &record.Run{Manifest: record.Manifest{Intake: found.Intake}}
	run.SetTranscripts(transcripts)
	if err := run.Manifest.SetProvenance(s.Services.Used()); err != nil {
		return nil, err
	}
	sessions := sessionsOf(run, replays)
	if s.Public {
		config.Fallback = public.Model(config.Fallback)
		run = run.WithPublicLabels()
	}

	r := &Report{Config: config, Corpus: origin.Of(run), Sessions: len(sessions)}
	for i := range s.Arms {
		arm := Arm{Label: s.Arms[i].FinalLabel()}
		if s.Public {
			arm.Label = arm.Public()
		}
		for _, t := range transcripts {
			for _, c := range replays[t] {
				c.byArm[i].Transcript = t.ShownName()
				arm.Replays = append(arm.Replays, c.byArm[i])
			}
		}
		arm.ByRound = meansByRound(sessions, ofArm(i))
		r.Arms = append(r.Arms, arm)
	}
	r.Answer = answerOf(sessions, r.Arms)
	return r, nil
}

func sessionsOf(run *record.Run, replays map[*record.Transcript][]conversation) []session {
	return list.Map(run.Sessions(), func(transcripts []*record.Transcript) session {
		s := session{project: figure.ProjectOf(transcripts)}
		for _, t := range transcripts {
			s.conversations = append(s.conversations, replays[t]...)
		}
		return s
	})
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

// A conversation has the replays of one unbroken part of a transcript.
type conversation struct {
	// logged has the host's real compactions, and byArm those of each arm.
	logged Replay
	byArm  []Replay
}

// A session has the conversations of a transcript, of its subagents, and of any other file of the same session.
type session struct {
	project       string
	conversations []conversation
}

// A chooser picks one of a conversation's replays.
type chooser func(conversation) Replay

func asLogged(c conversation) Replay { return c.logged }

func ofArm(i int) chooser { return func(c conversation) Replay { return c.byArm[i] } }

// replay replays each conversation of a transcript as it was logged, and with each arm.
func (h *host) replay(ctx context.Context, read *scan.Session, arms []trial.Arm) []conversation {
	parts := window.Conversations(read.Read.Transcript)
	replays := make([]conversation, len(parts))
	warnings := make([][]error, len(parts))
	read.Each(len(parts), func(part int) {
		meter := &estimator.Meter{}
		for i := range arms {
			c := &compactor{host: h, arm: &arms[i], transcript: read.Kept.ID, format: read.Read.Format, meter: meter}
			replay, err := window.Run(ctx, parts[part].Messages, c, h.config.Options, meter)
			if err != nil {
				read.Abort(err)
				return
			}
			replays[part].byArm = append(replays[part].byArm, c.describe(replay))
			warnings[part] = append(warnings[part], c.warnings...)
		}
		replays[part].logged = Replay{Replay: *window.AsLogged(parts[part], h.config.Options, meter)}
	})
	read.Warnings = read.Read.Warnings(nil)
	for _, err := range slices.Concat(warnings...) {
		read.Warnings = append(read.Warnings, fmt.Errorf("%s: %w", read.Read.Path, err))
	}
	return replays
}
