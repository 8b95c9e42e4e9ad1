package logformat

import "slices"

// note adds a record to the history, or applies it if it is a rollback.
func (c *codexReader) note(r *codexRecord) {
	switch {
	case !r.isUsed():
		return
	case r.isEvent("thread_rolled_back"):
		c.rollBack(r)
		return
	case r.isEvent("task_started"):
		c.started = len(c.history)
		return
	case r.isPrompt():
		// A later turn owns the context and the compaction that come before its prompt. Those of the first outlast it.
		start := len(c.history)
		if c.started > 0 && len(c.turns) > 0 {
			start = c.started
		}
		c.turns = append(c.turns, start)
		c.started = 0
	}
	c.history = append(c.history, r)
}

// rollBack removes the newest turns, with any compaction among them.
func (c *codexReader) rollBack(r *codexRecord) {
	remaining := max(len(c.turns)-max(r.Payload.Turns, 0), 0)
	at := len(c.history)
	if remaining < len(c.turns) {
		at = c.turns[remaining]
	}
	for _, undone := range c.history[at:] {
		r.rewound = append(r.rewound, undone.Payload.Info.Last.Input)
		if it := undone.item(); it != nil && it.Type != "reasoning" {
			c.file.LeftOut[Abandoned]++
			if it.isCall() {
				c.file.LeftOut[AbandonedCalls]++
			}
		}
	}
	if r.Payload.Turns > len(c.turns) && slices.ContainsFunc(c.history[:at], (*codexRecord).isCompaction) {
		r.doubt = "a rollback goes back further than the log does"
	}
	c.history = append(c.history[:at], r)
	c.turns = c.turns[:remaining]
	c.started = 0
}
