package logformat

import (
	"bufio"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

const openHands = "openhands"

// An openHandsEvent is one of either generation: the classic one, or the SDK's, which has a Kind.
type openHandsEvent struct {
	ID     jstext.JSON `json:"id"`
	Source string      `json:"source"`
	// Action and Observation are names in a classic event, and objects in the SDK's.
	Action      jstext.JSON          `json:"action"`
	Observation openHandsObservation `json:"observation"`

	Content jstext.String `json:"content"`
	Args    struct {
		Content jstext.String `json:"content"`
		Thought jstext.String `json:"thought"`
		Command jstext.String `json:"command"`
		condensation
	} `json:"args"`
	Extras struct {
		Metadata struct {
			ExitCode int `json:"exit_code"`
		} `json:"metadata"`
	} `json:"extras"`
	Call *struct {
		ID       string `json:"tool_call_id"`
		Name     string `json:"function_name"`
		Response struct {
			chatUsage
			ID      string `json:"id"`
			Choices []struct {
				Message struct {
					Calls []chatCall `json:"tool_calls"`
				} `json:"message"`
			} `json:"choices"`
		} `json:"model_response"`
	} `json:"tool_call_metadata"`

	sdkEvent
	line             int
	isClassicSummary bool
}

// A condensation replaces some events with a summary, which goes at Offset among the rest.
type condensation struct {
	Forgotten []jstext.JSON `json:"forgotten_event_ids"`
	From      *int          `json:"forgotten_events_start_id"`
	To        *int          `json:"forgotten_events_end_id"`
	Summary   jstext.String `json:"summary"`
	Offset    *int          `json:"summary_offset"`
}

// An openHandsRecord is one line of an evaluation's output, which is a whole run, or else one event.
type openHandsRecord struct {
	openHandsEvent
	History []*openHandsEvent `json:"history"`
	Metrics openHandsMetrics  `json:"metrics"`
}

func isOpenHandsEvent(e fields) bool {
	return e.has("source", "id") && (e.has("action", "args") || e.has("observation", "content") || strings.HasSuffix(e["kind"], "Event"))
}

func isOpenHandsRecord(r fields) bool {
	// A run's history may lie past the part of the file that is looked at. Data sets that were made from runs have messages instead.
	isRun := r.has("instance_id", "history") || r.has("instance_id", "test_result") && !r.has("messages")
	return isRun || isOpenHandsEvent(r)
}

func isOpenHandsDocument(d *document) bool {
	return isOpenHandsEvent(d.first("")) || isOpenHandsEvent(d.first("history"))
}

func readOpenHandsDocument(d *document, s *session) {
	run := newOpenHandsRun(s)
	var metrics openHandsMetrics
	_ = unmarshal(d.value("metrics"), &metrics) // Without them, the sizes of requests are unknown.
	run.noteUsage(&metrics)
	for _, list := range []string{"", "history"} {
		eachElement(d, list, s, func(e *openHandsEvent) { run.note(e, s.line) })
	}
	run.play()
}

func readOpenHandsLog(r *bufio.Reader, f *File) error {
	run := newOpenHandsRun(newSession(f, openHands))
	f.eachRecord(r, func(in *recordReader) error {
		record := &openHandsRecord{}
		if err := in.decode(record); err != nil {
			return err
		}
		if record.Source != "" {
			run.note(&record.openHandsEvent, in.line)
			return nil
		}
		whole := newOpenHandsRun(newSession(f, openHands))
		for _, event := range record.History {
			whole.note(cmp.Or(event, &openHandsEvent{}), in.line)
		}
		whole.noteUsage(&record.Metrics)
		whole.play()
		whole.end()
		return nil
	})
	if len(run.events) > 0 {
		run.play()
		run.end()
	}
	return nil
}

// show adds an event, and reports whether the model is shown such events.
func (r *openHandsRun) show(e *openHandsEvent) bool {
	r.line = e.line
	switch {
	case e.Kind != "":
		return r.showSDK(e)
	case e.Call != nil && e.Observation.name != "":
		r.result(e.Call.ID, string(e.Content), failedIf(e.Observation.name == "error" || e.Extras.Metadata.ExitCode > 0))
	case e.Call != nil:
		r.showCall(e)
	case e.Action == `"message"` && e.Source == "agent":
		r.replyTo("")
		r.say(string(e.Args.Content))
	case e.Action == `"message"`:
		r.tell(string(e.Args.Content), transcript.Author)
	case e.Action == `"run"`:
		r.replyTo("")
		r.say(string(e.Args.Thought))
		r.command(string(e.Args.Command))
	case e.Observation.name == "run":
		r.result("", string(e.Content), failedIf(e.Extras.Metadata.ExitCode > 0))
	case e.Action == `"system"`:
		r.leaveOut(systemPrompts)
	case e.Action == `"recall"`:
	case e.Observation.name == "recall":
		r.leaveOut(attachments)
	case e.Observation.name == "error":
		r.tell(string(e.Content), transcript.Host)
	case e.Observation.name == "null", e.Observation.name == "agent_state_changed",
		e.Action == `"null"`, e.Action == `"change_agent_state"`, e.Action == `"condensation_request"`:
		return false
	default:
		r.unknown(cmp.Or(e.Observation.name, strings.Trim(string(e.Action), `"`)))
		return false
	}
	return true
}

// showCall takes the arguments as the model wrote them, which are in its response.
func (r *openHandsRun) showCall(e *openHandsEvent) {
	response := &e.Call.Response
	var arguments jstext.JSON
	for _, choice := range response.Choices {
		for _, call := range choice.Message.Calls {
			if call.ID == e.Call.ID {
				arguments = call.Function.Arguments
			}
		}
	}
	r.replyTo(response.ID)
	r.used(response.Model, response.Usage.PromptTokens)
	if e.Action != `"think"` {
		r.say(string(e.Args.Thought))
	}
	r.call(e.Call.ID, e.Call.Name, arguments)
}

// openHandsMetrics is where the SDK has the sizes of requests, which its events lack.
type openHandsMetrics struct {
	Usages []openHandsUsage `json:"token_usages"`
}

type openHandsUsage struct {
	Response     string `json:"response_id"`
	Model        string `json:"model"`
	PromptTokens int    `json:"prompt_tokens"`
}

// An openHandsRun reads the events of one conversation.
type openHandsRun struct {
	*session
	events []*openHandsEvent
	// usages is keyed by the id of a response.
	usages map[string]openHandsUsage
	// view has the events that the model is shown.
	view []*openHandsEvent
	// response is the id of the latest response.
	response string
}

func newOpenHandsRun(s *session) *openHandsRun {
	return &openHandsRun{session: s, usages: map[string]openHandsUsage{}}
}

// note holds an event until all are known, since a later one may abandon its branch.
func (r *openHandsRun) note(e *openHandsEvent, line int) {
	e.line = line
	r.events = append(r.events, e)
}

func (r *openHandsRun) noteUsage(metrics *openHandsMetrics) {
	for _, usage := range metrics.Usages {
		if usage.Response != "" {
			r.usages[usage.Response] = usage
		}
	}
}

// play adds the events of the branch on which the conversation ended.
func (r *openHandsRun) play() {
	links := make([]treeLink, len(r.events))
	leaf := -1
	for i, e := range r.events {
		links[i] = e.link()
		// A server may write these at any time, under any parent.
		if e.Kind != "ConversationStateUpdateEvent" && e.Kind != "ConversationErrorEvent" {
			leaf = i
		}
	}
	for i, place := range branchTo(leaf, links) {
		e := r.events[i]
		r.line = e.line
		if place.onBranch && place.lacksParent {
			r.doubt(missingParent)
		}
		switch {
		case !place.onBranch:
			r.passOver(e)
		case e.Kind == "Condensation":
			r.condense(e, &e.condensation)
		case e.Action == `"condensation"`:
			r.condense(e, &e.Args.condensation)
		case r.show(e):
			r.view = append(r.view, e)
		}
	}
}

// passOver counts an event of an abandoned branch.
func (r *openHandsRun) passOver(e *openHandsEvent) {
	if e.Kind == "MessageEvent" || e.CallID != "" {
		r.file.LeftOut[Abandoned]++
		r.passRewound(r.usages[e.Response].PromptTokens)
	}
}

// condense applies the condensation of an event. Its summary joins the view as an event of its own.
func (r *openHandsRun) condense(e *openHandsEvent, c *condensation) {
	r.compact(transcript.Compaction{TokensBefore: r.lastPromptTokens()}, func() {
		r.forget(c)
		r.file.kept.records += len(r.view)
		if c.Offset != nil {
			summary := &openHandsEvent{ID: jstext.JSON(strings.TrimSuffix(string(e.ID), `"`) + `-summary"`), line: e.line}
			summary.Kind = summaryKind
			summary.Summary = c.Summary
			summary.isClassicSummary = e.Kind == ""
			r.view = slices.Insert(r.view, min(max(*c.Offset, 0), len(r.view)), summary)
		}
		r.response = ""
		for _, kept := range r.view {
			r.show(kept)
		}
	})
}

// forget removes events from the view. The SDK keeps an earlier summary unless it is named; in the classic version a new one replaces it.
func (r *openHandsRun) forget(c *condensation) {
	forgotten := map[jstext.JSON]bool{}
	for _, id := range c.Forgotten {
		forgotten[id] = true
	}
	r.view = slices.DeleteFunc(r.view, func(e *openHandsEvent) bool {
		if e.isClassicSummary {
			return c.Offset != nil
		}
		number, err := strconv.Atoi(string(e.ID))
		return forgotten[e.ID] || err == nil && c.From != nil && c.To != nil && *c.From <= number && number <= *c.To
	})
}

// replyTo starts a reply, unless the event is one more call of the same response.
func (r *openHandsRun) replyTo(response string) {
	if response == "" || response != r.response {
		r.reply()
	}
	r.response = response
	r.used(r.usages[response].Model, r.usages[response].PromptTokens)
}
