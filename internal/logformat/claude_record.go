package logformat

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A claudeLink is the part of a record that places it in the conversation's tree.
type claudeLink struct {
	Type        string       `json:"type"`
	UUID        string       `json:"uuid"`
	Parent      claudeParent `json:"parentUuid"`
	IsSidechain bool         `json:"isSidechain"`
}

// A claudeParent tells a null parent, which marks a root, from an absent one.
type claudeParent struct {
	present bool
	uuid    string
}

func (p *claudeParent) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	p.present = true
	return json.UnmarshalDecode(dec, &p.uuid)
}

// A claudeRecord is one line of a Claude Code log. Display copies, such as
// toolUseResult and progress data, are skipped unread.
type claudeRecord struct {
	claudeLink
	Subtype          string `json:"subtype"`
	Timestamp        string `json:"timestamp"`
	SessionID        string `json:"sessionId"`
	Cwd              string `json:"cwd"`
	AgentID          string `json:"agentId"`
	IsMeta           bool   `json:"isMeta"`
	IsCompactSummary bool   `json:"isCompactSummary"`

	Message struct {
		ID      string  `json:"id"`
		Model   string  `json:"model"`
		Content content `json:"content"`
		Usage   struct {
			Input      int `json:"input_tokens"`
			CacheWrite int `json:"cache_creation_input_tokens"`
			CacheRead  int `json:"cache_read_input_tokens"`
		} `json:"usage"`
	} `json:"message"`

	Attachment   *claudeAttachment `json:"attachment"`
	Compaction   *claudeCompaction `json:"compactMetadata"`
	Microcompact *struct {
		ToolIDs []string `json:"compactedToolIds"`
	} `json:"microcompactMetadata"`

	line int
}

type claudeCompaction struct {
	Trigger    string  `json:"trigger"`
	PreTokens  float64 `json:"preTokens"`
	PostTokens float64 `json:"postTokens"`
	DurationMs float64 `json:"durationMs"`
	Segment    struct {
		Head string `json:"headUuid"`
		Tail string `json:"tailUuid"`
	} `json:"preservedSegment"`
	Preserved struct {
		UUIDs []string `json:"uuids"`
	} `json:"preservedMessages"`
}

type claudeAttachment struct {
	Type     string  `json:"type"`
	Prompt   content `json:"prompt"`
	Filename string  `json:"filename"`
	// Content has a different shape for each type.
	Content jsontext.Value `json:"content"`
}

// fileText returns the name and text of an attached file, as the model saw them.
func (a *claudeAttachment) fileText() string {
	var attached struct {
		File struct {
			Content jstext.String `json:"content"`
		} `json:"file"`
	}
	// An image or a reference has no text, and leaves just the name.
	_ = json.Unmarshal(a.Content, &attached, jstext.Lenient)
	return a.Filename + "\n" + string(attached.File.Content)
}

func (r *claudeLink) isMessage() bool { return r.Type == "user" || r.Type == "assistant" }

func (r *claudeRecord) promptTokens() int {
	usage := r.Message.Usage
	return usage.Input + usage.CacheWrite + usage.CacheRead
}

func (r *claudeRecord) isBoundary() bool {
	return r.Type == "system" && r.Subtype == "compact_boundary"
}

// startsSessionAfter reports whether r begins another session, as in logs that were joined into one file.
func (r *claudeRecord) startsSessionAfter(previous *claudeRecord) bool {
	return r.Parent.uuid == "" && r.SessionID != previous.SessionID && previous.SessionID != ""
}

// isHumanPrompt reports whether the record starts with something that the user typed.
func (r *claudeRecord) isHumanPrompt() bool {
	blocks := r.Message.Content
	return r.Type == "user" && len(blocks) > 0 && blocks[0].Type != "tool_result" &&
		r.origin(string(blocks[0].Text)) == transcript.Author
}

// hostOpenings start the text that Claude Code writes under the user's role.
var hostOpenings = []string{
	"[Request interrupted by user", "<command-", "<local-command-", "<bash-", "<task-notification>", "<teammate-message",
}

// origin says who wrote one of the record's texts.
func (r *claudeRecord) origin(text string) transcript.Origin {
	switch {
	case r.IsCompactSummary:
		return transcript.Summary
	case r.IsMeta || r.Message.Model == "<synthetic>":
		return transcript.Host
	case r.Type == "assistant":
		return transcript.Author
	}
	text = strings.TrimSpace(text)
	for _, opening := range hostOpenings {
		if strings.HasPrefix(text, opening) {
			return transcript.Host
		}
	}
	if strings.HasPrefix(text, "<system-reminder>") && strings.HasSuffix(text, "</system-reminder>") {
		return transcript.Host
	}
	return transcript.Author
}
