package bench

import (
	"strconv"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/transcript"
)

// A Decision is an [engine.Decision] for any strategy. The scores are nil if it asked nothing.
type Decision struct {
	ID         string        `json:"id"`
	Tool       string        `json:"tool"`
	KeepCall   *float64      `json:"keepCall"`
	KeepResult *float64      `json:"keepResult"`
	Action     engine.Action `json:"action"`
	Reason     string        `json:"reason"`
}

// decisions returns one for each call of the past, with the plugin's figures.
// Without the engine's own account, they are read off the output.
func decisions(c *transcript.Comparison, pruned *engine.Result) ([]Decision, engine.Stats) {
	all := make([]Decision, len(c.Past.Calls))
	if pruned != nil {
		for i, d := range pruned.Decisions {
			all[i] = Decision{d.ID, d.Tool, &d.KeepCall, &d.KeepResult, d.Action, d.Reason}
		}
		return all, pruned.Stats
	}
	stats := engine.Stats{
		MessagesBefore: len(c.Past.Messages), MessagesAfter: len(c.Output), Calls: len(all),
		CharsBefore: transcript.Chars(c.Past.Messages), CharsAfter: transcript.Chars(c.Output),
	}
	for i, call := range c.Past.Calls {
		action := engine.DropResult
		if c.After[i].Use == nil {
			action = engine.DropCall
		} else if c.KeptInput(i) && c.KeptResult(i) {
			action = engine.Keep
		}
		all[i] = Decision{ID: "t" + strconv.Itoa(i+1), Tool: call.Use.Tool, Action: action, Reason: stats.Count(action, call.Pinned)}
	}
	return all, stats
}
