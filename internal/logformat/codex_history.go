package logformat

import "slices"

// A codexHistory is the records of one session that no rollback has undone.
type codexHistory struct {
	file    *File
	records []codexEntry
	// turns has the position at which each turn of the user's starts.
	turns []int
	// started is the position of the newest task_started event, until a prompt claims it. Otherwise it is 0.
	started int
}

// A codexEntry is a record, or else a sign that the history before it is incomplete.
type codexEntry struct {
	*codexRecord
	// rewound is set for a rollback: it has the sizes of the requests that this undid.
	rewound []int
	// doubt, if set, says what is missing.
	doubt string
}

func (h *codexHistory) add(r *codexRecord) {
	switch {
	case !r.isUsed():
		return
	case r.isEvent("thread_rolled_back"):
		h.rollBack(r)
		return
	case r.isEvent("task_started"):
		h.started = len(h.records)
		return
	case r.isPrompt():
		// A later turn owns the context and the compaction that come before its prompt. Those of the first outlast it.
		start := len(h.records)
		if h.started > 0 && len(h.turns) > 0 {
			start = h.started
		}
		h.turns = append(h.turns, start)
		h.started = 0
	}
	h.records = append(h.records, codexEntry{codexRecord: r})
}

// rollBack removes the newest turns, with any compaction among them.
func (h *codexHistory) rollBack(r *codexRecord) {
	remaining := max(len(h.turns)-max(r.Payload.Turns, 0), 0)
	entry := codexEntry{codexRecord: r}
	at := len(h.records)
	if remaining < len(h.turns) {
		at = h.turns[remaining]
	}
	for _, undone := range h.records[at:] {
		entry.rewound = append(entry.rewound, undone.Payload.Info.Last.Input)
		if it := undone.item(); it != nil && it.Type != "reasoning" {
			h.file.LeftOut[Abandoned]++
			if it.isCall() {
				h.file.LeftOut[AbandonedCalls]++
			}
		}
	}
	if r.Payload.Turns > len(h.turns) && slices.ContainsFunc(h.records[:at], codexEntry.isCompaction) {
		entry.doubt = "a rollback goes back further than the log does"
	}
	h.records = append(h.records[:at], entry)
	h.turns = h.turns[:remaining]
	h.started = 0
}

func (e codexEntry) isCompaction() bool { return e.Type == "compacted" }
