package logformat

import (
	"bufio"
	"cmp"
	"slices"

	"github.com/jevbench/jevbench/internal/jstext"
)

// A codexRecord is one line of a Codex CLI rollout.
type codexRecord struct {
	Timestamp string `json:"timestamp"`
	// Ordinal is the record's place in the whole history, which may span several files.
	Ordinal *int `json:"ordinal"`
	Payload struct {
		responseItem
		codexHeader
		Model string `json:"model"`
		Turns int    `json:"num_turns"`
		Info  struct {
			Last struct {
				Input int `json:"input_tokens"`
				Total int `json:"total_tokens"`
			} `json:"last_token_usage"`
		} `json:"info"`
		Summary     jstext.String  `json:"message"`
		Replacement []responseItem `json:"replacement_history"`
	} `json:"payload"`
	// Early rollouts have bare items. Otherwise its Type is the record's.
	responseItem

	line int
	// rewound is set for a rollback: it has the sizes of the requests that this undid.
	rewound []int
	// doubt, if set, says what the history before the record lacks.
	doubt string
}

// A codexHeader is the payload of a session_meta record.
type codexHeader struct {
	ID         string `json:"id"`
	Cwd        string `json:"cwd"`
	ForkedFrom string `json:"forked_from_id"`
	// Root is the session that the user started. For a subagent it is not ID.
	Root   string      `json:"session_id"`
	Parent string      `json:"parent_thread_id"`
	Source jstext.JSON `json:"source"`
	Base   *codexBase  `json:"history_base"`
}

// A codexBase says that history starts with the records of another rollout, up to the ordinal End.
type codexBase struct {
	Rollout string `json:"thread_id"`
	End     int    `json:"end_ordinal_exclusive"`
}

// parent returns the session that started this one as a subagent, or "".
func (h *codexHeader) parent() string {
	if h.Root != "" && h.Root != h.ID {
		return h.Root
	}
	var source struct {
		Subagent struct {
			Spawn struct {
				Parent string `json:"parent_thread_id"`
			} `json:"thread_spawn"`
		} `json:"subagent"`
	}
	_ = unmarshal(h.Source, &source) // For any other session it is a string.
	return cmp.Or(h.Parent, source.Subagent.Spawn.Parent)
}

type codexEnvelope struct {
	Type    string      `json:"type"`
	Payload jstext.JSON `json:"payload"`
}

// isRead reports whether the record holds history, so that one of the wrong shape is a fault.
func (e *codexEnvelope) isRead() bool {
	isRollback := e.Type == "event_msg" && fieldsOf(e.Payload)["type"] == "thread_rolled_back"
	return isRollback || e.Type == "response_item" || e.Type == "compacted" || e.Type == "session_meta"
}

var (
	// codexBookkeeping lists the types of record and of item that change nothing that the model saw.
	codexBookkeeping = []string{
		"", "world_state", "inter_agent_communication_metadata", "token_usage_record", "dynamic_tools_updated", "security_risk_score",
		"id_allocation", "realtime_item", "ghost_snapshot", "configuration_update", "compaction_trigger",
	}
	// codexEvents lists the events that we use. Most others repeat an item for the display.
	codexEvents = []string{"task_started", "token_count", "thread_rolled_back"}
	// codexOpenings start the text that Codex writes under the user's role.
	codexOpenings = []string{
		"<environment_context>", "# AGENTS.md", "<turn_aborted>", "<subagent_notification>", "<user_instructions>",
		"<recommended_plugins>", "<skill>", "<user_shell_command>", "<hook_prompt", "<codex_internal_context", "<goal_context>",
	}
)

func isCodexRecord(r fields) bool {
	return r.has("payload") && (r["type"] == "session_meta" || r["type"] == "response_item") || r["record_type"] == "state" ||
		r.has("id", "timestamp", "instructions")
}

// eachCodexRecord calls visit with each record of r.
func (f *File) eachCodexRecord(r *bufio.Reader, visit func(*codexRecord)) {
	f.eachRecord(r, func(in *recordReader) error {
		record := &codexRecord{}
		var envelope codexEnvelope
		if err := decodeIf(in, record, &envelope, envelope.isRead); err != nil {
			return err
		}
		record.Type = cmp.Or(record.Type, envelope.Type)
		record.line = in.line
		visit(record)
		return nil
	})
}

// item returns the record's item of the Responses API, or nil if it is of another kind.
func (r *codexRecord) item() *responseItem {
	switch r.Type {
	case "response_item":
		return &r.Payload.responseItem
	case "inter_agent_communication":
		return &responseItem{Type: "agent_message", Content: r.Payload.Content}
	case "session_meta", "turn_context", "compacted", "event_msg":
		return nil
	}
	return &r.responseItem
}

func (r *codexRecord) isCompaction() bool { return r.Type == "compacted" }

func (r *codexRecord) isEvent(name string) bool {
	return r.Type == "event_msg" && r.Payload.Type == name
}

// isUsed reports whether the record bears on what the model saw, or may do so.
func (r *codexRecord) isUsed() bool {
	if it := r.item(); it != nil {
		return !slices.Contains(codexBookkeeping, it.Type) || r.Type == "response_item" && it.Role != ""
	}
	event := r.Payload.Type
	return r.Type != "event_msg" || slices.Contains(codexEvents, event) || event != "context_compacted" && rewriting.MatchString(event)
}

// isPrompt reports whether the record is what a rollback counts as a turn: a message from the user or from another agent.
func (r *codexRecord) isPrompt() bool {
	it := r.item()
	if it == nil {
		return false
	}
	return it.isFromAgent() || it.Role == "user" && len(it.Content) > 0 && !hasAnyPrefix(string(it.Content[0].Text), codexOpenings)
}
