package logformat

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// An openCode1Message is a message of OpenCode 1, as it is exported.
type openCode1Message struct {
	Info struct {
		ID    string `json:"id"`
		Role  string `json:"role"`
		Model string `json:"modelID"`
		// Summary is true on a summary, and an object on a user's message.
		Summary jsontext.Value `json:"summary"`
		Error   *struct {
			Name string `json:"name"`
		} `json:"error"`
		Finish string `json:"finish"`
		Time   struct {
			Created   float64 `json:"created"`
			Completed float64 `json:"completed"`
		} `json:"time"`
		// Tokens is the usage of the message's last step.
		Tokens openCodeTokens `json:"tokens"`
	} `json:"info"`
	Parts []openCode1Part `json:"parts"`

	line int
}

type openCode1Part struct {
	ID        string         `json:"id"`
	Type      string         `json:"type"`
	Text      jstext.String  `json:"text"`
	Synthetic bool           `json:"synthetic"`
	Ignored   bool           `json:"ignored"`
	TailStart string         `json:"tail_start_id"`
	Tokens    openCodeTokens `json:"tokens"`

	Tool   string `json:"tool"`
	CallID string `json:"callID"`
	State  struct {
		Status      string        `json:"status"`
		Input       jstext.JSON   `json:"input"`
		Output      jstext.String `json:"output"`
		Error       jstext.String `json:"error"`
		Attachments []struct{}    `json:"attachments"`
		Metadata    struct {
			openCodeExit
			// If Interrupted is true, Output is what the command had printed by then.
			Interrupted jsontext.Value `json:"interrupted"`
			Output      jsontext.Value `json:"output"`
		} `json:"metadata"`
		Time struct {
			Cleared float64 `json:"compacted"`
		} `json:"time"`
	} `json:"state"`
}

var openCode1Bookkeeping = []string{"step-start", "patch", "snapshot", "compaction", "retry", "agent", "subtask"}

func (m *openCode1Message) isSummary() bool { return m.Info.Summary.Kind() == 't' }

func (m *openCode1Message) isWholeSummary() bool {
	return m.isSummary() && m.Info.Finish != "" && m.Info.Error == nil
}

// An openCode1Reader rebuilds a session of OpenCode 1.
type openCode1Reader struct {
	*session
	log []*openCode1Message
	// useIDs has the id of each call of the current stretch. It differs from the log's if a provider repeats ids.
	useIDs map[*openCode1Part]string
	// cleared has the calls whose output OpenCode's own pruner has cleared so far.
	cleared map[*openCode1Part]bool
}

func readOpenCode1(s *session, info *openCodeInfo, messages []*openCode1Message) {
	info.describe(s)
	r := &openCode1Reader{session: s, log: messages, useIDs: map[*openCode1Part]string{}, cleared: map[*openCode1Part]bool{}}
	r.revert(info.Revert.Message, info.Revert.Part)
	clearings := r.clearings()
	positions := map[string]int{}
	tailStart := ""
	asked := 0
	for i, m := range r.log {
		positions[m.Info.ID] = i
		r.clear(clearings[i])
		for _, part := range m.Parts {
			if part.Type == "compaction" {
				tailStart = part.TailStart
				asked = i
			}
		}
		if !m.isWholeSummary() {
			r.message(m)
			continue
		}
		start, found := positions[tailStart]
		if !found || tailStart == "" {
			start = i
		}
		r.compacted(i, start, asked)
	}
}

// revert drops the log from a message on, or from one of that message's parts on.
func (r *openCode1Reader) revert(messageID, partID string) {
	end := slices.IndexFunc(r.log, func(m *openCode1Message) bool { return m.Info.ID == messageID })
	if messageID == "" || end < 0 {
		return
	}
	if partID != "" {
		m := r.log[end]
		if at := slices.IndexFunc(m.Parts, func(part openCode1Part) bool { return part.ID == partID }); at >= 0 {
			m.Parts = m.Parts[:at]
		}
		end++
	}
	if end < len(r.log) {
		r.file.LeftOut[Abandoned] += len(r.log) - end
	}
	r.log = r.log[:end]
}

// clearings returns, by the position of a message, the calls whose output was cleared just before it.
func (r *openCode1Reader) clearings() map[int][]*openCode1Part {
	clearings := map[int][]*openCode1Part{}
	for _, m := range r.log {
		for i := range m.Parts {
			if when := m.Parts[i].State.Time.Cleared; when > 0 {
				next := sort.Search(len(r.log), func(at int) bool { return r.log[at].Info.Time.Created >= when })
				clearings[next] = append(clearings[next], &m.Parts[i])
			}
		}
	}
	return clearings
}

