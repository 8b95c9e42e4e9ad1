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
	// Number is the same for calls that share an id. [Calls] leaves it 0; the calls that a strategy is given have it.
	Number int
	// Pinned is set if either of those messages is.
	Pinned bool
}

// Calls pairs uses with results as the plugins do, in the order of the uses.
// A use without a result is no call. If results share an id, the last one counts.
// recent is the number of newest messages that are pinned.
func Calls(messages []Message, recent int) []Call {
	answered := make(map[string]Call, len(messages)/2)
	for i := range messages {
		for j := range messages[i].Results {
			result := &messages[i].Results[j]
			answered[result.ID] = Call{Result: result, ResultAt: i}
		}
	}
	calls := make([]Call, 0, len(answered))
	for i := range messages {
		for j := range messages[i].Uses {
			use := &messages[i].Uses[j]
			call, isAnswered := answered[use.ID]
			if !isAnswered {
				continue
			}
			call.Use = use
			call.UseAt = i
			call.Pinned = IsPinned(i, len(messages), recent) || IsPinned(call.ResultAt, len(messages), recent)
			calls = append(calls, call)
		}
	}
	return calls
}
