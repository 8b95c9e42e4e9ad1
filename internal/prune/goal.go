package prune

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/transcript"
)

// goal returns what Jev is told that the user wants.
func goal(messages []transcript.Message, opts engine.AskOptions) string {
	if opts.Goal != "" {
		return opts.Goal
	}
	var prompts []string
	for _, i := range lastThree(messages, isUserText) {
		prompts = append(prompts, truncate(opts.Wording, messages[i].Text, 500))
	}
	return strings.Join(prompts, "\n")
}

// GoalSources returns, in order, the indexes of the messages that the plugin makes its goal of inside
// its host, which does not hand it every message. inferred is false if the goal is an option, or Jev is not asked.
func (p *Plan) GoalSources() (sources []int, inferred bool) {
	if p.options.Goal != "" || len(p.Requests) == 0 {
		return nil, false
	}
	return lastThree(p.Messages, func(m *transcript.Message) bool { return isUserText(m) && m.ReachesPlugin() }), true
}

func isUserText(m *transcript.Message) bool {
	return m.Role == transcript.User && len(m.Results) == 0 && m.HasText()
}

// lastThree returns, in order, the indexes of the last three messages that match.
func lastThree(messages []transcript.Message, matches func(*transcript.Message) bool) []int {
	var found []int
	for i := len(messages) - 1; i >= 0 && len(found) < 3; i-- {
		if matches(&messages[i]) {
			found = append(found, i)
		}
	}
	slices.Reverse(found)
	return found
}
