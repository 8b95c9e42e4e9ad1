package risk_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/engine"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/transcript"
)

// decided is the scene in which a plugin keeps, cuts or deletes each call, as the letters k, c and d of fates say.
func decided(t *testing.T, middle Messages, fates string, opts engine.Options) scene {
	t.Helper()
	past := Join(Prompt("go"), middle, Chat())
	plan, err := prune.Prepare(past, opts.AskOptions)
	require.NoError(t, err)
	var actions []prune.Action
	for _, fate := range fates {
		actions = append(actions, map[rune]prune.Action{'k': prune.Keep, 'c': prune.DropResult, 'd': prune.DropCall}[fate])
	}
	result := plan.CarryOut(actions, make([]prune.Score, len(actions)), opts)
	return scene{past: past, output: result.Messages, pruned: result, format: "claude-code"}
}

// parallelCalls is one reply with n calls, whose ids count from 0. If they are
// interleaved, each result came before the model had written the next call.
func parallelCalls(n int, interleaved bool) Messages {
	var reply, results Messages
	for i := range n {
		call := Shell(fmt.Sprint(i), fmt.Sprint("step ", i), Filler(100))
		call[0].Continues = i > 0
		if interleaved {
			reply = Join(reply, call)
		} else {
			reply = append(reply, call[0])
			results = append(results, call[1])
		}
	}
	return Join(reply, results)
}

func queued(text string, origin transcript.Origin) Messages {
	return Messages{{Role: transcript.User, Text: text, Origin: origin, Queued: true}}
}

func hostText(text string) Messages {
	return Messages{{Role: transcript.User, Text: text, Origin: transcript.Host}}
}

// The expected results are those that Claude Code 2.1.358 replaced with its note of a missing result, in
// its next request to a mock model, after a session.compact hook had given each group of calls these fates.
func TestMissingResultsAreThoseThatClaudeCodeReports(t *testing.T) {
	groups := []string{"kckk", "cckk", "kkcc"}
	for i := range 27 {
		groups = append(groups, string([]byte{"kcd"[i/9], "kcd"[i/3%3], "kcd"[i%3]}))
	}
	for _, test := range []struct {
		narrated, interleaved bool
		missing               string
	}{
		{missing: "cck_0 cck_1 cckk_0 cckk_1 cdk_0 ckc_0 ckc_1 ckd_0 ckk_0 dck_1 dkc_1 " +
			"kcc_0 kcd_0 kck_0 kck_2 kckk_0 kckk_2 kckk_3 kdc_0 kkc_0 kkc_1 kkcc_0 kkcc_1"},
		{narrated: true, missing: "cck_2 cckk_2 cckk_3 cdk_2 ckc_0 ckc_1 ckd_1 ckk_1 ckk_2 dck_2 dkc_1 " +
			"kcc_0 kcd_0 kck_0 kck_2 kckk_0 kckk_2 kckk_3 kdc_0 kkc_0 kkc_1 kkcc_0 kkcc_1"},
		{interleaved: true, missing: "kck_2 kckk_2 kckk_3"},
		{narrated: true, interleaved: true, missing: "cck_2 cckk_2 cckk_3 cdk_2 ckc_1 ckd_1 ckk_1 ckk_2 dck_2 kck_2 kckk_2 kckk_3"},
	} {
		var missing []string
		for _, fates := range groups {
			reply := parallelCalls(len(fates), test.interleaved)
			if test.narrated {
				reply = Join(Say("All at once."), reply)
			}
			s := decided(t, reply, fates, engine.DefaultOptions())
			for _, f := range findings(s) {
				if f.Flag == risk.MissingResult {
					missing = append(missing, fates+"_"+s.past[f.Message].Results[0].ID)
				}
			}
		}
		slices.Sort(missing)
		assert.Equal(t, strings.Fields(test.missing), missing, "narrated %t, interleaved %t", test.narrated, test.interleaved)
	}
}

func TestWhereTheHooksFaultsApply(t *testing.T) {
	fastJev, plus := engine.DefaultOptions(), engine.Plus.Options()
	group := parallelCalls(2, false)
	prompted := Join(group, queued("Leave the archive alone.", transcript.Author))
	inCodex := decided(t, prompted, "kc", fastJev)
	inCodex.format = "codex"
	for name, test := range map[string]struct {
		scene                     scene
		missing, cut, lostPrompts int
	}{
		"all kept":                {scene: decided(t, prompted, "kk", fastJev)},
		"another result deleted":  {scene: decided(t, prompted, "dk", fastJev)},
		"result before deleted":   {scene: decided(t, prompted, "kd", fastJev), lostPrompts: 1},
		"result before cut":       {scene: decided(t, prompted, "kc", fastJev), missing: 1, lostPrompts: 1},
		"all cut":                 {scene: decided(t, group, "cc", fastJev), cut: 1},
		"one call is no group":    {scene: decided(t, group, "cd", fastJev)},
		"calls of two replies":    {scene: decided(t, Join(Shell("a", "a", Filler(100)), Shell("b", "b", Filler(100))), "kc", fastJev)},
		"one message for a reply": {scene: decided(t, Merge(group), "kc", fastJev), cut: 1},
		"a queued notice":         {scene: decided(t, Join(group, queued("A job ended.", transcript.Host)), "dd", fastJev)},
		"two prompts":             {scene: decided(t, Join(prompted, queued("And this.", transcript.Author)), "dd", fastJev), lostPrompts: 2},
		"moved to the drawer":     {scene: decided(t, prompted, "kc", plus), lostPrompts: 1},
		"OpenCode's plugin":       {scene: decided(t, prompted, "kc", engine.OpenCode.Options())},
		"another host's log":      {scene: inCodex},
	} {
		counts := audit(test.scene)
		assert.Equal(t, test.missing, counts["missing_result"], name)
		assert.Equal(t, test.cut, counts["cut_in_group"], name)
		assert.Equal(t, test.lostPrompts, counts["lost_queued_prompt"], name)
	}
}

func TestAGoalNeedsAPromptThatThePluginIsHanded(t *testing.T) {
	notices := Join(hostText("a notice"), hostText("an echo"))
	attached := hostText("a file")
	attached[0].Meta = true
	for name, test := range map[string]struct {
		last Messages
		goal string
		want int
	}{
		"the prompt is third last":    {last: notices},
		"the prompt is fourth last":   {last: Join(notices, hostText("a reminder")), want: 1},
		"a summary is no prompt":      {last: Join(Summary("So far."), notices), want: 1},
		"a queued notice is unseen":   {last: Join(notices, queued("a job ended", transcript.Host))},
		"a queued prompt is unseen":   {last: Join(notices, notices, queued("stop", transcript.Author)), want: 1},
		"an attached file is unseen":  {last: Join(notices, attached)},
		"a slash command is a prompt": {last: Join(hostText("<command-message>review</command-message>"), notices)},
		"the goal is set by the run":  {last: Join(notices, notices), goal: "Ship it."},
	} {
		opts := engine.DefaultOptions()
		opts.Goal = test.goal
		opts.PreserveRecentMessages = 0
		past := Join(Prompt("go"), Shell("a", "make", "built"), test.last)
		result, err := prune.Compact(t.Context(), past, stub.Keep(), opts)
		require.NoError(t, err)
		assert.Equal(t, test.want, audit(scene{past: past, output: result.Messages, pruned: result})["no_human_goal"], name)
	}
}
