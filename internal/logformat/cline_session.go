package logformat

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A clineMessage is one of a session of Cline's SDK, on which its CLI and version 4 of its extension are built.
type clineMessage struct {
	Role    string      `json:"role"`
	Content clineBlocks `json:"content"`
	Model   struct {
		ID string `json:"id"`
	} `json:"modelInfo"`
	Metrics struct {
		// Input includes the tokens that were cached.
		Input int `json:"inputTokens"`
	} `json:"metrics"`
	Metadata struct {
		Kind        string `json:"kind"`
		DisplayRole string `json:"displayRole"`
		DisplayOnly bool   `json:"displayOnly"`
	} `json:"metadata"`
}

// A clineBlock is a [block] whose content may be any JSON.
type clineBlock struct {
	block
	Value jstext.JSON `json:"content"`
	// Path is that of an attached file, whose text is then in Value.
	Path string `json:"path"`
}

// clineBlocks may be written as a bare string, which is one block of text.
type clineBlocks []clineBlock

func (c *clineBlocks) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() != '"' {
		return json.UnmarshalDecode(dec, (*[]clineBlock)(c))
	}
	*c = clineBlocks{{block: block{Type: "text"}}}
	return (*c)[0].Text.UnmarshalJSONFrom(dec)
}

// A clineCompaction is the file beside a session's messages that has the result of its latest compaction.
type clineCompaction struct {
	// Replaced is the number of the session's messages for which Messages stand.
	Replaced int            `json:"source_message_count"`
	Messages []clineMessage `json:"messages"`
}

func isClineSession(d *document) bool {
	isAgent := slices.Contains([]string{"lead", "subagent", "teammate"}, d.text("agent"))
	return isAgent && d.has("version") && d.has("sessionId") && d.has("messages")
}

func isClineCompaction(d *document) bool { return d.has("source_message_count") && d.has("messages") }

func readClineCompaction(_ *document, s *session) {
	s.file.NotSession = "it is the result of a compaction, and is read with the session's messages"
}

func readClineSession(d *document, s *session) {
	s.line = d.lines.at(d.start)
	s.transcript.Session = d.text("sessionId")
	if d.text("agent") != "lead" {
		// A subagent's id starts with its parent's.
		s.transcript.Parent, _, _ = strings.Cut(s.transcript.Session, "__")
	}
	if string(d.value("version")) != "1" {
		s.doubt("the messages are of a version of Cline's format that jevbench does not know")
	}
	var compaction clineCompaction
	found, err := readSibling(s.file, ".messages.json", ".compaction.json", &compaction)
	if err != nil {
		s.doubt(err.Error())
	}

	count := 0
	for at, raw := range d.elements("messages") {
		s.line = d.lines.at(at)
		if m := new(clineMessage); s.file.decode(raw, s.line, m) {
			s.clineMessage(m)
		}
		count++
		if found && count == compaction.Replaced {
			s.compact(transcript.Compaction{TokensBefore: s.lastPromptTokens()}, func() {
				for i := range compaction.Messages {
					s.clineMessage(&compaction.Messages[i])
				}
			})
		}
	}
}

// clineInputTag is taken off a prompt before it is sent.
var clineInputTag = regexp.MustCompile(`</?user_input\b[^>]*>`)

func (s *session) clineMessage(m *clineMessage) {
	if m.Metadata.DisplayOnly {
		return
	}
	switch m.Role {
	case "user":
	case "assistant":
		s.reply()
		s.used(m.Model.ID, m.Metrics.Input)
	default:
		s.unknown("role " + m.Role)
		return
	}
	for _, b := range m.Content {
		switch {
		case b.Type == "tool_use":
			s.call(b.ID, b.Name, b.Input)
		case b.Type == "tool_result":
			s.clineResult(&b)
		case b.Type == "file" && strings.HasPrefix(string(b.Value), `"`):
			s.tell(b.Path+"\n"+unquoted(b.Value), transcript.Host)
		case !b.isText() && !slices.Contains(leftOutBlocks, b.Type):
			s.unknown("block " + b.Type)
		case m.Role == "assistant":
			s.say(s.textOf(content{b.block}))
		default:
			s.tell(clineInputTag.ReplaceAllString(s.textOf(content{b.block}), ""), m.origin())
		}
	}
}

// origin says who wrote a message under the user's role.
func (m *clineMessage) origin() transcript.Origin {
	switch m.Metadata.Kind {
	case "compaction_summary":
		return transcript.Summary
	// A compaction without a model gives this kind to the prompts that it keeps.
	case "compaction":
		return transcript.Author
	}
	return hostIf(m.Metadata.Kind != "" || m.Metadata.DisplayRole != "")
}

// clineResult adds a result as it was sent. Cline's own tools return a list with an object for each thing that they were asked.
func (s *session) clineResult(b *clineBlock) {
	sent := string(b.Value)
	sent = jstext.Replace(sent, slices.Collect(jstext.Strings(sent)), clineShortened)
	var blocks looseContent
	_ = unmarshal(sent, &blocks) // Any JSON will do, and a block without content has no text.
	text := s.textOf(blocks)

	status := transcript.StatusOf(b.IsError)
	// Inside a string of the result, the quotes would be escaped.
	if (strings.HasPrefix(text, `[{"query":`) || strings.HasPrefix(text, `{"query":`)) && strings.Contains(text, `"success":false`) {
		status = transcript.Failed
	}
	s.result(b.ToolUseID, text, status)
}

// clineShortened cuts the middle out of a long string, as Cline does by default with each string of a result that it sends.
func clineShortened(text string) string {
	const limit = 8000
	length := jstext.Len(text)
	if length <= limit {
		return text
	}
	marker := func(removed int) string { return fmt.Sprintf("\n\n...[truncated %d chars]...\n\n", removed) }
	// The marker takes room too, and its length depends on the number in it.
	keep := (limit - len(marker(length-limit))) / 2
	note := marker(length - 2*keep)
	keep = (limit - len(note)) / 2
	return jstext.First(text, keep) + note + jstext.Last(text, keep)
}
