package bench_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/analysis"
	"github.com/jevbench/jevbench/bench"
	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/estimator"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/quotation"
	"github.com/jevbench/jevbench/transcript"
)

// rereading is a session with no readable summary. Its host keeps one message, and the agent then reads a file again some times in five calls.
func rereading(name string, kept transcript.Message, wait time.Duration, times int) corpus.Source {
	past := Join(Prompt(name), Read(name, "/a.go", Filler(10)))
	for i := range 9 {
		past = Join(past, Shell(fmt.Sprint(name, i), "make "+name, "ok"))
	}
	next := Messages{kept}
	for i := range 5 {
		command := "cat b.go"
		if i < times {
			command = "cat a.go"
		}
		next = Join(next, Shell(fmt.Sprint("next", i), command, Filler(10)))
	}
	return source(name, transcript.Stretch{Messages: past}, transcript.Stretch{Messages: next, Opening: &transcript.Compaction{Kept: 1, Duration: wait}})
}

func TestTheObservedCostNeedsNoSummary(t *testing.T) {
	pasted := Prompt(quotation.Frame("quoted\n"))[0]
	excerpts := pasted
	excerpts.Origin = transcript.Host
	run := measure(t, runner(t, []string{"none"}),
		rereading("hook", excerpts, 10*time.Second, 1),
		rereading("pasted", pasted, 20*time.Second, 3),
		rereading("plain", Prompt("Go on.")[0], 60*time.Second, 5),
		compacted("too short", "aa.go", "aa.go", "aa.go"))
	file := float64(estimator.O200k(Filler(10)))

	observed := bench.Summarise(run).Observed
	assert.Equal(t, []int{4, 4, 3, 3}, []int{observed.Compactions, observed.Sessions, observed.TimedCompactions, observed.RereadCompactions})
	assert.Equal(t, []float64{20, 90}, []float64{*observed.WaitSeconds, *observed.TotalWaitSeconds})
	assert.Equal(t, []float64{3 * file, 0, 3 * file}, []float64{*observed.RereadAfter, *observed.RereadBefore, observed.RereadDifference.Mean})
	assert.Equal(t, []int{1, 3}, []int{observed.WithHook.Compactions, observed.WithoutHook.Compactions})
	assert.Equal(t, []float64{file, 4 * file}, []float64{*observed.WithHook.RereadAfter, *observed.WithoutHook.RereadAfter})

	// An older run has none of these fields.
	for _, c := range run.Cases() {
		if c.Host != nil {
			c.Host.Hook = nil
			c.Host.RereadAfter = nil
			c.Host.RereadBefore = nil
		}
	}
	want := analysis.ObservedCost{Compactions: 4, Sessions: 4, TimedCompactions: 3, WaitSeconds: new(20.0), TotalWaitSeconds: new(90.0)}
	assert.Equal(t, &analysis.Observed{ObservedCost: want}, bench.Summarise(run).Observed)
}

func TestASummaryIsToppedUpWithoutTheHooksExcerpts(t *testing.T) {
	excerpts := transcript.Message{Role: transcript.User, Origin: transcript.Host, Text: quotation.Frame("bb.go\n")}
	hooked := source("hooked",
		transcript.Stretch{Messages: Join(Prompt("Begin."), Shell("a", "ls", "aa.go bb.go "+Filler(500)), Chat())},
		transcript.Stretch{Messages: Join(Summary("aa.go"), Messages{excerpts}, Say("aa.go bb.go")), Opening: &transcript.Compaction{Kept: 2}})
	rows := bench.Summarise(measure(t, runner(t, []string{"drop-all", "host-summary", "summary+recent:like=drop-all"}), hooked)).Rows
	assert.Equal(t, []float64{1, 0.5}, []float64{*rows[1].Recall, *rows[2].Recall})
}

func TestNothingIsObservedWithoutACompaction(t *testing.T) {
	s := bench.Summarise(measure(t, runner(t, []string{"none"}), synthetic(1)...))
	assert.Nil(t, s.Observed)
	assert.Nil(t, s.Refetched)
}

func TestRefetchedFactsAreCountedByGrade(t *testing.T) {
	const six = "aa.go bb.go cc.go dd.go ee.go ff.go"
	next := Join(Summary("aa.go bb.go"), Shell("b", "ls", "bb.go cc.go dd.go ee.go"), Say(six))
	logged := source("logged",
		transcript.Stretch{Messages: Join(Prompt("Begin."), Shell("a", "ls", six), Chat())},
		transcript.Stretch{Messages: next, Opening: &transcript.Compaction{Kept: 1, FilesLogged: true}})
	got := bench.Summarise(measure(t, runner(t, []string{"host-summary"}), logged, compacted("unlogged", "gg.go", "none", "gg.go"))).Refetched
	require.NotNil(t, got)
	assert.Equal(t, 1, got.Compactions)
	assert.Equal(t, analysis.RefetchedFacts{Facts: 4, Refetched: 3, Share: new(0.75)}, got.Lost)
	assert.Equal(t, analysis.RefetchedFacts{Facts: 2, Refetched: 1, Share: new(0.5)}, got.Kept)
}
