package logformat

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// An sdkEvent has the fields that only the events of OpenHands 1.x have.
type sdkEvent struct {
	Kind    string      `json:"kind"`
	Parent  jstext.JSON `json:"parent_id"`
	Message struct {
		chatMessage
		sdkThinking
	} `json:"llm_message"`
	// Extended is what skills and hooks added to a message or a result.
	Extended content `json:"extended_content"`
	Thought  content `json:"thought"`
	Tool     string  `json:"tool_name"`
	CallID   string  `json:"tool_call_id"`
	Response string  `json:"llm_response_id"`
	ToolCall struct {
		chatFunction
		Function chatFunction `json:"function"`
	} `json:"tool_call"`
	Error     jstext.JSON   `json:"error"`
	Rejection jstext.String `json:"rejection_reason"`
	sdkThinking
	condensation
}

type sdkThinking struct {
	Reasoning jstext.String `json:"reasoning_content"`
	Blocks    []struct{}    `json:"thinking_blocks"`
	Item      *struct{}     `json:"responses_reasoning_item"`
}

type openHandsObservation struct {
	name string
	sdkObservation
}

type sdkObservation struct {
	Kind       string  `json:"kind"`
	Content    content `json:"content"`
	Output     content `json:"output"`
	IsError    bool    `json:"is_error"`
	ExitCode   int     `json:"exit_code"`
	SaveFolder string  `json:"full_output_save_dir"`
	// Any tool may define an observation, so these fields may be of any type.
	Metadata jstext.JSON `json:"metadata"`
	TaskID   jstext.JSON `json:"task_id"`
	Subagent jstext.JSON `json:"subagent"`
	Status   jstext.JSON `json:"status"`
}

func (o *openHandsObservation) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '"' {
		return json.UnmarshalDecode(dec, &o.name)
	}
	return json.UnmarshalDecode(dec, &o.sdkObservation)
}

const summaryKind = "CondensationSummaryEvent"

var sdkBookkeeping = []string{
	"CondensationRequest", "ConversationErrorEvent", "ConversationStateUpdateEvent", "HookExecutionEvent", "InterruptEvent",
	"LLMCompletionLogEvent", "PauseEvent", "SecurityAnalysisEvent", "StreamingDeltaEvent", "TokenEvent",
}

// The SDK cuts the middle out of a result that has more characters than these.
const sdkTerminalLimit, sdkResultLimit = 30_000, 50_000

// link follows the SDK's rule that an event with no parent follows the one before it.
func (e *openHandsEvent) link() treeLink {
	link := treeLink{id: string(e.ID), isRoot: e.Parent == `"__root__"`}
	if e.Parent != "null" {
		link.parent = string(e.Parent)
	}
	return link
}

func (r *openHandsRun) showSDK(e *openHandsEvent) bool {
	switch e.Kind {
	case "SystemPromptEvent":
		r.leaveOut(systemPrompts)
	case "MessageEvent":
		r.showMessage(e)
	case summaryKind:
		r.tell(string(e.Summary), transcript.Summary)
	case "ActionEvent":
		r.replyTo(e.Response)
		r.leaveOutThinking(&e.sdkThinking)
		r.say(r.textOf(e.Thought))
		r.call(e.CallID, e.Tool, cmp.Or(e.ToolCall.Arguments, e.ToolCall.Function.Arguments, e.Action))
	case "ObservationEvent":
		o := &e.Observation
		text := r.textOf(slices.Concat(o.sentContent(), e.Extended))
		r.result(e.CallID, sdkClip(text, sdkResultLimit, ""), failedIf(o.IsError || o.ExitCode > 0))
	case "AgentErrorEvent":
		r.result(e.CallID, sdkClip(unquoted(e.Error), sdkResultLimit, ""), transcript.Failed)
	case "UserRejectObservation":
		r.result(e.CallID, "Action rejected: "+string(e.Rejection), transcript.Failed)
	case "ACPToolCallEvent":
		r.doubt("another agent made this call, and the log does not have its context")
		return false
	default:
		if !slices.Contains(sdkBookkeeping, e.Kind) {
			r.unknown(e.Kind)
		}
		return false
	}
	return true
}

func (r *openHandsRun) leaveOutThinking(t *sdkThinking) {
	if t.Reasoning != "" || len(t.Blocks) > 0 || t.Item != nil {
		r.leaveOut(thinking)
	}
}

func (r *openHandsRun) showMessage(e *openHandsEvent) {
	m := &e.Message
	if m.Role == "user" && e.Source != "user" {
		r.tell(r.textOf(m.Content), transcript.Host)
	} else {
		r.chatMessage(&m.chatMessage)
	}
	if m.Role == "assistant" {
		r.used(r.usages[e.Response].Model, r.usages[e.Response].PromptTokens)
		r.leaveOutThinking(&m.sdkThinking)
	}
	r.tell(r.textOf(e.Extended), transcript.Host)
}

// sentContent is what the SDK makes of an observation as it sends a request.
func (o *sdkObservation) sentContent() content {
	var head content
	body := slices.Concat(o.Content, o.Output)
	switch o.Kind {
	case "TaskObservation":
		head = textContent("Task ID: " + unquoted(o.TaskID) + "\nSubagent: " + unquoted(o.Subagent) + "\nStatus: " + unquoted(o.Status))
	case "TerminalObservation", "ExecuteBashObservation":
		body = textContent(sdkClip(o.terminalText(body), sdkTerminalLimit, o.SaveFolder))
	}
	if o.IsError {
		head = append(head, textContent("[An error occurred during execution.]\n")...)
	}
	return append(head, body...)
}

func (o *sdkObservation) terminalText(output content) string {
	const stillRunning = -1
	metadata := struct {
		Prefix   jstext.String `json:"prefix"`
		Suffix   jstext.String `json:"suffix"`
		Folder   string        `json:"working_dir"`
		Python   string        `json:"py_interpreter_path"`
		ExitCode int           `json:"exit_code"`
	}{ExitCode: stillRunning}
	_ = unmarshal(o.Metadata, &metadata) // What is absent is not sent.
	var text strings.Builder
	text.WriteString(string(metadata.Prefix))
	for _, b := range output {
		text.WriteString(string(b.Text))
	}
	text.WriteString(string(metadata.Suffix))
	if metadata.Folder != "" {
		text.WriteString("\n[Current working directory: " + metadata.Folder + "]")
	}
	if metadata.Python != "" {
		text.WriteString("\n[Python interpreter: " + metadata.Python + "]")
	}
	if metadata.ExitCode != stillRunning {
		text.WriteString("\n[Command finished with exit code " + strconv.Itoa(metadata.ExitCode) + "]")
	}
	return text.String()
}

// sdkClip cuts the middle out of text, to leave limit code points. If folder is set, the SDK saved the whole text there, and says so.
func sdkClip(text string, limit int, folder string) string {
	const (
		start = "<response clipped><NOTE>Due to the max output limit, only part of the full response has been shown to you."
		saved = " The complete output has been saved to %s/terminal_output_%x.txt" +
			" - you can use other tools to view the full content (truncated part starts around line %d)."
		end = "</NOTE>"
	)
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	runes := []rune(text)
	notice := start + end
	head := (limit - len(notice) + 1) / 2
	if folder != "" {
		hash := sha256.Sum256([]byte(text))
		headLines := strings.Count(string(runes[:head-1]), "\n") + 1
		notice = start + fmt.Sprintf(saved, folder, hash[:4], headLines+1) + end
	}
	tail := max(limit-utf8.RuneCountInString(notice)-head, 0)
	return string(runes[:head]) + notice + string(runes[len(runes)-tail:])
}
