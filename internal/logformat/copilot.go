package logformat

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// readCopilotLog reads the events.jsonl of GitHub Copilot CLI. A rewind leaves no trace in it, since the host cuts the file.
func readCopilotLog(r *bufio.Reader, f *File) error {
	f.Format = "copilot-cli"
	// The skills of a file are shared by its threads.
	skills := map[string]string{}
	for _, events := range f.readCopilotThreads(r) {
		c := &copilotReader{events: events, skills: skills}
		c.start(f)
		for i := range events {
			c.read(i)
		}
		c.addResults()
		c.end()
	}
	return nil
}

// readCopilotThreads returns the threads in the order of their first events.
// A thread is the events of one context: a session's own, or those of one of its subagents.
func (f *File) readCopilotThreads(r *bufio.Reader) [][]*copilotEvent {
	type key struct{ session, id string }
	var events []*copilotEvent
	seen := map[key]bool{}
	start := &copilotData{}
	f.eachRecord(r, func(in *recordReader) error {
		e := &copilotEvent{}
		if err := decodeIf(in, e, &e.copilotEnvelope, e.needsData); err != nil || e.isBookkeeping() {
			return err
		}
		if e.Type == "session.start" {
			start = &e.Data
		}
		if e.ID != "" && seen[key{start.SessionID, e.ID}] {
			f.LeftOut[repeatedRecords]++
			return nil
		}
		seen[key{start.SessionID, e.ID}] = true
		e.line = in.line
		e.start = start
		e.AgentID = cmp.Or(e.AgentID, e.Data.ParentCall)
		events = append(events, e)
		return nil
	})
	return list.Groups(events, func(e *copilotEvent) key { return key{e.start.SessionID, e.AgentID} })
}

// A copilotReader rebuilds the context of one thread.
type copilotReader struct {
	*session
	events []*copilotEvent
	// skills has the text of each skill by its content id.
	skills map[string]string

	// usage is that of the request whose reply comes next.
	usage copilotUsage
	// callOrder has the place of each call in the latest reply.
	callOrder map[string]int
	// results are logged as calls end, and wait here to be put in the order of the calls.
	results []*copilotEvent
	// userCommand is the shell command that the user last ran.
	userCommand string

	// running is the compaction that has started and not ended, or nil.
	running *copilotCompaction
	// prompts and lastSkill are what a compaction repeats.
	prompts   []*copilotEvent
	lastSkill string
}

// A copilotCompaction has the numbers of events and of prompts that there were when it started.
type copilotCompaction struct{ start, prompts int }

// start begins a transcript with an empty context.
func (c *copilotReader) start(f *File) {
	*c = copilotReader{session: newSession(f, f.Format), events: c.events, skills: c.skills}
	first := c.events[0]
	c.transcript.Project = first.start.Context.Cwd
	c.transcript.Session = cmp.Or(first.AgentID, first.start.SessionID)
	if first.AgentID != "" {
		c.transcript.Parent = first.start.SessionID
	}
}

// read takes in the thread's event at index i.
func (c *copilotReader) read(i int) {
	e := c.events[i]
	c.line = e.line
	switch e.Type {
	case "session.start":
	case "system.message":
		c.leaveOut(systemPrompts)
	case "session.usage_record":
		// Other requests, such as for a title, are no part of the conversation.
		if slices.Contains([]string{"", "conversation-agent", "conversation-subagent", "conversation-user"}, e.Data.Usage.Interaction) {
			c.usage = e.Data.Usage
		}
	case "skill.invoked":
		c.lastSkill = string(e.Data.Content)
		c.skills[fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(c.lastSkill)))] = c.lastSkill
	case "skill.invoked_ref":
		c.lastSkill = c.skills[e.Data.ContentID]
	case "session.compaction_start":
		c.running = &copilotCompaction{start: i, prompts: len(c.prompts)}
	case "session.compaction_complete":
		if e.Data.Success {
			c.compacted(i)
		}
		c.running = nil
	case "session.context_cleared":
		c.addResults()
		c.end()
		c.start(c.file)
	case "session.truncation":
		c.addResults()
		c.doubt("Copilot cut messages out of its request, and does not log which")
	case "session.snapshot_rewind":
		c.doubt("the session was rewound, and this copy of its events still has those that Copilot removed")
	default:
		if !c.addMessages(e) {
			c.unknown(e.Type)
		}
	}
}