func (r *openCode1Reader) clear(calls []*openCode1Part) {
	var ids []string
	for _, call := range calls {
		r.cleared[call] = true
		if id, found := r.useIDs[call]; found {
			ids = append(ids, id)
		}
	}
	if ids != nil {
		r.Clearings = append(r.Clearings, transcript.Clearing{At: len(r.Messages), IDs: ids, Note: clearedNote})
	}
}

// compacted starts a stretch with the summary at position end, which the message at asked called for.
// The tail runs from start to end. If it reaches behind an earlier compaction, it keeps that one's summary too.
func (r *openCode1Reader) compacted(end, start, asked int) {
	summary := r.log[end]
	took := time.Duration((summary.Info.Time.Completed - summary.Info.Time.Created) * float64(time.Millisecond))
	r.line = summary.line
	r.useIDs = map[*openCode1Part]string{}
	r.compact(transcript.Compaction{TokensBefore: summary.Info.Tokens.prompt(), Duration: took}, func() {
		r.message(summary)
		for at := start; at < end; at++ {
			r.file.kept.records++
			if at < asked || !r.log[at].isSummary() {
				r.message(r.log[at])
			}
		}
	})
}

func (r *openCode1Reader) message(m *openCode1Message) {
	r.line = m.line
	switch {
	case m.isSummary() && !m.isWholeSummary():
		r.leaveOut("unfinished summaries")
	case m.isSummary(), m.Info.Role == "user":
		r.parts(m, m.Parts)
	case m.Info.Role != "assistant":
		r.unknown("role " + m.Info.Role)
	case m.Info.Error != nil && m.Info.Error.Name != "MessageAbortedError":
		// OpenCode sends a reply again if the user stopped it, but not if it failed.
		for _, part := range m.Parts {
			if part.Type == "tool" {
				r.leaveOut(UnsentCalls)
			}
		}
	case len(m.Parts) > 0:
		for _, step := range openCode1Steps(m.Parts) {
			r.reply()
			r.parts(m, step)
		}
		r.used(m.Info.Model, m.Info.Tokens.prompt())
	}
}

// openCode1Steps divides a reply's parts by request. Early versions put all the requests of a turn in one message.
func openCode1Steps(parts []openCode1Part) (steps [][]openCode1Part) {
	start := 0
	answered := false
	for i, part := range parts {
		if part.Type == "step-start" && answered {
			steps = append(steps, parts[start:i])
			start = i
			answered = false
		}
		if part.Type == "text" || part.Type == "tool" {
			answered = true
		}
	}
	return append(steps, parts[start:])
}

// parts adds some parts of m. As in a request, the results come after all the calls.
func (r *openCode1Reader) parts(m *openCode1Message, parts []openCode1Part) {
	var calls []*openCode1Part
	for i := range parts {
		switch part := &parts[i]; {
		case part.Ignored || slices.Contains(openCode1Bookkeeping, part.Type):
		case part.Type == "text":
			r.text(m, part)
		case part.Type == "tool":
			r.call(part.CallID, part.Tool, part.State.Input)
			r.useIDs[part] = r.Messages[len(r.Messages)-1].Uses[0].ID
			calls = append(calls, part)
		case part.Type == "step-finish":
			r.used(m.Info.Model, part.Tokens.prompt())
		case part.Type == "reasoning":
			r.leaveOut(thinking)
		case part.Type == "file":
			r.leaveOut(attachments)
		default:
			r.unknown(part.Type)
		}
	}
	for _, call := range calls {
		r.outcome(call, m == r.log[len(r.log)-1])
	}
}

func (r *openCode1Reader) text(m *openCode1Message, part *openCode1Part) {
	switch text := string(part.Text); {
	case m.isSummary():
		r.tell(text, transcript.Summary)
	case m.Info.Role == "assistant":
		r.say(text)
	default:
		r.tell(text, hostIf(part.Synthetic))
	}
}

// outcome adds a call's result. Only a call of the session's last message may still be running.
func (r *openCode1Reader) outcome(call *openCode1Part, mayBeRunning bool) {
	state := &call.State
	for range state.Attachments {
		r.leaveOut(attachments)
	}
	interrupted := state.Metadata.Interrupted.Kind() == 't' && state.Metadata.Output.Kind() == '"'
	switch {
	case state.Status == "completed" && r.cleared[call]:
		r.result(call.CallID, clearedNote, failedIf(state.Metadata.failed()))
	case state.Status == "completed":
		r.result(call.CallID, string(state.Output), failedIf(state.Metadata.failed()))
	case state.Status == "error" && interrupted:
		r.result(call.CallID, jstext.Unquote(state.Metadata.Output), transcript.Failed)
	case state.Status == "error":
		r.result(call.CallID, string(cmp.Or(state.Error, state.Output)), transcript.Failed)
	case !mayBeRunning:
		r.result(call.CallID, "[Tool execution was interrupted]", transcript.Failed)
	}
}
