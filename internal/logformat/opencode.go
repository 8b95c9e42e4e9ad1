package logformat

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// An openCodeMessage is one of what `opencode export` prints.
type openCodeMessage struct {
	Info struct {
		ID    string `json:"id"`
		Role  string `json:"role"`
		Model string `json:"modelID"`
		// Summary is true on a summary, and an object on a user's message.
		Summary jsontext.Value `json:"summary"`
		Error   jsontext.Value `json:"error"`
		Finish  string         `json:"finish"`
		Time    struct {
			Created   float64 `json:"created"`
			Completed float64 `json:"completed"`
		} `json:"time"`
		Tokens struct {
			Input int `json:"input"`
			Cache struct {
				Read  int `json:"read"`
				Write int `json:"write"`
			} `json:"cache"`
		} `json:"tokens"`
	} `json:"info"`
	Parts []openCodePart `json:"parts"`

	line int
}

type openCodePart struct {
	Type      string        `json:"type"`
	Text      jstext.String `json:"text"`
	Synthetic bool          `json:"synthetic"`
	Ignored   bool          `json:"ignored"`
	TailStart string        `json:"tail_start_id"`

	Tool   string `json:"tool"`
	CallID string `json:"callID"`
	State  struct {
		Status   string        `json:"status"`
		Input    jstext.JSON   `json:"input"`
		Output   jstext.String `json:"output"`
		Error    jstext.String `json:"error"`
		Metadata struct {
			Exit jstext.JSON `json:"exit"`
		} `json:"metadata"`
		Time struct {
			Cleared float64 `json:"compacted"`
		} `json:"time"`
	} `json:"state"`
}

var openCodeBookkeeping = []string{"step-start", "step-finish", "patch", "snapshot", "compaction", "retry", "agent", "subtask"}

func isOpenCode(d *document) bool { return d.has("info") && d.first("messages").has("info") }

func (m *openCodeMessage) isSummary() bool { return m.Info.Summary.Kind() == 't' }

func (m *openCodeMessage) promptTokens() int {
	return m.Info.Tokens.Input + m.Info.Tokens.Cache.Read + m.Info.Tokens.Cache.Write
}

func readOpenCode(d *document, s *session) {
	messages := openCodeMessages(d, s.transcript)
	clearings, positions, tailStart := openCodeClearings(messages), map[string]int{}, ""
	for i, m := range messages {
		if positions[m.Info.ID] = i; clearings[i] != nil {
			s.stretch.Clearings = append(s.stretch.Clearings, transcript.Clearing{At: len(s.messages), IDs: clearings[i], Note: clearedNote})
		}
		for _, part := range m.Parts {
			if part.Type == "compaction" {
				tailStart = part.TailStart
			}
		}
		if !m.isSummary() {
			s.openCodeMessage(m)
			continue
		}
		if m.Info.Finish == "" || m.Info.Error.Kind() == '{' {
			s.file.LeftOut["unfinished summaries"]++
			continue
		}
		took := time.Duration((m.Info.Time.Completed - m.Info.Time.Created) * float64(time.Millisecond))
		s.line = m.line
		s.compact(transcript.Compaction{TokensBefore: m.promptTokens(), Duration: took}, func() {
			for _, part := range m.Parts {
				if part.Type == "text" {
					s.tell(string(part.Text), transcript.Summary)
				}
			}
			for at, found := positions[tailStart]; found && tailStart != "" && at < i; at++ {
				if s.file.kept.records++; !messages[at].isSummary() {
					s.openCodeMessage(messages[at])
				}
			}
		})
	}
}

// openCodeMessages returns those that the user has not reverted.
func openCodeMessages(d *document, t *transcript.Transcript) (messages []*openCodeMessage) {
	var info struct {
		Directory string `json:"directory"`
		Revert    struct {
			From string `json:"messageID"`
		} `json:"revert"`
	}
	_ = json.Unmarshal(d.value("info"), &info, jstext.Lenient) // The messages can do without it.
	t.Project = info.Directory
	reverted := false
	eachElement(d, "messages", func(m *openCodeMessage, line int) {
		if reverted = reverted || info.Revert.From != "" && m.Info.ID == info.Revert.From; reverted {
			d.file.LeftOut[Abandoned]++
		} else {
			m.line, messages = line, append(messages, m)
		}
	})
	return messages
}

// openCodeClearings returns, by message, the calls whose output OpenCode's own pruner cleared just before it.
func openCodeClearings(messages []*openCodeMessage) map[int][]string {
	clearings := map[int][]string{}
	for _, m := range messages {
		for _, part := range m.Parts {
			if when := part.State.Time.Cleared; when > 0 {
				next := sort.Search(len(messages), func(i int) bool { return messages[i].Info.Time.Created >= when })
				clearings[next] = append(clearings[next], part.CallID)
			}
		}
	}
	return clearings
}

func (s *session) openCodeMessage(m *openCodeMessage) {
	isReply := m.Info.Role == "assistant"
	if s.line = m.line; isReply {
		s.reply()
		s.used(m.Info.Model, m.promptTokens())
	}
	for _, part := range m.Parts {
		switch state := &part.State; {
		case part.Ignored || slices.Contains(openCodeBookkeeping, part.Type):
		case part.Type == "text" && isReply:
			s.say(string(part.Text))
		case part.Type == "text" && part.Synthetic:
			s.tell(string(part.Text), transcript.Host)
		case part.Type == "text":
			s.tell(string(part.Text), transcript.Author)
		case part.Type == "tool":
			if s.call(part.CallID, part.Tool, state.Input); state.Status == "completed" || state.Status == "error" {
				exited := !slices.Contains([]jstext.JSON{"", "0", "null"}, state.Metadata.Exit)
				s.result(part.CallID, string(cmp.Or(state.Output, state.Error)), failedIf(state.Status == "error" || exited))
			}
		case part.Type == "reasoning":
			s.leaveOut(thinking)
		case part.Type == "file":
			s.leaveOut(attachments)
		default:
			s.unknown(part.Type)
		}
	}
}
