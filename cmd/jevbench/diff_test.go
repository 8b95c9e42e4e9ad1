package main

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/child"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/study/diff"
	"github.com/jevbench/jevbench/internal/study/explain"
)

// saveTwoMasks saves, in a and b, runs of one corpus that keep 20 and 18 results.
func saveTwoMasks(t *testing.T, transcripts string) {
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", t.TempDir())
	synthesise(t, transcripts)
	output(t, "run", "logs", "--strategy", "mask:keep=20", "--out", "a")
	output(t, "run", "logs", "--strategy", "mask:keep=18", "--out", "b")
}

// explained returns a line for each fact that explain finds lost, and for each of its faults that has a place of its own.
func explained(t *testing.T, run, transcript string) (facts, faults []string) {
	for _, c := range decoded[*explain.Explanation](t, "explain", run, "--transcript", transcript).Cases {
		for _, f := range c.Lost {
			facts = append(facts, fmt.Sprint(c.ID, f.Text, f.Stood, f.Needed))
		}
		for _, f := range list.Filter(c.Faults, func(f explain.Fault) bool { return !f.Longest }) {
			faults = append(faults, fmt.Sprint(c.ID, f.Name, f.Place))
		}
	}
	return facts, faults
}

func TestADiffIsWhatTwoExplanationsDifferIn(t *testing.T) {
	saveTwoMasks(t, "1")
	output(t, "run", "logs", "--strategy", "recency:budget=40%", "--out", "c")
	factsA, faultsA := explained(t, "a", "synth-00")
	factsC, faultsC := explained(t, "c", "synth-00")

	changes := map[diff.Kind][]string{}
	for _, c := range decoded[*diff.Diff](t, "diff", "a", "c").Pairs[0].Changes.List {
		if c.Source != "" {
			changes[c.Kind] = append(changes[c.Kind], fmt.Sprint(c.Case, c.Text, *c.At, c.Needed))
		} else if c.Name != "narration_run" {
			changes[c.Kind] = append(changes[c.Kind], fmt.Sprint(c.Case, c.Name, c.At))
		}
	}
	require.Len(t, changes, 4)
	assert.ElementsMatch(t, append(factsA, changes[diff.Lost]...), append(factsC, changes[diff.Gained]...))
	assert.ElementsMatch(t, append(faultsA, changes[diff.NewFlag]...), append(faultsC, changes[diff.GoneFlag]...))
	for _, lost := range changes[diff.Lost] {
		assert.NotContains(t, factsA, lost)
	}
}

func TestAFailedGateNamesADiffThatFitsOneScreen(t *testing.T) {
	saveTwoMasks(t, "7")
	code, printed := attempt(t, "gate", "a", "--strategy", "mask:keep=18")
	require.Equal(t, exitGateFailed, code)
	assert.Regexp(t, `(?m)^lost .* in \w+ result +synth-0\d.json:\d+`, printed)
	command, err := child.Split(regexp.MustCompile(`jevbench diff .*`).FindString(printed))
	require.NoError(t, err)

	screen := output(t, command[1:]...)
	lines := strings.Split(screen, "\n")
	assert.LessOrEqual(t, len(lines), 40)
	for _, line := range lines {
		assert.LessOrEqual(t, len([]rune(line)), 100, line)
	}
	first := decoded[*diff.Diff](t, command[1:]...).Pairs[0].Changes.List[0]
	assert.Contains(t, screen, first.Text[:min(len(first.Text), 20)])
	assert.Contains(t, screen, fmt.Sprintf("%s:%d", first.Transcript, first.At.Line))
	assert.NotContains(t, printed, first.Text, "a gate's output goes to logs that others read")
}

func TestTheGateKeepsOnlyARunThatADiffNeeds(t *testing.T) {
	saveTwoMasks(t, "2")
	output(t, "gate", "a")
	output(t, "gate", "a", "--save", "passed")
	output(t, "gate", "a", "passed", "--exact")
	for args, want := range map[string]string{
		"a b":                                         "jevbench diff a b\n",
		"a --strategy mask:keep=18 --save new":        "jevbench diff a new\n",
		"a b --corpus logs":                           "jevbench diff a b --corpus logs\n",
		"a --strategy mask:keep=18 --save b":          "b is not empty",
		"a --strategy mask:keep=20 --min recall=100%": "--min is 100%",
	} {
		_, printed := attempt(t, strings.Fields("gate "+args)...)
		assert.Contains(t, printed, want, args)
	}
	left, err := os.ReadDir(os.TempDir())
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestARunThatOnlyCountsItsFlagsIsStillCompared(t *testing.T) {
	saveTwoMasks(t, "2")
	records, err := os.ReadFile("a/records.jsonl")
	require.NoError(t, err)
	require.Contains(t, string(records), "risks_at")
	writeFile(t, "a/records.jsonl", regexp.MustCompile(`,"risks_at":\{.*?\}`).ReplaceAllString(string(records), ""))

	output(t, "gate", "a", "--exact")
	assert.Regexp(t, `(?m)^new flag.* stub_call \(low\) +cut after synth-0\d.json:\d+`, output(t, "diff", "a", "b", "--all"))
}

func TestADiffShowsTheNamesThatARunHides(t *testing.T) {
	t.Chdir(t.TempDir())
	plantClient(t)
	output(t, "run", clientLogs, "--strategy", "none", "--strategy", "drop-all", "--out", "run")
	assert.Contains(t, output(t, "diff", "run", "--transcript", clientFile), clientFile+":")
}

func TestTheRunOfAnOlderMethodHasFiguresButNoText(t *testing.T) {
	inReleased(t)
	code, printed := attempt(t, "diff", "run")
	assert.Equal(t, exitDone, code)
	assert.Contains(t, printed, "version 1 of its method")
	assert.Regexp(t, `(?m)^lost.* cut after synth-0\d.json:\d+`, printed)
}

func TestAProgramIsKnownByItsName(t *testing.T) {
	saveTwoMasks(t, "1")
	const program = "exec:name=mine,cmd=plugin"
	output(t, "run", "logs", "--strategy", program, "--strategy", "mask", "--max-cuts", "1", "--out", "base")
	t.Setenv("PLUGIN_FAULT", "everything deleted")
	_, result := gateResult(t, "base", "--strategy", program, "--save", "new")
	for _, command := range []string{result.Arms[0].Diff, result.Breaches[0].Explain} {
		words, err := child.Split(command)
		require.NoError(t, err)
		assert.Contains(t, output(t, words[1:]...), "lost ")
	}
	for _, name := range []string{"mine", program, "exec"} {
		assert.Contains(t, output(t, "diff", "base", "new", "--strategy", name), "mine sim, in runs A and B", name)
	}
}
