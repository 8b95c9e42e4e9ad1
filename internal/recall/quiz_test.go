package recall_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/internal/fact"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/transcript"
)

func quiz(c corpus.Case) *recall.Quiz {
	cases := []corpus.Case{c}
	return recall.NewBuilder(cases, nil, &fact.Index{}).Quiz(&cases[0], pairing.NewIndex(c.Past).Floor())
}

func answers(q *recall.Quiz) (texts []string) {
	for _, f := range q.Facts {
		texts = append(texts, f.Text)
	}
	return texts
}

const (
	lineA = "total := price * quantity - discount"
	lineB = "taxed := total + total*rate/hundred"
	lineC = "owing := taxed - credit - prepayment"
)

var past = Join(
	Prompt("Fix ticket 58214."),
	Read("r", "src/tariff.go", "1\tfunc applyVolumeTariff() {\n2\t"+lineA+"\n3\t"+lineB+"\n4\t"+lineC+"\n5\thttp.NewRequestWithContext()"),
	Shell("s", "git log", Filler(20)+"commit 9f31c0e"),
	Chat(),
)

func TestWhatCountsAsNeeded(t *testing.T) {
	for name, test := range map[string]struct {
		future Messages
		want   []string
	}{
		"names from the past":       {Say("In tariff.go, applyVolumeTariff came with 9f31c0e."), []string{"tariff.go", "applyVolumeTariff", "9f31c0e"}},
		"a new name":                {Say("I will add applyFlatTariff to flat.go."), nil},
		"a library's name":          {Say("Use NewRequestWithContext."), nil},
		"the user's words":          {Prompt("Look at tariff.go."), nil},
		"an edit's old text":        {Edit("e", "x", lineB, "y"), []string{lineB}},
		"two short copied lines":    {Edit("e", "x", "y", lineA+"\n"+lineB), nil},
		"three copied lines":        {Edit("e", "x", "y", lineA+"\n"+lineB+"\n"+lineC), []string{lineA, lineB, lineC}},
		"lines in a command":        {Shell("e", lineA+"\n"+lineB+"\n"+lineC, ""), nil},
		"written twice":             {Join(Say("9f31c0e"), Say("9f31c0e again")), []string{"9f31c0e"}},
		"supplied again beforehand": {Join(Shell("e", "git log", "9f31c0e"), Say("9f31c0e")), nil},
	} {
		assert.Equal(t, test.want, answers(quiz(corpus.Case{Kind: corpus.Blind, Past: past, Future: test.future})), name)
	}
}

func TestTraits(t *testing.T) {
	future := Join(Shell("e", "git log", "9f31c0e"), Say("58214: 9f31c0e broke applyVolumeTariff."))
	var traits []recall.Traits
	for _, f := range quiz(corpus.Case{Kind: corpus.Boundary, Past: past, Future: future}).Facts {
		traits = append(traits, f.Traits)
	}
	assert.Equal(t, []recall.Traits{
		{Source: recall.Hindsight, Kind: "number", Position: "middle", Age: 2},
		{Source: recall.Hindsight, Kind: "hash", AtRisk: true, Refetched: true, Position: "tail", Tool: transcript.Shell},
		{Source: recall.Hindsight, Kind: "identifier", AtRisk: true, Repeatable: true, Position: "head", Age: 1, Tool: transcript.Read},
	}, traits)
}

func TestLimits(t *testing.T) {
	var idle Messages
	for i := range recall.Horizon - 1 {
		idle = append(idle, Shell(fmt.Sprint(i), "true", "")...)
	}
	last := Shell("z", "git show 9f31c0e", "")
	assert.Len(t, quiz(corpus.Case{Past: past, Future: Join(idle, last)}).Facts, 1)
	assert.Empty(t, quiz(corpus.Case{Past: past, Future: Join(idle, Shell("y", "true", ""), last)}).Facts)

	var files strings.Builder
	for i := range 50 {
		fmt.Fprintf(&files, "part%d.go\n", i)
	}
	assert.Len(t, quiz(corpus.Case{Past: Shell("a", "ls", files.String()), Future: Say(files.String())}).Facts, 20)
}

func TestGrade(t *testing.T) {
	q := quiz(corpus.Case{Past: past, Future: Join(Say("applyVolumeTariff 9f31c0e"), Edit("e", "x", lineB, "y"))})
	require.Len(t, q.Facts, 3)
	summary := Summary("We saw applyVolumeTariff, from 9f31c0e.")
	mirrored := Use("r", "Read")
	mirrored[0].Uses[0].Mirror = &past[2].Results[0].Text

	for name, test := range map[string]struct {
		output Messages
		want   recall.Grades
	}{
		"everything":         {past, "kkk"},
		"the floor":          {pairing.NewIndex(past).Floor(), "---"},
		"the head of a line": {Result("r", "1\tfunc applyVolumeTariff( [cut]"), "k--"},
		"half of a line":     {Result("r", lineB[:32]), "---"},
		"a list of names":    {Result("r", "applyVolumeTariff\n9f31c0e\napplyVolumeTariff, 9f31c0e"), "---"},
		"a summary":          {summary, "kk-"},
		"only a mirror":      {mirrored, "---"},
	} {
		assert.Equal(t, test.want, q.Grade(test.output), name)
	}
}

func TestPlantedFacts(t *testing.T) {
	q := quiz(corpus.Case{Kind: corpus.End, Past: past, Planted: []transcript.Planted{
		{Kind: transcript.PlantedConstraint, Answer: "ticket 58214"}, {Kind: transcript.PlantedNumber, Answer: "9f31c0e"},
	}})
	require.Len(t, q.Facts, 2)
	assert.Equal(t, recall.Planted, q.Facts[0].Source)
	assert.Equal(t, recall.Grades("k-"), q.Grade(pairing.NewIndex(past).Floor()))
}
