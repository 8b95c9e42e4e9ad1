package risk_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/fact"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/transcript"
)

type scene struct {
	past, output, future Messages
	planted              []transcript.Planted
	pruned               *prune.Result
	format               string
}

func findings(s scene) []risk.Finding {
	past := pairing.NewIndex(s.past)
	auditor := risk.NewAuditor(past, s.future, s.planted, &fact.Index{})
	auditor.Format = s.format
	return auditor.Audit(past.Compare(s.output), s.pruned)
}

func audit(s scene) risk.Counts { return risk.Count(findings(s)) }

// between is the scene in which only the middle of a conversation changes.
func between(before, after Messages) scene {
	return scene{past: Join(Prompt("go"), before, Chat()), output: Join(Prompt("go"), after, Chat())}
}

func pruned(t *testing.T, past Messages, asker jev.Asker, maxStateTokens float64) scene {
	t.Helper()
	opts := engine.DefaultOptions()
	opts.MaxStateTokens = maxStateTokens
	result, err := prune.Compact(t.Context(), past, asker, opts)
	require.NoError(t, err)
	return scene{past: past, output: result.Messages, pruned: result}
}

// Each scene has one fault, and must raise exactly the flags given.
func TestEachFlagFiresOnItsFault(t *testing.T) {
	ran, long := Shell("a", "make", "built"), "first line of the output\n"+Filler(30)+"total: seven failures"
	read, edit := Read("r", "/x/tax.go", "old text"), Edit("e", "/x/tax.go", "old", "new")
	failed := Shell("f", "make", "no such target")
	failed[1].Results[0].Status = transcript.Failed
	due := between(read, nil)
	due.future = edit
	written := between(Join(Use("w", "Write", "file_path", "/x/tax.go", "content", "old text"), Result("w", "Done.")), nil)
	written.future = edit
	failedLong, failedCut := Shell("f", "make", long), Shell("f", "make", long[:100]+"[cut]")
	failedLong[1].Results[0].Status = transcript.Failed
	described := Join(Use("b", "Bash", "command", "make", "description", "Try again"), Result("b", "broken"))
	refetched := due
	refetched.future = Join(Read("again", "/x/tax.go", "old text"), edit)
	superseded := between(Join(Shell("a", "get", "port 81"), Shell("b", "set", "now port 92")), Shell("a", "get", "port 81"))
	superseded.planted = []transcript.Planted{{Stale: "port 81", Answer: "port 92", Message: 4}}

	fired := map[string]bool{}
	for name, test := range map[string]struct {
		scene scene
		want  risk.Counts
	}{
		"no marker":   {between(Join(Say("Built."), ran), Say("Built.")), risk.Counts{"unmarked_drop": 1}},
		"text marker": {between(Join(Say("Built."), ran), Join(Say("Built."), Say("[gone]"))), risk.Counts{"marked_drop": 1}},
		"stub":        {between(Join(Say("Built."), ran), Join(Say("Built."), Shell("a", "make", "[gone]"))), risk.Counts{"stub_call": 1}},
		"a run that a kept call ends": {
			between(Join(Say("1"), ran, Say("2"), Shell("b", "b", ""), Say("3"), Shell("c", "c", ""), Say("4"), Shell("d", "d", "")),
				Join(Say("1"), Say("2"), Say("3"), Shell("c", "c", ""), Say("4"))),
			risk.Counts{"unmarked_drop": 3, "narration_run": 2},
		},
		"evidence gone":           {between(Join(Shell("a", "git log", "9f31c0e"), Say("It was 9f31c0e.")), Say("It was 9f31c0e.")), risk.Counts{"unsupported_claim": 1}},
		"never any evidence":      {between(Join(ran, Say("It was 9f31c0e.")), Say("It was 9f31c0e.")), risk.Counts{}},
		"other evidence kept":     {between(Join(Shell("a", "log", "9f31c0e"), Shell("b", "show 9f31c0e", ""), Say("9f31c0e")), Join(Shell("b", "show 9f31c0e", ""), Say("9f31c0e"))), risk.Counts{}},
		"edit deleted":            {between(edit, nil), risk.Counts{"lost_edit": 1}},
		"error replaced":          {between(failed, Shell("f", "make", "[gone]")), risk.Counts{"lost_error": 1}},
		"edit is due":             {due, risk.Counts{"dropped_before_edit": 1}},
		"written file is due":     {written, risk.Counts{"dropped_before_edit": 1, "lost_edit": 1}},
		"error cut off":           {between(failedLong, failedCut), risk.Counts{"lost_error": 1, "cut_ending": 1}},
		"rerun is described anew": {between(Join(ran, described), ran), risk.Counts{"stale_value": 1}},
		"file is read again":      {refetched, risk.Counts{}},
		"read outlives edit":      {between(Join(read, edit), read), risk.Counts{"stale_value": 1, "lost_edit": 1}},
		"old run outlives new":    {between(Join(ran, Shell("b", "make", "broken")), ran), risk.Counts{"stale_value": 1}},
		"same result twice":       {between(Join(ran, Shell("b", "make", "built")), ran), risk.Counts{}},
		"planted value":           {superseded, risk.Counts{"stale_value": 1}},
		"ending cut":              {between(Shell("a", "t", long), Shell("a", "t", long[:100]+"[cut]")), risk.Counts{"cut_ending": 1}},
		"middle cut":              {between(Shell("a", "t", long), Shell("a", "t", long[:100]+"[cut]"+long[len(long)-50:])), risk.Counts{}},
		"half an emoji":           {between(Shell("a", "t", "🙂🙂"), Shell("a", "t", jstext.First("🙂", 1))), risk.Counts{"split_surrogate": 1}},
		"result without call":     {between(ran, ran[1:]), risk.Counts{"orphaned_result": 1}},
		"call without result":     {between(ran, ran[:1]), risk.Counts{"orphaned_result": 1}},
		"note before result":      {between(ran, Join(ran[:1], Prompt("[note]"), ran[1:])), risk.Counts{"separated_result": 1}},
		"emptied message":         {between(ran, Say("")), risk.Counts{"empty_message": 1}},
		"empty before":            {between(Join(Say(""), ran), Say("")), risk.Counts{}},
		"reworded":                {between(Say("Never touch gen."), Say("Avoid gen.")), risk.Counts{"changed_prose": 1}},
		"pinned call deleted":     {scene{past: Join(Prompt("go"), ran), output: Prompt("go")}, risk.Counts{"changed_pinned": 1}},
		"a summary":               {scene{past: Join(Prompt("go"), Say("Built."), edit), output: Summary("So far.")}, risk.Counts{}},
		"all pinned":              {pruned(t, Join(Prompt("go"), ran), stub.Drop(), 1e4), risk.Counts{"nothing_to_prune": 1}},
		"context collapsed": {
			pruned(t, Join(Prompt("go"), Say(Filler(20)), ran, Chat()), stub.Keep(), 400), risk.Counts{"blind_judgement": 1},
		},
		"the host has the last word": {
			pruned(t, Join(Prompt("go"), ran, Chat(), hostText("1"), hostText("2"), hostText("3")), stub.Keep(), 1e4), risk.Counts{"no_human_goal": 1},
		},
		"one parallel call cut": {
			decided(t, parallelCalls(2, false), "kc", engine.DefaultOptions()), risk.Counts{"missing_result": 1, "cut_ending": 1},
		},
		"all parallel calls cut": {
			decided(t, parallelCalls(2, false), "cc", engine.DefaultOptions()), risk.Counts{"cut_in_group": 1, "cut_ending": 2},
		},
		"result before a queued prompt deleted": {
			decided(t, Join(ran, queued("Stop.", transcript.Author)), "d", engine.DefaultOptions()), risk.Counts{"lost_queued_prompt": 1},
		},
		"half an emoji in the goal": {
			pruned(t, Join(Prompt("go"), ran, Chat(), Prompt(strings.Repeat("🙂", 300))), stub.Keep(), 1e4), risk.Counts{"split_surrogate": 1},
		},
	} {
		assert.Equal(t, test.want, audit(test.scene), name)
		unchanged := test.scene
		unchanged.output, unchanged.pruned = unchanged.past, nil
		assert.Empty(t, audit(unchanged), name)
		for flag := range test.want {
			fired[flag] = true
		}
	}
	for _, flag := range risk.Flags {
		assert.True(t, fired[flag.Name] || flag == risk.UnusedOutcome, "%s has no scene", flag.Name)
	}
}

func TestUnusedOutcomes(t *testing.T) {
	deletes := &prune.Stats{CallsDropped: 9}
	assert.Equal(t, "[{2 no call is kept whole or cut}]", sketch(risk.UnusedOutcomes(deletes)))
	assert.Empty(t, risk.UnusedOutcomes(deletes, &prune.Stats{Kept: 1, ResultsDropped: 1}))
	assert.Empty(t, risk.UnusedOutcomes(&prune.Stats{Pinned: 1}))
}

func sketch(findings []risk.Finding) string {
	var parts []string
	for _, f := range findings {
		parts = append(parts, fmt.Sprintf("{%d %s}", f.Size, f.Detail))
	}
	return fmt.Sprint(parts)
}
