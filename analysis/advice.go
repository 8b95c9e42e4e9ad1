package analysis

import (
	"cmp"
	"fmt"

	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/stats"
)

// Advice says what to do about a run's answer.
type Advice struct {
	// Action is "install_hook", "keep_hook", "use_plugin", "change_nothing", "too_little_data", "no_summaries" or "not_real_logs".
	Action string `json:"action"`
	// Text is the advice in sentences. Command acts on it, unless it is empty.
	Text    string `json:"text"`
	Command string `json:"command"`
}

// PublicResult is what results/public shows, to quote where a run cannot answer by itself. A test holds it to that run.
const PublicResult = "On 97 public sessions, which are not yours, the simulated plugin lost to a summary of its size (recall 52% against 61%). " +
	"jevbench's hook, which adds excerpts of old tool calls to the summary, is smaller, and beat a summary of its size (69% against 54%). Both gaps are beyond noise."

// hookFolders has the usual folder of the logs of each host that has a hook. The host and its format have the same name.
var hookFolders = map[string]string{"claude-code": "~/.claude/projects", "codex": "~/.codex/sessions", "pi": "~/.pi/agent/sessions"}

// adviceOf advises a strategy of ours only if it wins on the run's own logs, beyond noise.
func adviceOf(s *Summary) *Advice {
	a := s.Answer
	if a == nil {
		return nil
	}
	switch {
	case s.Corpus.Synthetic == s.Corpus.Transcripts:
		return &Advice{"not_real_logs", "These sessions are made up, so they say nothing about your agent. " + PublicResult +
			" To find out about your own, run it on your agent's logs:", "jevbench run " + hookFolders["claude-code"]}
	case !a.AtCompactions && s.SummariesMissing && a.Cases > 0 && s.Observed.Sessions >= stats.MinPairs:
		strategies := " --strategy " + spec.ModelSummary + ":model=NAME --strategy " + spec.WithExcerpts + " --strategy " + spec.ExcerptsControl
		return &Advice{"no_summaries", "Change nothing on this evidence, as no choice could be set against your agent's summary. " + PublicResult +
			" To test the hook on your logs, let a model of your choice write the summaries. That sends it the logs, and may cost money:",
			"jevbench run " + cmp.Or(hookFolders[a.Format], "FOLDER") + " --cases boundary" + strategies}
	case !a.AtCompactions || a.Sessions < stats.MinPairs:
		return tooLittleData(s)
	}
	return adviceAtCompactions(s)
}

func tooLittleData(s *Summary) *Advice {
	const action = "too_little_data"
	needed := fmt.Sprintf("at least %d sessions that were compacted", stats.MinPairs)
	if s.SummariesMissing {
		needed += ", and a model to write summaries in place of those that cannot be read (the advice will then say how)"
	}
	text := "Too little data, so change nothing yet. An answer takes " + needed + ". " + PublicResult + " When you have more, run it on all your logs"
	if folder, ok := hookFolders[s.Answer.Format]; ok {
		return &Advice{action, text + ":", "jevbench run " + folder}
	}
	return &Advice{action, text + ".", ""}
}

func adviceAtCompactions(s *Summary) *Advice {
	a := s.Answer
	hook, plugin := a.Choice(WithHook), a.Choice(Plugin)
	const limit = "The summary stays, as it carries intent, which recall cannot see. No effect on task success has been measured."
	switch {
	case plugin.Wins() && !s.LacksJev(plugin.Label) && *plugin.Recall > *hook.Recall:
		return &Advice{"use_plugin", "Use the fast-jev plugin: with Jev's real answers it kept the most. Check its thresholds on your logs first:",
			"jevbench calibrate " + cmp.Or(hookFolders[a.Format], "FOLDER") + " --asker live"}
	case hook.Wins() && s.Observed != nil && s.Observed.WithHook != nil:
		return &Advice{"keep_hook", "Keep jevbench's hook, which these logs show to be on. " + hookGain(a) + " " + limit, ""}
	case hook.Wins() && hookFolders[a.Format] != "":
		return &Advice{"install_hook", "Install jevbench's hook. After each compaction it adds about 2,400 tokens of excerpts from old tool calls. " +
			hookGain(a) + " " + limit, "jevbench hook install " + a.Format}
	case hook.Wins():
		return &Advice{"change_nothing", "Change nothing: excerpts from old tool calls would help, but jevbench has no hook that adds them in this agent. " +
			hookGain(a) + " To paste them in by hand:", "jevbench compact FILE --format markdown"}
	}
	return &Advice{"change_nothing", "Change nothing. " + hookDoubt(hook) + " Nothing here shows that the plugin would do better.", ""}
}

func hookGain(a *Answer) string {
	hook := a.Choice(WithHook)
	text := "Recall is " + prose.Points(*hook.Recall) + "% with the excerpts"
	// Where the hook was on, what the host kept has the excerpts too.
	if a.HookOn == 0 {
		text += ", and " + prose.Points(*a.Choice(AsNow).Recall) + "% without"
	}
	return fmt.Sprintf("%s. A summary of the same size has %s%%, so the excerpts give %s.", text, prose.Points(hook.Test.Recall[1]), hook.Test.Lead())
}

// hookDoubt says why a hook that does not win is not advised.
func hookDoubt(hook *Choice) string {
	if hook.Test == nil {
		return "jevbench's hook could not be tested on these logs."
	}
	return "These logs do not show that jevbench's hook, which adds excerpts of old tool calls, would help. " + hook.Test.Figures(hook.Test.SummaryInWords())
}
