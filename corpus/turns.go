package corpus

import (
	"fmt"
	"strings"

	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// EndsTurn reports whether the agent, after n messages, has given its answer and the user's side speaks next.
func EndsTurn(messages []transcript.Message, n int) bool {
	return n > 0 && n < len(messages) && messages[n-1].IsNarration() && len(messages[n-1].Uses) == 0 &&
		messages[n].IsPrompt() && !strings.HasPrefix(messages[n].Text, "[Request interrupted") && !strings.HasPrefix(messages[n].Text, "<turn_aborted>")
}

// maxTurnsByMessages bounds the work on a stretch whose whole past is gone through at each turn.
const maxTurnsByMessages = 10_000_000

// Checkpoints returns a blind case at the end of each turn that has another after it in its stretch, oldest first.
// Some may have a Doubt. It refuses a transcript with a stretch far longer than any context.
func Checkpoints(t *transcript.Transcript) (cases []Case, _ error) {
	for s := range t.Stretches {
		stretch := &t.Stretches[s]
		if err := checkLength(stretch.Messages); err != nil {
			return nil, err
		}
		requests, tokens := stretch.Requests, 0
		for n := stretch.Inherited() + 1; n < len(stretch.Messages); n++ {
			for ; len(requests) > 0 && requests[0].At < n; requests = requests[1:] {
				tokens = max(requests[0].Tokens, 0)
			}
			if EndsTurn(stretch.Messages, n) {
				c := caseAt(t, s, n, Blind)
				c.HostTokens = tokens
				c.AfterCompaction = stretch.Opening != nil
				cases = append(cases, c)
			}
		}
	}
	return withPasts(cases), nil
}

func checkLength(messages []transcript.Message) error {
	turns := 0
	for n := range messages {
		if EndsTurn(messages, n) {
			turns++
		}
	}
	if turns*len(messages) > maxTurnsByMessages {
		return fmt.Errorf("a stretch of %d turns in %d messages is %w for judging every turn: their product may be %d",
			turns, len(messages), textfile.ErrLimit, maxTurnsByMessages)
	}
	return nil
}
