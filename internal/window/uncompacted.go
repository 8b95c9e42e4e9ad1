package window

import (
	"slices"
	"strconv"

	"github.com/jevbench/jevbench/transcript"
)

// Uncompacted returns each session of a transcript as it would have grown with no compaction by its host.
// A session ends where its log shows that messages are missing. The next stretch then starts another.
func Uncompacted(t *transcript.Transcript) (sessions [][]transcript.Message) {
	broken := true
	for s, stretch := range t.Stretches {
		messages := stretch.Messages
		at := slices.IndexFunc(stretch.Doubts, func(d transcript.Doubt) bool { return !d.Surplus })
		if at >= 0 {
			messages = messages[:stretch.Doubts[at].At]
		}
		if stretch.Opening == nil || broken {
			sessions = append(sessions, slices.Clone(messages))
		} else {
			last := &sessions[len(sessions)-1]
			for _, m := range messages[min(stretch.Inherited(), len(messages)):] {
				*last = append(*last, withIDSuffix(m, "."+strconv.Itoa(s)))
			}
		}
		broken = at >= 0 || len(sessions[len(sessions)-1]) == 0
	}
	return sessions
}

// withIDSuffix keeps ids apart that are unique only within a stretch.
func withIDSuffix(m transcript.Message, suffix string) transcript.Message {
	m.Uses = slices.Clone(m.Uses)
	m.Results = slices.Clone(m.Results)
	for i := range m.Uses {
		m.Uses[i].ID += suffix
	}
	for i := range m.Results {
		m.Results[i].ID += suffix
	}
	return m
}
