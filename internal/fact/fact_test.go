package fact_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

func texts(candidates []fact.Candidate, kinds ...fact.Kind) (found []string) {
	for _, c := range candidates {
		for _, kind := range kinds {
			if c.Kind == kind {
				found = append(found, c.Text)
			}
		}
	}
	return found
}

var names = []fact.Kind{fact.File, fact.Hash, fact.Number, fact.Identifier}

func TestNames(t *testing.T) {
	for text, want := range map[string][]string{
		"see /srv/billing_export_jobs/rate-card.test.ts:40.":  {"rate-card.test.ts"},
		`C:\ledger_sync_tools\tally.py`:                       {"tally.py"},
		"README.md, *_test.go and strings.Split":              nil,
		"commit 9f31c0e, not abc1234 or deadbeef":             {"9f31c0e"},
		"job 7c9e6679-7425-40de-944b-e07fc1f90ae7":            {"7c9e6679-7425-40de-944b-e07fc1f90ae7"},
		"run 48213, timeout 120000, pin 12345, year 2026":     {"48213"},
		"call parseRateCardHeader() on it, not Configuration": {"parseRateCardHeader"},
		"fixes #482 and BILL-417, in UTF-16 and #333":         {"#482", "BILL-417"},
		"token REDACTED_API_KEY_VALUE":                        nil,
	} {
		assert.Equal(t, want, texts(fact.InProse(text), names...), text)
	}
}

func TestWhichFieldsGiveLines(t *testing.T) {
	const line = "total := price * quantity - discount"
	candidates := func(tool, key string) []fact.Candidate {
		return fact.InInput(&fixture.Use("a", tool, key, "\t"+line+"  \nshort")[0].Uses[0])
	}
	assert.Equal(t, []fact.Candidate{{Kind: fact.Line, Text: line}}, candidates("Edit", "old_string"))
	assert.Equal(t, []fact.Candidate{{Kind: fact.Line, Text: line, Passage: 1}}, candidates("Edit", "new_string"))
	assert.Empty(t, texts(fact.InProse("/srv/billing/internal/rates/export/tables"), fact.Line))
	assert.Empty(t, candidates("Bash", "command"))
	assert.Empty(t, candidates("Write", "description"))
}

func TestTheFieldsThatACommandSelectsAreNoFacts(t *testing.T) {
	for command, want := range map[string][]string{
		"gh pr view 48213 --json state,reviewDecision -q .reviewDecision":          {"48213"},
		"aws ec2 describe-images --query 'Images[].creationDate' > rateCardImages": {"rateCardImages"},
		`gh run list --jq '.[] | select(.headCommit == "9f31c0e")'`:                {"9f31c0e"},
		"lint --json rates.go && grep reviewDecision":                              {"rates.go", "reviewDecision"},
	} {
		assert.Equal(t, want, texts(fact.InInput(&fixture.Use("a", "Bash", "command", command)[0].Uses[0]), names...), command)
	}
}

func TestMatchesAreWholeWordsInNormalisedLines(t *testing.T) {
	for _, test := range []struct {
		pattern, text string
		hits          int
	}{
		{"rate.go", "src/rate.go:3 and rate.go", 2},
		{"rate.go", "flat-rate.go flat_rate.go rate.gox", 0},
		{"loadRates", "使用loadRates函数, not reloadRates", 1},
		{"48213", " 48213→a line number", 0},
		{"if total > limit { return nil }", "   12→\tif  total >\tlimit { return nil }\r\n", 1},
		{"if total > limit { return nil }", "a.go:7:+ if total > limit { return nil } // x", 1},
		{"if total > limit { return nil }", "if total > limit {\nreturn nil }", 0},
		{"// what the limit is meant to be", "x // what the limit is meant to beat", 0},
		{"9f31c0e", "commit 9f31c0e77ab2d4, or 9f31c0e", 2},
		{"9f31c0e", "a9f31c0e77 9f31c0ex 9f31c0", 0},
		{"9f31c0e77ab2d4", "9f31c0e", 0},
		{"4821375", "48213756", 0},
		{"東京", "会場は東京です", 1},
	} {
		var m fact.Matcher
		m.Add(test.pattern)
		assert.Len(t, m.Scan(test.text), test.hits, "%q in %q", test.pattern, test.text)
	}
}

func TestDeclarations(t *testing.T) {
	var m fact.Matcher
	m.Add("rateCard")
	for line, want := range map[string]bool{
		"func rateCard() {": true, "func (s *Store) rateCard(id int) {": true, "a.py:3:def rateCard(x):": true,
		"rateCard := 1": true, "  rateCard = 2": true, "export const rateCard = 3": true,
		"\trateCard *Table `x`": true, "rateCard?: string;": true, "rateCard: true,": false,
		"return rateCard": false, "x.rateCard()": false, "if (ok) rateCard()": false,
	} {
		assert.Equal(t, want, m.Scan(line)[0].Own, line)
	}
}

