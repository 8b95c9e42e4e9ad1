// Package advise says how well compact-adviser times its hints, by what compacting at each would have lost.
package advise

import (
	"context"
	"errors"
	"fmt"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/adviser"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/lineup"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/origin"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/internal/service"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/jev"
)

// A Report compares the adviser's hints with those of simpler policies.
type Report struct {
	Config   Config        `json:"config"`
	Corpus   origin.Origin `json:"corpus"`
	Asker    string        `json:"asker"`
	Evidence jev.Evidence  `json:"evidence"`
	// Strategy stands for the compaction that a hint leads to.
	Strategy string `json:"strategy"`
	// Checkpoints are ends of turns. Judged counts those that are large enough to ask about, and Failed those of them with no judgement.
	Checkpoints int `json:"checkpoints"`
	Judged      int `json:"judged"`
	Failed      int `json:"failed"`
	// Transcripts counts the sessions with a judged checkpoint.
	Transcripts int `json:"transcripts"`
	// Outgrown counts the transcripts that grew past the window. For those, the largest context is used as the window.
	Outgrown int      `json:"outgrew_window"`
	Policies []Policy `json:"policies"`
}

// A checkpoint is the end of a turn.
type checkpoint struct {
	stretch, tokens int
	afterCompaction bool
	// usage is how full the context is, from 0 to 1.
	usage       float64
	fingerprint string
	// largeEnough is set if the adviser would ask here. Then there is a judgement and a number of lost facts, or an error.
	largeEnough bool
	judgement   adviser.Judgement
	lost        int
	err         error
	hinted      bool
}

type judge struct {
	adviser *adviser.Adviser
	asker   *service.Asker
	arm     *trial.Arm
}

// Run replays the adviser with the scanner's one asker. The scanner's one arm stands for a compaction.
func Run(ctx context.Context, s *scan.Scanner, sources []corpus.Source, config Config) (*Report, error) {
	a, asker, err := config.Open(s)
	if err != nil {
		return nil, err
	}
	found, err := scan.Cases(ctx, s, sources, cutAtTurns, judge{a, asker, &s.Arms[0]}.examine)
	if err != nil {
		return nil, err
	}

	r := &Report{Config: config, Corpus: origin.Of(found.Run), Asker: asker.Name, Evidence: asker.Evidence, Strategy: s.Arms[0].FullSpec()}
	var sessions []session
	for _, transcripts := range found.Run.Sessions() {
		var judged []*checkpoint
		for _, t := range transcripts {
			checkpoints := found.Of(t)
			r.setUsage(checkpoints)
			markHints(checkpoints, a)
			judged = append(judged, r.count(checkpoints)...)
		}
		if len(judged) > 0 {
			sessions = append(sessions, session{figure.ProjectOf(transcripts), judged})
		}
	}
	if len(sessions) == 0 {
		return nil, fmt.Errorf("of %d ends of turns, %d are large enough for the adviser to ask about, and none could be judged", r.Checkpoints, r.Judged)
	}
	r.Transcripts = len(sessions)
	r.Policies = policies(sessions, &a.Profile)
	return r, nil
}

func cutAtTurns(session *scan.Session) []corpus.Case {
	cases, err := corpus.Checkpoints(session.Read.Transcript)
	if err != nil {
		session.Refuse(err)
	}
	return cases
}

// examine asks at every checkpoint that is large enough, whatever the cooldowns, so that any floor can be tried afterwards.
func (j judge) examine(ctx context.Context, cut *scan.Case) *checkpoint {
	past := cut.Past
	c := &checkpoint{stretch: cut.Case.Stretch, tokens: cut.Case.HostTokens, afterCompaction: cut.Case.AfterCompaction}
	if c.tokens == 0 {
		c.tokens = past.Meter.Size(past.Messages).Tokens
	}
	if c.tokens < j.adviser.MinContextTokens {
		return c
	}
	snapshot := j.adviser.Snapshot(adviser.WithMirrors(past.Messages))
	c.fingerprint = snapshot.Fingerprint()
	c.largeEnough = j.adviser.Passes(c.tokens, snapshot)
	if !c.largeEnough {
		return c
	}

	c.lost, c.err = j.countLost(ctx, cut.Trial)
	switch {
	case c.err != nil:
	case j.asker.Evidence != jev.Foreseen:
		c.judgement, c.err = j.adviser.Judge(ctx, snapshot, j.asker.Asker)
	case c.lost == 0:
		c.judgement = adviser.Judgement{Finished: 1, HandsOn: 1}
	}
	if c.err != nil {
		cut.Fail("this case", c.err)
	}
	return c
}