// addMessages adds what the model saw of an event, and reports whether the event is of a type that it sees.
func (c *copilotReader) addMessages(e *copilotEvent) bool {
	data := &e.Data
	switch e.Type {
	case "user.message":
		c.prompt(e)
	case "assistant.message":
		c.assistantMessage(data)
	case "tool.user_requested":
		c.userCommand = fieldsOf(data.Arguments)["command"]
	case "tool.execution_complete":
		if data.IsUserRequested {
			output, _ := data.result()
			c.hostText(c.userCommand + "\n" + output)
		} else {
			c.results = append(c.results, e)
		}
	case "system.notification", "skill.context_delivered", "session.mode_notice_delivered":
		c.hostText(string(data.Content))
	case "skill.context_delivered_ref":
		skill := c.skills[data.ContentID]
		// A few bytes of the log stand for all of the skill's text.
		c.file.kept.bytes += len(skill)
		if c.file.kept.bytes > maxKeptBytes {
			c.file.refusal = textfile.OverLimit("the text that the log repeats", maxKeptBytes)
			break
		}
		c.hostText(string(data.Prefix) + skill + string(data.Suffix))
	default:
		return false
	}
	return true
}

func (c *copilotReader) hostText(text string) {
	c.addResults()
	c.tell(text, transcript.Host)
}

func (c *copilotReader) prompt(e *copilotEvent) {
	c.addResults()
	data := &e.Data
	// The task that a subagent is given counts as its user's.
	isTask := e.AgentID != "" && strings.HasPrefix(data.Source, "agent-")
	origin := hostIf(data.IsAutopilot || data.Source != "" && data.Source != "user" && !isTask)
	if origin == transcript.Author && !c.again {
		c.prompts = append(c.prompts, e)
	}
	c.tell(string(cmp.Or(data.Sent, data.Content)), origin)
	for range data.Attachments {
		c.leaveOut(attachments)
	}
}

func (c *copilotReader) assistantMessage(data *copilotData) {
	c.addResults()
	if data.Chunk == 0 || c.callOrder == nil {
		c.reply()
		c.callOrder = map[string]int{}
	}
	if !c.again {
		c.used(c.usage.Model, c.usage.Input)
		c.usage = copilotUsage{}
	}
	if data.Reasoning != "" || data.OpaqueReasoning != "" {
		c.leaveOut(thinking)
	}
	c.say(string(data.Content))
	for _, call := range data.Calls {
		c.callOrder[call.ID] = len(c.callOrder)
		c.call(call.ID, call.Name, call.Arguments)
	}
}

// addResults adds the results that are waiting.
func (c *copilotReader) addResults() {
	slices.SortStableFunc(c.results, func(a, b *copilotEvent) int { return c.callOrder[a.Data.CallID] - c.callOrder[b.Data.CallID] })
	line := c.line
	for _, e := range c.results {
		c.line = e.line
		text, status := e.Data.result()
		c.result(e.Data.CallID, text, status)
		for range e.Data.Result.Images {
			c.leaveOut(images)
		}
	}
	c.line = line
	c.results = nil
}

// compacted starts a stretch at the event with index end. Copilot summarises in the background. It keeps
// the user's prompts, the summary, the last skill, and all that happened while the summary was written.
func (c *copilotReader) compacted(end int) {
	c.addResults()
	event := c.events[end]
	running := cmp.Or(c.running, &copilotCompaction{start: end, prompts: len(c.prompts)})
	opening := transcript.Compaction{
		TokensBefore: c.lastPromptTokens(),
		Duration:     time.Duration(event.Data.SummaryUsage.Milliseconds * float64(time.Millisecond)),
	}
	c.file.kept.records += len(c.prompts)
	c.compact(opening, func() {
		for _, e := range c.prompts[:running.prompts] {
			c.tell(string(e.Data.Content), transcript.Author)
		}
		c.tell(string(event.Data.Summary), transcript.Summary)
		c.tell(c.lastSkill, transcript.Host)
		c.tell(string(event.Data.Workflow), transcript.Host)
		for _, e := range c.events[running.start:end] {
			c.line = e.line
			c.addMessages(e)
		}
		c.addResults()
	})
}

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
