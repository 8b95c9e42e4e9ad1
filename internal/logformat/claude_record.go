package logformat

import (
	"cmp"
	"slices"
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
	Subtype   string `json:"subtype"`
	Timestamp string `json:"timestamp"`
	SessionID string `json:"sessionId"`
	// LogicalParent is the record that came before a boundary, which has no parent.
	LogicalParent    string `json:"logicalParentUuid"`
	Cwd              string `json:"cwd"`
	AgentID          string `json:"agentId"`
	IsMeta           bool   `json:"isMeta"`
	IsCompactSummary bool   `json:"isCompactSummary"`
	IsAPIError       bool   `json:"isApiErrorMessage"`

	Message struct {
		ID      string  `json:"id"`
		Model   string  `json:"model"`
		Content content `json:"content"`
		Usage   struct {
			claudeUsage
			// Iterations are the passes of a reply in which a tool ran on the server. The usage around them is their sum.
			Iterations []claudeUsage `json:"iterations"`
		} `json:"usage"`
	} `json:"message"`
	// Content is the text of a system record.
	Content jsontext.Value `json:"content"`

	Attachment   *claudeAttachment `json:"attachment"`
	Compaction   *claudeCompaction `json:"compactMetadata"`
	Microcompact *struct {
		ToolIDs []string `json:"compactedToolIds"`
	} `json:"microcompactMetadata"`
	// Rendered is an attachment as it was sent, in newer logs.
	Rendered []struct {
		Content content `json:"content"`
	} `json:"rendered"`
	// Retracted names the records of a reply that was withdrawn and asked for again.
	Retracted    []string `json:"retractedMessageUuids"`
	Replacements []struct {
		Kind   string        `json:"kind"`
		CallID string        `json:"toolUseId"`
		Text   jstext.String `json:"replacement"`
	} `json:"replacements"`
	// ParentSession and ParentLast say where a subagent forked, in a record of [claudeForkType].
	ParentSession string `json:"parentSessionId"`
	ParentLast    string `json:"parentLastUuid"`

	line int
	// unsent is set if the host shows the record to the user alone.
	unsent bool
	// rewound has the sizes of the rewound requests between the last live record and this one.
	rewound []int
	// stretch is the number of the newest stretch that has the record, from 1.
	stretch int
}

type claudeUsage struct {
	Type       string `json:"type"`
	Input      int    `json:"input_tokens"`
	CacheWrite int    `json:"cache_creation_input_tokens"`
	CacheRead  int    `json:"cache_read_input_tokens"`
}

type claudeAttachment struct {
	Type     string  `json:"type"`
	Prompt   content `json:"prompt"`
	IsMeta   bool    `json:"isMeta"`
	Mode     string  `json:"commandMode"`
	Filename string  `json:"filename"`
	// HookEvent is the event at which a hook gave the content.
	HookEvent string `json:"hookEvent"`
	// Content has a different shape for each type.
	Content jsontext.Value `json:"content"`
}

// fileText returns an attached file as the model saw it. Where the log lacks that, it gives the file's name and text.
func (r *claudeRecord) fileText() string {
	var rendered []string
	for _, part := range r.Rendered {
		for _, b := range part.Content {
			if b.isText() {
				rendered = append(rendered, string(b.Text))
			}
		}
	}
	if rendered != nil {
		return strings.Join(rendered, "\n")
	}
	// An image or a reference has no text, and leaves just the name.
	return r.Attachment.Filename + "\n" + fieldsOf(r.Attachment.Content)["file.content"]
}

func (r *claudeLink) isMessage() bool { return r.Type == "user" || r.Type == "assistant" }

// isReply reports whether the model wrote the record. The host writes some under the model's role.
func (r *claudeRecord) isReply() bool {
	return r.Type == "assistant" && r.Message.Model != syntheticModel
}

const syntheticModel = "<synthetic>"

func (r *claudeRecord) isResult() bool {
	return len(r.Message.Content) > 0 && r.Message.Content[0].Type == "tool_result"
}

func (r *claudeRecord) attachesFile() bool {
	return r.Attachment != nil && (r.Attachment.Type == "file" || r.Attachment.Type == "compact_file_reference")
}

// startHookTexts returns what SessionStart hooks added to the context, one text for each hook.
// The log has each hook's raw output in another record, which the model is not sent.
func (r *claudeRecord) startHookTexts() (texts []string) {
	if a := r.Attachment; a != nil && a.Type == "hook_additional_context" && a.HookEvent == "SessionStart" {
		_ = unmarshal(a.Content, &texts) // Content of another shape is left out, like any attachment.
	}
	return texts
}

// promptTokens is the size of the request that a reply answers.
func (r *claudeRecord) promptTokens() int {
	usage := r.Message.Usage.claudeUsage
	passes := r.Message.Usage.Iterations
	// The sum is 0 in a reply that a fork has copied.
	if at := slices.IndexFunc(passes, func(u claudeUsage) bool { return u.Type == "message" }); at >= 0 && usage != (claudeUsage{}) {
		usage = passes[at]
	}
	return usage.Input + usage.CacheWrite + usage.CacheRead
}

func (r *claudeRecord) isBoundary() bool {
	return r.Type == "system" && r.Subtype == "compact_boundary"
}

// isHumanPrompt reports whether the record has something that the user typed.
func (r *claudeRecord) isHumanPrompt() bool {
	isTyped := func(b block) bool { return r.origin(string(b.Text)) == transcript.Author }
	return r.Type == "user" && !r.isResult() && slices.ContainsFunc(r.Message.Content, isTyped)
}

// hostOpenings start the text that Claude Code writes under the user's role.
var hostOpenings = []string{
	"[Request interrupted by user", "<command-", "<local-command-", "<bash-", "<task-notification>", "<teammate-message",
	"<ide_opened_file>", "<ide_selection>", "<ci-monitor-event",
}

// origin says who wrote one of the record's texts.
func (r *claudeRecord) origin(text string) transcript.Origin {
	switch {
	case r.IsCompactSummary:
		return transcript.Summary
	case r.IsMeta, r.Type == "system", r.Message.Model == syntheticModel:
		return transcript.Host
	case r.Attachment != nil && (r.Attachment.IsMeta || cmp.Or(r.Attachment.Mode, "prompt") != "prompt"):
		return transcript.Host
	case r.Type == "assistant":
		return transcript.Author
	}
	text = strings.TrimSpace(text)
	isReminder := strings.HasPrefix(text, "<system-reminder>") && strings.HasSuffix(text, "</system-reminder>")
	return hostIf(isReminder || hasAnyPrefix(text, hostOpenings))
}
