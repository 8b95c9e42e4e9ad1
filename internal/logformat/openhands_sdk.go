package logformat

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// An sdkEvent has the fields that only the events of OpenHands 1.x have.
type sdkEvent struct {
	Kind     string      `json:"kind"`
	Message  chatMessage `json:"llm_message"`
	Thought  content     `json:"thought"`
	Tool     string      `json:"tool_name"`
	CallID   string      `json:"tool_call_id"`
	Response string      `json:"llm_response_id"`
	ToolCall struct {
		chatFunction
		Function chatFunction `json:"function"`
	} `json:"tool_call"`
	Error     jstext.JSON   `json:"error"`
	Rejection jstext.String `json:"rejection_reason"`
	condensation
}

type openHandsObservation struct {
	name string
	sdkObservation
}

type sdkObservation struct {
	Content  content `json:"content"`
	Output   content `json:"output"`
	IsError  bool    `json:"is_error"`
	ExitCode int     `json:"exit_code"`
}

func (o *openHandsObservation) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	if dec.PeekKind() == '"' {
		return json.UnmarshalDecode(dec, &o.name)
	}
	return json.UnmarshalDecode(dec, &o.sdkObservation)
}

func (r *openHandsRun) showSDK(e *openHandsEvent) bool {
	switch o := &e.Observation; e.Kind {
	case "SystemPromptEvent":
		r.leaveOut(systemPrompts)
	case "MessageEvent":
		r.chatMessage(&e.Message)
	case "ActionEvent":
		r.replyTo(e.Response)
		r.say(r.textOf(e.Thought))
		r.call(e.CallID, e.Tool, cmp.Or(e.ToolCall.Arguments, e.ToolCall.Function.Arguments, e.Action))
	case "ObservationEvent":
		r.result(e.CallID, r.textOf(slices.Concat(o.Content, o.Output)), failedIf(o.IsError || o.ExitCode > 0))
	case "AgentErrorEvent", "UserRejectObservation":
		text := e.Rejection
		_ = json.Unmarshal([]byte(e.Error), &text, jstext.Lenient) // A rejection has no error.
		r.result(e.CallID, string(text), transcript.Failed)
	case "ConversationStateUpdateEvent", "CondensationRequest", "PauseEvent", "TokenEvent":
		return false
	default:
		r.unknown(e.Kind)
		return false
	}
	return true
}