// countLost counts the needed facts that a compaction would lose.
func (j judge) countLost(ctx context.Context, t *trial.Trial) (lost int, _ error) {
	result, err := t.Compact(ctx, j.arm)
	if err != nil {
		return 0, err
	}
	if result == nil || !result.Outcome.HasOutput() {
		return 0, errors.New(j.arm.FullSpec() + " has no output here")
	}
	for i, grade := range t.Grade(result) {
		if grade == recall.Lost && figure.Needed.Has(&t.Quiz().Facts[i].Traits) {
			lost++
		}
	}
	return lost, nil
}

// count adds checkpoints to the report's totals, and returns those that have a judgement.
func (r *Report) count(checkpoints []*checkpoint) []*checkpoint {
	asked := list.Filter(checkpoints, func(c *checkpoint) bool { return c.largeEnough })
	judged := list.Filter(asked, func(c *checkpoint) bool { return c.err == nil })
	r.Checkpoints += len(checkpoints)
	r.Judged += len(asked)
	r.Failed += len(asked) - len(judged)
	return judged
}

// setUsage says how full each checkpoint of one transcript is. A host holds no more than its window, so a larger context shows a larger window.
func (r *Report) setUsage(checkpoints []*checkpoint) {
	size := r.Config.Window
	for _, c := range checkpoints {
		size = max(size, c.tokens)
	}
	if size > r.Config.Window {
		r.Outgrown++
	}
	for _, c := range checkpoints {
		c.usage = adviser.Usage(c.tokens, size, r.Config.Budget)
	}
}

// markHints marks the hints that the plugin would show to a person who follows none.
func markHints(checkpoints []*checkpoint, a *adviser.Adviser) {
	for _, stretch := range list.Runs(checkpoints, func(c *checkpoint) int { return c.stretch }) {
		session := adviser.Session{Compacted: stretch[0].afterCompaction}
		for _, c := range stretch {
			session.Checkpoint(c.tokens)
			if c.largeEnough {
				qualifies := func() (bool, error) { return a.Profile.Qualifies(c.judgement, c.usage), c.err }
				c.hinted, _ = session.Advise(c.tokens, c.fingerprint, qualifies)
			}
		}
	}
}

// Config is the settings of compact-adviser.
type Config struct {
	// Profile and Wording are paths, or empty for the defaults.
	Profile          string `json:"profile"`
	Wording          string `json:"wording"`
	MinContextTokens int    `json:"min_context_tokens"`
	// Window is the size at which the host would compact, and Budget the person's own limit, or 0.
	Window int `json:"window"`
	Budget int `json:"context_budget"`
}

// Open returns the adviser with these settings, and the scanner's one asker.
func (c Config) Open(s *scan.Scanner) (*adviser.Adviser, *service.Asker, error) {
	a := adviser.New()
	a.MinContextTokens = c.MinContextTokens
	a.Secrets = s.Services.JevKeys()
	if c.Wording != "" {
		wording, err := lineup.ReadWording(a.Wording, s.Files.Locate(c.Wording))
		if err != nil {
			return nil, nil, fmt.Errorf("the adviser's wording: %w", err)
		}
		a.Wording = wording
	}
	if c.Profile != "" {
		data, err := textfile.Read(c.Profile)
		if err != nil {
			return nil, nil, err
		}
		if err := a.SetProfile(data); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", c.Profile, err)
		}
	}
	askers, err := s.Services.OpenAskers(s.Config.Askers)
	if err != nil {
		return nil, nil, err
	}
	if len(askers) > 1 {
		return nil, nil, errors.New("the adviser takes one asker")
	}
	return a, askers[0], nil
}
