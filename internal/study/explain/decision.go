package explain

import (
	"strconv"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/transcript"
)

// A Decision is a [prune.Decision] for any strategy. The scores are nil if the strategy asked nothing.
type Decision struct {
	ID         string       `json:"id"`
	Tool       string       `json:"tool"`
	KeepCall   *float64     `json:"keepCall"`
	KeepResult *float64     `json:"keepResult"`
	Action     prune.Action `json:"action"`
	Reason     string       `json:"reason"`
}

// Decisions returns one for each call of the past, with the plugin's figures.
// If the engine did not make the output, pruned is nil, and they are read off the output.
func Decisions(c *pairing.Comparison, pruned *prune.Result) ([]Decision, prune.Stats) {
	if pruned != nil {
		return list.Map(pruned.Decisions, func(d prune.Decision) Decision {
			return Decision{d.ID, d.Tool, &d.KeepCall, &d.KeepResult, d.Action, d.Reason}
		}), pruned.Stats
	}
	counts := prune.Stats{
		MessagesBefore: len(c.Past.Messages),
		MessagesAfter:  len(c.Output),
		CharsBefore:    transcript.Chars(c.Past.Messages),
		CharsAfter:     transcript.Chars(c.Output),
		Calls:          len(c.Past.Calls),
	}
	var all []Decision
	for i, call := range c.Past.Calls {
		action := prune.DropResult
		if c.After[i].Use == nil {
			action = prune.DropCall
		} else if c.KeptInput(i) && c.KeptResult(i) {
			action = prune.Keep
		}
		reason := counts.Count(action, call.Pinned)
		all = append(all, Decision{ID: "t" + strconv.Itoa(i+1), Tool: call.Use.Tool, Action: action, Reason: reason})
	}
	return all, counts
}
