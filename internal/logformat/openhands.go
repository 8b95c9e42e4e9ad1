package logformat

import (
	"bufio"
	"cmp"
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
