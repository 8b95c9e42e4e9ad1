package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/stats"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/record"
)

func TestTheFirstScreenAdvisesByWhatTheLogsShow(t *testing.T) {
	const public = "public sessions, which are not yours"
	for name, c := range map[string]struct {
		folder, action, says string
		quotesPublic         bool
	}{
		"the built-in corpus": {"", "not_real_logs", "jevbench run ~/.claude/projects", true},
		"many logs":           {"corpus/claude-code", "install_hook", "jevbench hook install claude-code", false},
		"a few logs":          {"sessions/mqfacultyofarts", "too_little_data", "a verdict needs at least 6 sessions", true},
		"Codex alone":         {"corpus/codex", "too_little_data", "Codex encrypts its own", true},
		"no facts":            {"corpus/openhands", "too_little_data", "found nothing to test", true},
		"unequal sizes":       {"corpus/pi", "too_little_data", "for a larger summary", true},
		"several agents":      {"corpus", "install_hook", "compactions that could not be tested", false},
	} {
		t.Run(name, func(t *testing.T) {
			args := []string{"run"}
			if c.folder != "" {
				args = append(args, reference.Path(t, c.folder))
			}
			brief := output(t, args...)
			assert.LessOrEqual(t, strings.Count(brief, "\n"), 55)
			assert.Contains(t, unwrapped(brief), c.says)
			assert.Equal(t, c.quotesPublic, strings.Contains(unwrapped(brief), public))

			// The first screen of a whole run has the same figures. Only the times of the work here may differ.
			saved := filepath.Join(t.TempDir(), "run")
			assert.Equal(t, c.action, summary(t, append(args, "--out", saved)...).Advice.Action)
			times := regexp.MustCompile(`<?[\d.,]+ ms`)
			assert.Equal(t, unwrapped(times.ReplaceAllString(brief, "")), unwrapped(times.ReplaceAllString(output(t, "report", saved), "")))
			assert.Contains(t, output(t, "report", saved, "--full"), "\nReduction: ")
		})
	}
}

func TestSentencesHaveTheFiguresOfTheTable(t *testing.T) {
	text := output(t, "report", "../../results/public")
	sentence := regexp.MustCompile(`Its recall is (\d+)%, against (\d+)% for a summary of its size: (\d+) points? (more|less)`)
	found := sentence.FindAllStringSubmatch(unwrapped(text), -1)
	require.Len(t, found, 2)
	for _, figures := range found {
		assert.Regexp(t, `% +`+figures[1]+`% +`+figures[2]+`% `, text)
		number := func(i int) int { return must(strconv.Atoi(figures[i])) }
		assert.Equal(t, number(3), map[string]int{"more": number(1) - number(2), "less": number(2) - number(1)}[figures[4]])
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestThePublicResultIsQuotedAsItStands(t *testing.T) {
	a := summary(t, "report", "../../results/public").Answer
	plugin := a.Choice(analysis.Plugin)
	hook := a.Choice(analysis.WithHook)
	want := fmt.Sprintf("On %d public sessions, which are not yours, the simulated plugin lost to a summary of its size (recall %s against %s). "+
		"jevbench's hook, which adds excerpts of old tool calls to the summary, is smaller, and beat a summary of its size (%s against %s). Both gaps are beyond noise.",
		a.Sessions, table.Percent(plugin.Recall), table.Percent(&plugin.Test.Recall[1]), table.Percent(hook.Recall), table.Percent(&hook.Test.Recall[1]))
	assert.Equal(t, want, analysis.PublicResult)
	assert.Equal(t, &plugin.Test.Arms[1], plugin.Test.Winner)
	assert.True(t, hook.Wins())
	assert.Less(t, *hook.TokensKept, *plugin.TokensKept)
}

// The public run is changed so that the excerpts keep no more than their control, or so that the hook was on.
func TestTheHookIsAdvisedOnlyIfItWinsAndIsOff(t *testing.T) {
	run, err := record.Load("../../results/public")
	require.NoError(t, err)
	assert.Equal(t, "install_hook", analysis.Summarise(run).Advice.Action)

	summarised := list.Filter(run.Cases(), func(c *record.Case) bool { return c.Records[spec.WithExcerpts] != nil })
	summarised[0].Host.Hook = new(true)
	keep := analysis.Summarise(run).Advice
	assert.Equal(t, "keep_hook", keep.Action)
	assert.NotContains(t, keep.Text, "without", "what the host kept has the excerpts")

	for _, c := range summarised {
		c.Records[spec.WithExcerpts].Grades = c.Records[spec.ExcerptsControl].Grades
	}
	advice := analysis.Summarise(run).Advice
	assert.Equal(t, "change_nothing", advice.Action)
	assert.Contains(t, advice.Text, "no session shows any difference")
	assert.Empty(t, advice.Command)
}

func TestAModelIsSuggestedWhereEnoughSummariesCannotBeRead(t *testing.T) {
	run, err := record.Load("../../results/public")
	require.NoError(t, err)
	for _, arm := range run.Manifest.Arms {
		for _, c := range run.Cases() {
			if arm.Role == record.Summarising {
				delete(c.Records, arm.Key())
			}
		}
	}
	advice := analysis.Summarise(run).Advice
	assert.Equal(t, "no_summaries", advice.Action)
	assert.Contains(t, advice.Command, "--strategy summary:model=NAME")
}

func TestAnOracleIsNoChoice(t *testing.T) {
	logs := reference.Path(t, "sessions/mqfacultyofarts")
	alone := summary(t, "run", logs, "--asker", "oracle")
	assert.Nil(t, alone.Answer)
	assert.Contains(t, *alone.Verdict, "its figure is a ceiling")

	choices := summary(t, "run", logs, "--asker", "oracle", "--asker", "sim").Answer.Choices
	require.Len(t, choices, 5)
	for _, c := range choices[1:] {
		assert.NotContains(t, fmt.Sprint(c.Test.Arms), "oracle")
	}
}

func TestARunWithNoFirstScreenHasEveryTable(t *testing.T) {
	logs := reference.Path(t, "sessions/mqfacultyofarts")
	blind := output(t, "run", logs, "--cases", "blind")
	assert.NotContains(t, blind, "Advice")
	assert.Contains(t, blind, "head-tail")
	assert.Contains(t, unwrapped(output(t, "run", logs, "--strategy", "mask")), "the agent re-read")
}

func TestAWithheldVerdictNamesTheTestThatFailed(t *testing.T) {
	d := stats.Difference{N: 8, Mean: 0.04, Interval: &[2]float64{0.01, 0.07}, P: 0.07}
	p := analysis.Primary{Comparison: analysis.Comparison{Difference: d}, Doubt: "within_noise", Rivals: 4}
	assert.Contains(t, p.Reason(), "a sign-flip test does not agree: p is 0.07")
	p.Difference.Significant = true
	p.Difference.P = 0.03
	assert.Contains(t, p.Reason(), "the best of 4 rivals must pass a stricter test: p is 0.03, and must be at most 0.013")
}
