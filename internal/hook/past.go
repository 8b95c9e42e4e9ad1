package hook

import (
	"slices"

	"github.com/jevbench/jevbench/internal/quotation"
	"github.com/jevbench/jevbench/transcript"
)

// pastOf returns the context as it was just before the compaction that is due excerpts, or nil if none is.
func (h *Host) pastOf(session *transcript.Transcript) []transcript.Message {
	last := session.Stretches[len(session.Stretches)-1]
	// Codex runs the hook at each resume, and twice after two compactions in a row. Pi may have kept the last excerpts in its tail.
	if h.logsCompactionFirst && (hasReply(last) || slices.ContainsFunc(last.Messages, quotation.IsExcerpts)) {
		return nil
	}
	// A stretch with no reply is only what a compaction left.
	for _, stretch := range slices.Backward(session.Stretches) {
		if hasReply(stretch) {
			return stretch.Context(len(stretch.Messages))
		}
	}
	return nil
}

func hasReply(s transcript.Stretch) bool { return len(s.Requests) > 0 }

// awaitsSubagent reports whether the last reply has started a subagent that has not yet returned. A context is never compacted then.
func awaitsSubagent(context []transcript.Message) bool {
	answered := map[string]bool{}
	for _, m := range slices.Backward(context) {
		for _, result := range m.Results {
			answered[result.ID] = true
		}
		for _, use := range m.Uses {
			if (use.Tool == "Agent" || use.Tool == "Task") && !answered[use.ID] {
				return true
			}
		}
		if m.Role == transcript.Assistant && !m.Continues {
			break
		}
	}
	return false
}
