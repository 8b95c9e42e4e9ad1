package logformat

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A copilotEnvelope is the part of an event that every type has.
type copilotEnvelope struct {
	Type string `json:"type"`
	ID   string `json:"id"`
	// AgentID is set on the events of a subagent.
	AgentID string `json:"agentId"`
	// Ephemeral events are for display. They are in a log only if it was saved from a live session.
	Ephemeral bool `json:"ephemeral"`
}

// A copilotEvent is one line of the events.jsonl of GitHub Copilot CLI.
type copilotEvent struct {
	copilotEnvelope
	Data copilotData `json:"data"`

	line int
	// start is the data of the event that started its session.
	start *copilotData
}

// copilotData has the members that we read, of all types of event.
type copilotData struct {
	SessionID string `json:"sessionId"`
	Context   struct {
		Cwd string `json:"cwd"`
	} `json:"context"`
	// ParentCall tells a subagent's events in logs that have no AgentID.
	ParentCall string `json:"parentToolCallId"`

	Content jstext.String `json:"content"`
	// Sent is a prompt together with what the host added to it.
	Sent        jstext.String `json:"transformedContent"`
	Source      string        `json:"source"`
	IsAutopilot bool          `json:"isAutopilotContinuation"`
	Attachments []struct{}    `json:"attachments"`

	// Chunk counts the events of one reply from 0.
	Chunk           int           `json:"chunkIndex"`
	Reasoning       jstext.String `json:"reasoningText"`
	OpaqueReasoning jstext.String `json:"reasoningOpaque"`
	Calls           []struct {
		ID        string      `json:"toolCallId"`
		Name      string      `json:"name"`
		Arguments jstext.JSON `json:"arguments"`
	} `json:"toolRequests"`
	Usage copilotUsage `json:"usage"`

	CallID          string      `json:"toolCallId"`
	Arguments       jstext.JSON `json:"arguments"`
	IsUserRequested bool        `json:"isUserRequested"`
	Success         bool        `json:"success"`
	Result          struct {
		Content jstext.String `json:"content"`
		Images  []struct{}    `json:"binaryResultsForLlm"`
	} `json:"result"`
	// Error is an object for a call, and a string for a compaction.
	Error jstext.JSON `json:"error"`

	// A skill's text is logged once. After that it is named by its hash.
	ContentID string        `json:"contentId"`
	Prefix    jstext.String `json:"prefix"`
	Suffix    jstext.String `json:"suffix"`

	Summary      jstext.String `json:"summaryContent"`
	Workflow     jstext.String `json:"activeWorkflowSummary"`
	SummaryUsage copilotUsage  `json:"compactionTokensUsed"`
}

type copilotUsage struct {
	Model string `json:"model"`
	// Input includes the tokens that were cached.
	Input        int     `json:"inputTokens"`
	Milliseconds float64 `json:"duration"`
	Interaction  string  `json:"interactionType"`
}

// copilotBookkeeping lists the types of event that are known to add nothing to what the model saw.
// One that ends in a dot stands for all that start with it.
var copilotBookkeeping = []string{
	"external_tool.", "hook.", "mcp.", "model.", "permission.", "session.canvas.", "subagent.",
	"abort", "assistant.reasoning", "assistant.turn_end", "assistant.turn_start", "human_response.recorded",
	"session.auto_mode_resolved", "session.autopilot_objective_changed", "session.binary_asset", "session.completion_receipt",
	"session.context_changed", "session.error", "session.info", "session.mode_changed", "session.model_change",
	"session.model_deselected", "session.permission_recovery", "session.permissions_changed", "session.plan_changed",
	"session.remote_steerable_changed", "session.request_body_compression_disabled", "session.resume",
	"session.schedule_cancelled", "session.schedule_created", "session.schedule_rearmed", "session.session_limits_changed",
	"session.shutdown", "session.task_complete", "session.usage_checkpoint", "session.warning", "session.workspace_file_changed",
	"session.fusion_change_checkpoint", "session.fusion_commit_started", "session.fusion_completed", "session.fusion_resolved",
	"session.fusion_route_failed", "assistant.fusion_phase_failed", "tool.execution_start", "tool_search.activated",
}

func isCopilotEvent(r fields) bool {
	switch r["type"] {
	case "session.start":
		return r.has("data.sessionId")
	case "user.message", "assistant.message":
		return r.has("data.content") && (r.has("parentId") || r.has("data.transformedContent") || r.has("data.toolRequests"))
	}
	return false
}

func (e *copilotEnvelope) isBookkeeping() bool {
	if e.Ephemeral {
		return e.Type != "session.snapshot_rewind"
	}
	return slices.ContainsFunc(copilotBookkeeping, func(known string) bool {
		return e.Type == known || strings.HasSuffix(known, ".") && strings.HasPrefix(e.Type, known)
	})
}

// needsData reports whether an event is malformed if its data has another shape than we expect.
func (e *copilotEnvelope) needsData() bool {
	return !e.isBookkeeping() && copilotReadTypes.MatchString(e.Type)
}

var copilotReadTypes = regexp.MustCompile(`^(user|assistant|tool|skill)\.|^system\.notification$|^session\.(start|compaction_complete)$`)

var copilotExitCode = regexp.MustCompile(`exit code -?[1-9]\d*>\s*\z`)

// result returns the text and the status of a call's result. A command that ran counts as a success to the host, whatever its exit code.
func (d *copilotData) result() (string, transcript.Status) {
	text := cmp.Or(string(d.Result.Content), fieldsOf(d.Error)["message"])
	const longestEnding = 64
	failed := !d.Success || copilotExitCode.MatchString(text[max(len(text)-longestEnding, 0):])
	return text, transcript.StatusOf(&failed)
}
