package strategy

import (
	"context"
	"regexp"
	"slices"
	"time"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/transcript"
)

// FastJev is the fast-jev-compaction plugin, or the variant of it that Options name.
type FastJev struct {
	Options engine.Options
	Asker   jev.Asker
	// AskerName identifies the asker. Strategies with the same name, if it is not empty, and the same
	// [engine.AskOptions] ask about a past only once.
	AskerName string
	// Budget, if set, keeps calls by the rank of their scores, in place of the threshold.
	Budget *Budget
}

// An answersKey is all that the answers about a past depend on.
type answersKey struct {
	options engine.AskOptions
	asker   string
}

// Compact prunes the past. Its timing includes the work that it shared with others.
func (s FastJev) Compact(ctx context.Context, past *Past) (*Result, error) {
	opts := s.Options.AskOptions
	plan := once(past.plans, opts, func() (*prune.Plan, error) { return prune.Prepare(past.Messages, opts) })
	if plan.err != nil {
		return nil, plan.err
	}
	if s.AskerName == "" {
		delete(past.answers, answersKey{options: opts})
	}
	answers := once(past.answers, answersKey{opts, s.AskerName}, func() (*prune.Answers, error) { return plan.value.Ask(ctx, s.Asker) })
	if answers.err != nil {
		return nil, answers.err
	}
	start := time.Now()
	var result *Result
	if s.Budget == nil {
		result = s.output(plan.value.Apply(answers.value.Scores, s.Options))
	} else {
		result = s.byRank(past, plan.value, answers.value.Scores)
	}
	if result == nil {
		return &Result{Outcome: Infeasible}, nil
	}
	result.Timing = &Timing{Local: plan.took + time.Since(start), Asker: &answers.value.Latency}
	return result, nil
}

// output returns what the variant's host would store.
func (s FastJev) output(pruned *prune.Result) *Result {
	result := &Result{Messages: pruned.Messages, Engine: pruned}
	if pruned.Fallback {
		result.Outcome = Fallback
	}
	for _, call := range pruned.Moved {
		result.Drawer = append(result.Drawer, call.Call)
	}
	if s.Options.Variant == engine.OpenCode {
		result.Messages = Summary(pruned.Render(s.Options.Wording))
		result.Quoted = asRendered(pruned.Messages)
	}
	return result
}

// asRendered cuts each input where rendering does. It closes the JSON string that the cut falls in, so that its start can be read.
func asRendered(messages []transcript.Message) []transcript.Message {
	quoted := append([]transcript.Message{}, messages...)
	for i := range quoted {
		quoted[i].Uses = slices.Clone(quoted[i].Uses)
		for j, use := range quoted[i].Uses {
			if head := jstext.First(use.Input, prune.RenderedInputChars); head != use.Input {
				quoted[i].Uses[j].Input = openEscape.ReplaceAllString(head, "") + `…"`
			}
		}
	}
	return quoted
}

var openEscape = regexp.MustCompile(`\\+(u[0-9a-f]{0,3})?$`)
