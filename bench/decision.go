package bench

import (
	"strconv"

	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/transcript"
)

// A Decision is an [engine.Decision] for any strategy. The scores are nil if it asked nothing.
type Decision struct {
	ID         string       `json:"id"`
	Tool       string       `json:"tool"`
	KeepCall   *float64     `json:"keepCall"`
	KeepResult *float64     `json:"keepResult"`
	Action     prune.Action `json:"action"`
	Reason     string       `json:"reason"`
}

// decisions returns one for each call of the past, with the plugin's figures.
// Without the engine's own account, they are read off the output.
func decisions(c *pairing.Comparison, pruned *prune.Result) ([]Decision, prune.Stats) {
	all := make([]Decision, len(c.Past.Calls))
	if pruned != nil {
		for i, d := range pruned.Decisions {
			all[i] = Decision{d.ID, d.Tool, &d.KeepCall, &d.KeepResult, d.Action, d.Reason}
		}
		return all, pruned.Stats
	}
	stats := prune.Stats{
		MessagesBefore: len(c.Past.Messages), MessagesAfter: len(c.Output), Calls: len(all),
		CharsBefore: transcript.Chars(c.Past.Messages), CharsAfter: transcript.Chars(c.Output),
	}
	for i, call := range c.Past.Calls {
		action := prune.DropResult
		if c.After[i].Use == nil {
			action = prune.DropCall
		} else if c.KeptInput(i) && c.KeptResult(i) {
			action = prune.Keep
		}
		all[i] = Decision{ID: "t" + strconv.Itoa(i+1), Tool: call.Use.Tool, Action: action, Reason: stats.Count(action, call.Pinned)}
	}
	return all, stats
}
