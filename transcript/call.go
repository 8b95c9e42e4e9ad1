package transcript

// DefaultPinned is how many of the newest messages the plugins never prune.
const DefaultPinned = 6

// IsPinned reports whether message i of n is the first or among the newest recent.
func IsPinned(i, n, recent int) bool { return i == 0 || i >= n-recent }

// A Call is a tool use together with its result. Both point into the messages
// that were paired, and must not be changed.
type Call struct {
	Use    *ToolUse
	Result *ToolResult
	// UseAt and ResultAt are the indexes of the messages that hold them.
	UseAt, ResultAt int
	// Number is that of its id in the [Pairing].
	Number int
	// Pinned is set if either of those messages is.
	Pinned bool
}

// Calls is [Pairing.CallsPinning], for when nothing else is wanted of the pairing.
func Calls(messages []Message, recent int) []Call { return Pair(messages).CallsPinning(recent) }

// CallsPinning pairs uses with results as the plugins do, in the order of the uses.
// A use without a result is no call. If results share an id, the last one counts.
// recent is the number of newest messages that are pinned.
func (p *Pairing) CallsPinning(recent int) []Call {
	answers := make([]Call, len(p.numbers))
	for i, m := range p.numbered() {
		for j, number := range m.results {
			answers[number] = Call{Result: &m.Results[j], ResultAt: i, Number: number}
		}
	}
	calls := make([]Call, 0, len(answers))
	for i, m := range p.numbered() {
		for j, number := range m.uses {
			if call := answers[number]; call.Result != nil {
				call.Use, call.UseAt = &m.Uses[j], i
				call.Pinned = IsPinned(i, len(p.Messages), recent) || IsPinned(call.ResultAt, len(p.Messages), recent)
				calls = append(calls, call)
			}
		}
	}
	return calls
}
