package transcript

// A Turn is something the assistant said together with the calls that it then
// made, up to the next time that either side speaks. It is the same whether a
// reply is one message or one message for each block.
type Turn struct {
	// Start and End bound the turn's messages, End excluded.
	Start, End int
}

// StartsReply reports whether messages[i] is the first message of a model reply.
func StartsReply(messages []Message, i int) bool {
	m := &messages[i]
	return m.Role == Assistant && !m.Continues &&
		(i == 0 || messages[i-1].Role != Assistant || len(messages[i-1].Results) > 0)
}

// IsPrompt reports whether the message is a user's that does more than carry results.
func (m *Message) IsPrompt() bool {
	return m.Role == User && (len(m.Results) == 0 || m.HasText())
}

// Turns divides messages into turns. Prompts belong to none.
func Turns(messages []Message) []Turn {
	var turns []Turn
	inTurn := false
	reply := 0 // where the latest reply starts
	replySpoke := false
	for i := range messages {
		m := &messages[i]
		if m.IsPrompt() {
			inTurn = false
			continue
		}
		if m.Role == Assistant && (!inTurn || StartsReply(messages, i)) {
			reply, replySpoke = i, false
			if !inTurn {
				turns = append(turns, Turn{Start: i})
				inTurn = true
			}
		}
		if !inTurn {
			continue
		}
		if m.IsNarration() && !replySpoke {
			replySpoke = true
			if last := &turns[len(turns)-1]; last.Start < reply {
				last.End = reply
				turns = append(turns, Turn{Start: reply})
			}
		}
		turns[len(turns)-1].End = i + 1
	}
	return turns
}