func TestALongNameIsOwnUnlessQualified(t *testing.T) {
	var m fact.Matcher
	m.Add("settleInvoices")
	assert.True(t, m.Scan("go settleInvoices(ctx)")[0].Own)
	assert.False(t, m.Scan("go lib.settleInvoices(ctx)")[0].Own)
}

func TestCitations(t *testing.T) {
	cited := new(fact.Index).Citations("src/rate-card.go: at 9f31c0e, x.Total is 48213, not 40000.")
	assert.Equal(t, []string{"rate-card.go", "9f31c0e", "48213"}, cited)
}

func FuzzScan(f *testing.F) {
	f.Add("a b", " 1→a  b \n\n\t")
	f.Add("a long pattern of more than 24 bytes", "x a long pattern of more than 24 bytes")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		var m fact.Matcher
		if pattern = fact.Normalise(pattern); pattern == "" {
			return
		}
		m.Add(pattern)
		for _, hit := range m.Scan(text) {
			assert.Less(t, int(hit.Offset), len(text))
		}
		assert.NotEmpty(t, m.Scan("x "+pattern))
	})
}

func TestAPatchGivesTheFactsOfAnEdit(t *testing.T) {
	const removed, context, added = `log("the rate\tis", tariffOfRegion)`, "for _, region := range allRegions {", "total := price * quantity - discount"
	const patch = "*** Begin Patch\n*** Update File: /proj/rates.go\n@@\n " + context + "\n-\t" + removed + "\n+\t" + added + "\n*** End Patch"
	candidates := func(input ...string) []fact.Candidate {
		return fact.InInput(&fixture.Use("a", "Edit", input...)[0].Uses[0])
	}
	want := candidates("file_path", "/proj/rates.go", "old_string", context+"\n\t"+removed, "new_string", added)
	assert.Equal(t, want, candidates("input", patch))
	assert.Equal(t, want, candidates("input", "text(await tools.apply_patch("+jstext.Quote(patch)+"));"))
}

func TestAScriptGivesTheFactsOfItsCommands(t *testing.T) {
	const command = "go test ./... -run TestVolumeTariff\nrates_test.go is the file that has it"
	direct := &fixture.Use("a", "Bash", "cmd", command)[0].Uses[0]
	script := &fixture.Use("a", "Bash", "input", "tools.exec_command({cmd: "+jstext.Quote(command)+", max_output_tokens: 48213})")[0].Uses[0]
	assert.Len(t, fact.InInput(direct), 2)
	assert.Equal(t, fact.InInput(direct), fact.InInput(script))

	var m fact.Matcher
	m.Add("rates_test.go")
	assert.Len(t, m.Scan(fact.Readable(transcript.Piece{Text: script.Input, Part: transcript.Input})), 1)
}

func TestAnIndexSplitsATextOnce(t *testing.T) {
	const declaration = "func applyVolumeTariff(rates Table) {"
	const text = "  1→" + declaration + "\n\n  3→\tapplyVolumeTariff(x) // rates.go"
	var index fact.Index
	split := index.WithMentions(text)
	assert.Same(t, split, index.WithMentions(text))

	assert.Equal(t, 3, split.Len())
	assert.Equal(t, "  1→"+declaration+"\n\n", split.Lines(0, 2))
	assert.Equal(t, []fact.Item{
		{Kind: fact.Identifier, Len: len("applyVolumeTariff")},
		{Kind: fact.Line, Len: len(declaration)},
		{Kind: fact.File, Len: len("rates.go")},
		{Kind: fact.Line, Len: len("applyVolumeTariff(x) // rates.go")},
	}, index.Items)
	assert.Equal(t, []fact.Mention{{Item: 0, Declares: true}, {Item: 1, Declares: true}}, split.Mentions(0, 1))
	assert.Equal(t, []fact.Mention{{Item: 0}, {Item: 2}, {Item: 3}}, split.Mentions(1, 3))
	assert.EqualValues(t, 2, index.Item("rates.go"))
	assert.EqualValues(t, -1, index.Item("other.go"))
}

func TestScanningAnInputIsScanningItsReadableText(t *testing.T) {
	var m fact.Matcher
	m.Add("rates.go")
	use := fixture.Use("a", "Edit", "file_path", "src/rates.go", "old_string", "", "new_string", "x\n// rates.go\n")[0].Uses[0]
	piece := transcript.Piece{Text: use.Input, Part: transcript.Input}
	hits, length := m.ScanPiece(&fact.Index{}, piece)
	assert.Len(t, hits, 2)
	assert.Equal(t, m.Scan(fact.Readable(piece)), hits)
	assert.Len(t, fact.Readable(piece), length)
}
