package logformat_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/jevbench/jevbench/corpus"
)

// A sizedLog writes a Claude Code log whose replies state the size of their requests.
type sizedLog struct {
	strings.Builder
	records int
	// parent is the uuid that the next record points to.
	parent string
}

func (l *sizedLog) add(kind, fields string) *sizedLog {
	l.records++
	uuid := strconv.Itoa(l.records)
	l.WriteString(record(kind, uuid, l.parent, fields))
	l.parent = uuid
	return l
}

func (l *sizedLog) from(parent string) *sizedLog {
	l.parent = parent
	return l
}

func (l *sizedLog) prompt() *sizedLog { return l.add("user", `"message":{"content":"go"}`) }

// ask adds a reply to a request of some tokens. It has a call, after any other blocks.
func (l *sizedLog) ask(tokens int, blocks ...string) *sizedLog {
	blocks = append(blocks, fmt.Sprintf(`{"type":"tool_use","id":"c%d","name":"Bash"}`, l.records+1))
	return l.add("assistant", fmt.Sprintf(`"message":{"id":"m%d","content":[%s],"usage":{"input_tokens":%d}}`, l.records, strings.Join(blocks, ","), tokens))
}

// answer adds the result of the last call, of about some tokens.
func (l *sizedLog) answer(tokens int) *sizedLog {
	return l.add("user", fmt.Sprintf(`"message":{"content":[{"type":"tool_result","tool_use_id":"c%d","content":%q}]}`, l.records, strings.Repeat("word", tokens)))
}

// grown is a log of five records whose last request had 50,000 tokens.
func grown() *sizedLog {
	return new(sizedLog).prompt().ask(10_000).answer(40_000).ask(50_000).answer(0)
}

func parallelCalls(n int) string {
	calls := make([]string, n)
	for i := range calls {
		calls[i] = fmt.Sprintf(`{"type":"tool_use","id":"p%d","name":"Bash"}`, i)
	}
	return strings.Join(calls, ",")
}

// doubts lists a file's as "line: reason".
func doubts(file *corpus.File) (texts []string) {
	for _, session := range file.Sessions() {
		for _, stretch := range session.Stretches {
			for _, doubt := range stretch.Doubts {
				texts = append(texts, fmt.Sprintf("%d: %s", doubt.Line, doubt.Reason))
			}
		}
	}
	return texts
}

func TestLogsThatDisagreeAreDoubted(t *testing.T) {
	for want, log := range map[string]*sizedLog{
		"6: the request fell from 50,000 to 15,000 tokens, but the log shows no rewind, clearing or compaction that large": grown().ask(15_000),
		"7: the request fell from 50,000 to 10,100 tokens, but the log shows no rewind, clearing or compaction that large": grown().prompt().ask(10_100),
		"11: the log seems to rewind here, but the request went from 80,100 to 80,200 tokens": grown().
			prompt().ask(50_100).answer(30_000).ask(80_100).from("5").prompt().ask(80_200),
		"7: the log seems to rewind here, but the request went from 50,000 to 49,900 tokens": grown().from("").prompt().ask(49_900),
		"8: the log seems to compact before here, but the request went from 50,000 to 51,000 tokens": grown().from("").
			add("system", `"subtype":"compact_boundary"`).prompt().ask(51_000),
		"1: the log starts in the middle of a conversation, whose earlier records are not in the file": new(sizedLog).from("gone").prompt().ask(90_000),
		"2: 3 of 3 calls have no result that we can find":                                              new(sizedLog).prompt().ask(1).ask(1).ask(1),
		"7: records are missing before here: a parent is not in the file, and the request grew from 50,000 to 70,000 tokens": grown().
			from("gone").prompt().ask(70_000),
		"2: 9 of 10 calls have no result that we can find": new(sizedLog).prompt().ask(1, parallelCalls(9)).answer(1),
		"2: 3 of 4 calls have no result that we can find":  new(sizedLog).prompt().ask(1).prompt().ask(1).answer(1).ask(1).prompt().ask(1),
	} {
		assert.Equal(t, []string{want}, doubts(read(t, log.String())))
	}
}

func TestLogsThatAgreeAreNot(t *testing.T) {
	const thought = `{"type":"thinking"}`
	for name, log := range map[string]*sizedLog{
		"growth":        grown().ask(50_100),
		"a small fall":  grown().ask(42_000),
		"a real rewind": grown().prompt().ask(50_100).answer(30_000).ask(80_100).answer(0).from("5").prompt().ask(50_100),
		"a rewind, and then a prompt as large": grown().prompt().ask(50_100).answer(9_000).ask(59_100).answer(0).from("5").
			add("user", `"message":{"content":"`+strings.Repeat("word", 10_000)+`"}`).ask(60_100),
		"a compaction": grown().from("").add("system", `"subtype":"compact_boundary"`).prompt().ask(12_000),
		"a logged clearing": grown().
			add("system", `"subtype":"microcompact_boundary","microcompactMetadata":{"compactedToolIds":["c2"]}`).ask(10_200),
		"thinking that a new prompt drops": new(sizedLog).prompt().ask(10_000, thought).answer(0).ask(50_000).answer(0).prompt().ask(10_200),
		"a resume with fewer tools":        new(sizedLog).prompt().ask(70_000).answer(0).prompt().ask(45_000),
		"a parent from before a /clear":    new(sizedLog).from("gone").prompt().ask(18_000),
		"a lost record that held nothing":  grown().from("gone").prompt().ask(50_100),
		"a few interrupted calls":          grown().prompt().ask(50_100).prompt().ask(50_200),
	} {
		assert.Empty(t, doubts(read(t, log.String())), name)
	}
}
