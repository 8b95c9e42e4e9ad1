package adviser

import "time"

// A Session is what the plugin remembers between checkpoints, the ends of turns. The zero value is a new one.
type Session struct {
	Compacted bool
	// Baseline is the size at the first checkpoint after a compaction.
	Baseline               *int
	Completed, SnoozeUntil int
	RetryAfter             time.Duration
	// JudgedTokens and JudgedAt are the size and Completed at a judgement that led to nothing.
	JudgedTokens *int
	JudgedAt     int

	failures int
	lastHint string
}

// Checkpoint counts the end of a turn, with the context at so many tokens.
func (s *Session) Checkpoint(tokens int) {
	if s.Completed++; s.Compacted && s.Baseline == nil {
		s.Baseline = &tokens
	}
}

// Cooldown names the reason not to ask now, or returns "".
func (s *Session) Cooldown(tokens int, now time.Duration) string {
	const growth, turns, littleChange = 20_000, 3, 5000
	switch {
	case now < s.RetryAfter:
		return "backoff"
	case s.Completed < s.SnoozeUntil:
		return "snoozed"
	case s.Compacted && (s.Baseline == nil || tokens-*s.Baseline < growth || s.Completed < turns):
		return "after-compaction"
	case s.JudgedTokens == nil:
		return ""
	}
	if change := tokens - *s.JudgedTokens; change < growth && (s.Completed-s.JudgedAt < turns || max(change, -change) < littleChange) {
		return "re-ask"
	}
	return ""
}

// Snooze skips the next three checkpoints.
func (s *Session) Snooze() { s.SnoozeUntil = s.Completed + 4 }

// Compact notes that the conversation was compacted, by anyone.
func (s *Session) Compact() { *s = Session{Compacted: true} }

// turnTime is taken to pass between checkpoints, as a replay has no clock.
const turnTime = time.Minute

// Advise reports whether to hint at a checkpoint that passes the gates on size. It calls
// qualifies only if no cooldown holds and this is not what it last hinted about.
func (s *Session) Advise(tokens int, fingerprint string, qualifies func() (bool, error)) (hint bool, err error) {
	now := time.Duration(s.Completed) * turnTime
	if s.Cooldown(tokens, now) != "" || fingerprint == s.lastHint {
		return false, nil
	}
	if hint, err = qualifies(); err != nil {
		s.RetryAfter, s.failures = now+min(10*time.Second<<min(s.failures, 5), 5*time.Minute), s.failures+1
		return false, err
	}
	s.RetryAfter, s.failures, s.JudgedTokens, s.JudgedAt = 0, 0, &tokens, s.Completed
	if hint {
		s.lastHint, s.JudgedTokens = fingerprint, nil
	}
	return hint, nil
}
