package bench

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/adviser"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/jev"
)

// AdviserConfig is the settings of compact-adviser.
type AdviserConfig struct {
	// Profile and Wording are paths, or empty for the defaults.
	Profile          string `json:"profile"`
	Wording          string `json:"wording"`
	MinContextTokens int    `json:"min_context_tokens"`
	// Window is the size at which the host would compact, and Budget the person's own limit, or 0.
	Window int `json:"window"`
	Budget int `json:"context_budget"`
}

func (s *Services) adviser(config *AdviserConfig) (*adviser.Adviser, error) {
	a := adviser.New()
	a.MinContextTokens, a.Secrets = config.MinContextTokens, systemone.Keys(s.access.Getenv)
	if config.Wording != "" {
		if err := s.setWording(&a.Wording)(config.Wording); err != nil {
			return nil, fmt.Errorf("the adviser's wording: %w", err)
		}
	}
	if config.Profile == "" {
		return a, nil
	}
	data, err := textfile.Read(config.Profile)
	if err == nil {
		if err = a.SetProfile(data); err != nil {
			err = fmt.Errorf("%s: %w", config.Profile, err)
		}
	}
	return a, err
}

func (r *Runner) adviserAsker() (*asker, error) {
	askers, err := r.openAskers(r.Config.Askers)
	if err != nil {
		return nil, err
	} else if len(askers) > 1 {
		return nil, errors.New("the adviser takes one asker")
	}
	return askers[0], nil
}

// Advice says how well hints are timed, judged by what compacting at each would have lost.
type Advice struct {
	Config   AdviserConfig `json:"config"`
	Corpus   CorpusOrigin  `json:"corpus"`
	Asker    string        `json:"asker"`
	Evidence jev.Evidence  `json:"evidence"`
	// Strategy stands for the compaction that a hint leads to.
	Strategy string `json:"strategy"`
	// Checkpoints are ends of turns. Judged counts those that pass the gates on size, and Failed those of them with no judgement.
	Checkpoints int `json:"checkpoints"`
	Judged      int `json:"judged"`
	Failed      int `json:"failed"`
	// Transcripts counts the sessions with a judged checkpoint.
	Transcripts int `json:"transcripts"`
	// Outgrown counts those whose context was at times larger than the window. Their largest stands for it.
	Outgrown int      `json:"outgrew_window"`
	Policies []Policy `json:"policies"`
}

type checkpoint struct {
	stretch, tokens, lost int
	afterCompaction       bool
	usage                 float64
	fingerprint           string
	// passes is set if it is large enough to ask about. Then it has a judgement or an error.
	passes    bool
	judgement adviser.Judgement
	err       error
	hinted    bool
}

// Advise replays the adviser with the runner's one asker. Its one arm stands for a compaction.
func (r *Runner) Advise(ctx context.Context, sources []corpus.Source, config AdviserConfig) (*Advice, error) {
	a, err := r.adviser(&config)
	if err != nil {
		return nil, err
	}
	answering, err := r.adviserAsker()
	if err != nil {
		return nil, err
	}
	run, found, err := runStudy(ctx, r, sources, corpus.Checkpoints, func(ctx context.Context, t *Trial) (*checkpoint, error) {
		c := &checkpoint{stretch: t.Case.Stretch, tokens: t.Case.HostTokens, afterCompaction: t.Case.AfterCompaction}
		if c.tokens == 0 {
			c.tokens = t.Past.Meter.Size(t.Past.Messages).Tokens
		}
		if c.tokens >= a.MinContextTokens {
			c.err = r.judge(ctx, t, a, answering, c)
		}
		return c, c.err
	})
	if err != nil {
		return nil, err
	}
	advice := &Advice{Config: config, Corpus: run.origin(), Asker: answering.name, Evidence: answering.evidence, Strategy: r.Arms[0].FullSpec()}
	var judged [][]*checkpoint
	for _, transcripts := range BySession(run.Transcripts) {
		var all []*checkpoint
		for _, t := range transcripts {
			start := len(all)
			for _, c := range t.Cases {
				all = append(all, found[c])
			}
			advice.setUsage(all[start:])
			replaySession(all[start:], a)
		}
		advice.count(all)
		if all = slices.DeleteFunc(all, func(c *checkpoint) bool { return !c.passes || c.err != nil }); len(all) > 0 {
			judged = append(judged, all)
		}
	}
	if advice.Transcripts, advice.Policies = len(judged), policies(judged, &a.Profile); len(judged) == 0 {
		return nil, fmt.Errorf("of %d ends of turns, %d are large enough for the adviser to ask about, and none could be judged", advice.Checkpoints, advice.Judged)
	}
	return advice, nil
}

func (a *Advice) count(checkpoints []*checkpoint) {
	for _, c := range checkpoints {
		if a.Checkpoints++; c.passes {
			a.Judged++
		}
		if c.err != nil {
			a.Failed++
		}
	}
}

// setUsage says how full each checkpoint of one transcript is. No host holds more than its window.
func (a *Advice) setUsage(checkpoints []*checkpoint) {
	window := a.Config.Window
	for _, c := range checkpoints {
		window = max(window, c.tokens)
	}
	if window > a.Config.Window {
		a.Outgrown++
	}
	for _, c := range checkpoints {
		c.usage = adviser.Usage(c.tokens, window, a.Config.Budget)
	}
}

// judge asks at every checkpoint that is large enough, whatever the cooldowns, so that any floor can be tried.
func (r *Runner) judge(ctx context.Context, t *Trial, a *adviser.Adviser, answering *asker, c *checkpoint) error {
	snapshot := a.Snapshot(adviser.WithMirrors(t.Past.Messages))
	if c.passes, c.fingerprint = a.Passes(c.tokens, snapshot), snapshot.Fingerprint(); !c.passes {
		return nil
	}
	result, err := t.compact(ctx, &r.Arms[0])
	if err != nil {
		return err
	} else if result == nil || !result.Outcome.HasOutput() {
		return errors.New(r.Arms[0].FullSpec() + " has no output here")
	}
	for i, grade := range t.Quiz.Grade(result.Kept(), result.Drawer...) {
		if grade == recall.Lost && needed.has(&t.Quiz.Facts[i].Traits) {
			c.lost++
		}
	}
	if answering.evidence != jev.Foreseen {
		c.judgement, err = a.Judge(ctx, snapshot, answering.Asker)
	} else if c.lost == 0 {
		c.judgement = adviser.Judgement{Finished: 1, HandsOn: 1}
	}
	return err
}

// replaySession marks the hints that the plugin would show to a person who follows none.
func replaySession(checkpoints []*checkpoint, a *adviser.Adviser) {
	var session adviser.Session
	for i, c := range checkpoints {
		if i == 0 || c.stretch != checkpoints[i-1].stretch {
			session = adviser.Session{Compacted: c.afterCompaction}
		}
		if session.Checkpoint(c.tokens); c.passes {
			c.hinted, _ = session.Advise(c.tokens, c.fingerprint, func() (bool, error) { return a.Profile.Qualifies(c.judgement, c.usage), c.err })
		}
	}
}
