package logformat

import (
	"bufio"
	"cmp"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A codexRecord is one line of a Codex CLI rollout.
type codexRecord struct {
	Timestamp string `json:"timestamp"`
	Payload   struct {
		responseItem
		Cwd   string `json:"cwd"`
		Model string `json:"model"`
		Turns int    `json:"num_turns"`
		Info  struct {
			Last struct {
				Input int `json:"input_tokens"`
				Total int `json:"total_tokens"`
			} `json:"last_token_usage"`
		} `json:"info"`
		Summary     jstext.String  `json:"message"`
		Replacement []responseItem `json:"replacement_history"`
	} `json:"payload"`
	// Early rollouts have bare items. Otherwise its Type is the record's.
	responseItem
}

type codexEnvelope struct {
	Type string `json:"type"`
}

var (
	codexShape       = shapeOf(reflect.TypeFor[codexRecord]())
	codexBookkeeping = []string{"world_state", "inter_agent_communication_metadata", ""}
	// codexOpenings start the text that Codex writes under the user's role.
	codexOpenings = []string{
		"<environment_context>", "# AGENTS.md", "<turn_aborted>", "<subagent_notification>", "<user_instructions>",
		"<recommended_plugins>", "<skill>", "<user_shell_command>",
	}
)

func isCodexRecord(r fields) bool {
	return r.has("payload") && (r["type"] == "session_meta" || r["type"] == "response_item") || r["record_type"] == "state" ||
		r.has("id", "timestamp", "instructions")
}

// A codexReader remembers what a later record refers to.
type codexReader struct {
	*session
	model, lastTime string
	contextTokens   int
}

func readCodexLog(r *bufio.Reader, f *File) error {
	c := &codexReader{session: newSession(f, "codex")}
	var record codexRecord
	f.eachRecord(r, codexShape, func(in *recordReader) error {
		record, c.line = codexRecord{}, in.line
		other, err := decodeIf(in, &record, func(e *codexEnvelope) bool { return e.Type == "response_item" || e.Type == "compacted" })
		if other != nil {
			record = codexRecord{responseItem: responseItem{Type: other.Type}}
		}
		if err == nil {
			c.read(&record)
		}
		return err
	})
	c.end()
	return nil
}

func (c *codexReader) read(r *codexRecord) {
	p := &r.Payload
	switch r.Type {
	case "session_meta", "turn_context":
		c.transcript.Project, c.model = cmp.Or(c.transcript.Project, p.Cwd), cmp.Or(p.Model, c.model)
	case "response_item":
		c.item(&p.responseItem)
	case "compacted":
		c.compacted(r)
	case "event_msg":
		switch usage := p.Info.Last; {
		case p.Type == "thread_rolled_back":
			c.rewind(p.Turns)
		case usage.Input > 0:
			c.used(c.model, usage.Input)
			c.contextTokens = usage.Total
		case usage.Total > 0 && c.stretch.Opening != nil && len(c.requests) == 0:
			c.stretch.Opening.TokensAfter = usage.Total
		}
	default:
		if !slices.Contains(codexBookkeeping, r.Type) {
			c.item(&r.responseItem)
		}
	}
	c.lastTime = r.Timestamp
}

// compacted adds no summary if that is encrypted, as it is with OpenAI's own models.
func (c *codexReader) compacted(r *codexRecord) {
	opening, summary, prompts := transcript.Compaction{TokensBefore: c.contextTokens}, string(r.Payload.Summary), c.recentPrompts()
	// Between turns the user may have been away.
	if n := len(c.messages); n > 0 && len(c.messages[n-1].Results) > 0 {
		opening.Duration = between(c.lastTime, r.Timestamp)
	}
	c.compact(opening, func() {
		for _, it := range r.Payload.Replacement {
			if len(it.Content) == 0 || summary == "" || !strings.Contains(string(it.Content[0].Text), summary) {
				c.item(&it)
			}
		}
		if r.Payload.Replacement == nil {
			c.messages = prompts
		}
		c.tell(summary, transcript.Summary)
	})
}

// recentPrompts returns what Codex keeps where it does not log that: about 20,000 tokens of the user's messages.
func (c *codexReader) recentPrompts() (prompts []transcript.Message) {
	room := 4 * 20_000
	for _, m := range slices.Backward(c.messages) {
		if m.IsPrompt() && m.Origin == transcript.Author {
			if room -= len(m.Text); room < 0 {
				break
			}
			prompts = append(prompts, m)
		}
	}
	slices.Reverse(prompts)
	return prompts
}

// between returns the time from one timestamp to another, or 0 if either is unreadable.
func between(from, to string) time.Duration {
	start, startErr := time.Parse(time.RFC3339, from)
	end, endErr := time.Parse(time.RFC3339, to)
	if startErr != nil || endErr != nil {
		return 0
	}
	return max(0, end.Sub(start))
}
