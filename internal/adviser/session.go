package adviser

import "time"

// A Session is what the plugin remembers between checkpoints, which are the ends of turns.
// The zero value is a new session.
type Session struct {
	Compacted bool
	// Baseline is the size of the context at the first checkpoint after a compaction.
	Baseline *int
	// Completed counts the checkpoints. The plugin asks nothing until it reaches SnoozeUntil, which only a person sets.
	Completed, SnoozeUntil int
	RetryAfter             time.Duration
	// JudgedTokens and JudgedAt are the size and the checkpoint of the last judgement, if that led to no hint.
	JudgedTokens *int
	JudgedAt     int

	failures int
	lastHint string
}

// The plugin waits for the context to change before it asks again.
const (
	enoughGrowth = 20_000 // tokens
	enoughTurns  = 3
	leastChange  = 5000 // tokens
)

// turnTime is taken to pass between checkpoints, as a replay has no clock.
const turnTime = time.Minute

// Checkpoint counts the end of a turn, with the context at so many tokens.
func (s *Session) Checkpoint(tokens int) {
	s.Completed++
	if s.Compacted && s.Baseline == nil {
		s.Baseline = &tokens
	}
}

// Compact notes that the conversation was compacted, by anyone.
func (s *Session) Compact() { *s = Session{Compacted: true} }

// cooldown names the reason not to ask now, or returns "".
func (s *Session) cooldown(tokens int, now time.Duration) string {
	switch {
	case now < s.RetryAfter:
		return "backoff"
	case s.Completed < s.SnoozeUntil:
		return "snoozed"
	case s.Compacted && (s.Baseline == nil || tokens-*s.Baseline < enoughGrowth || s.Completed < enoughTurns):
		return "after-compaction"
	case s.JudgedTokens == nil:
		return ""
	}
	growth := tokens - *s.JudgedTokens
	if growth >= enoughGrowth || s.Completed-s.JudgedAt >= enoughTurns && max(growth, -growth) >= leastChange {
		return ""
	}
	return "re-ask"
}

// Advise reports whether to hint at a checkpoint that is large enough to ask about. It calls
// qualifies only if no cooldown holds, and something has been said since the last hint.
func (s *Session) Advise(tokens int, fingerprint string, qualifies func() (bool, error)) (bool, error) {
	now := time.Duration(s.Completed) * turnTime
	if s.cooldown(tokens, now) != "" || fingerprint == s.lastHint {
		return false, nil
	}
	hint, err := qualifies()
	if err != nil {
		s.RetryAfter = now + min(10*time.Second<<min(s.failures, 5), 5*time.Minute)
		s.failures++
		return false, err
	}
	s.RetryAfter = 0
	s.failures = 0
	if hint {
		s.lastHint = fingerprint
		s.JudgedTokens = nil
	} else {
		s.JudgedTokens = &tokens
		s.JudgedAt = s.Completed
	}
	return hint, nil
}
