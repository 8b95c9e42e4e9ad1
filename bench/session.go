package bench

import (
	"cmp"
	"slices"
)

// The unit of every mean and interval is a session. A subagent's transcript counts with the
// session that started it, and so do the transcripts of one session that lies in several files.

// A lineage is the host's ids for a transcript's session and, if it is a subagent's, for its parent. Either may be empty.
type lineage struct{ session, parent string }

// markSessions sets the Session of each transcript that shares its session with another.
func markSessions(readings []*sessionReading) {
	type hostID struct{ format, id string }
	parents := map[hostID]string{}
	for _, r := range readings {
		if r.session != "" && r.parent != "" {
			parents[hostID{r.transcript.Format, r.session}] = r.parent
		}
	}
	members := map[hostID][]*Transcript{}
	for _, r := range readings {
		root := hostID{r.transcript.Format, cmp.Or(r.parent, r.session)}
		// No chain is longer than there are links, unless it is a cycle.
		for steps := len(parents); steps > 0 && parents[root] != ""; steps-- {
			root.id = parents[root]
		}
		if root.id != "" {
			members[root] = append(members[root], r.transcript)
		}
	}
	for _, transcripts := range members {
		first := slices.MinFunc(transcripts, func(a, b *Transcript) int { return cmp.Compare(a.ID, b.ID) })
		if slices.ContainsFunc(transcripts, func(t *Transcript) bool { return t.ID != first.ID }) {
			for _, t := range transcripts {
				t.Session = first.ID
			}
		}
	}
}

// BySession groups transcripts by their session, in the order of each group's first.
func BySession(transcripts []*Transcript) (sessions [][]*Transcript) {
	positions := map[string]int{}
	for _, t := range transcripts {
		session := cmp.Or(t.Session, t.ID)
		at, seen := positions[session]
		if !seen {
			at = len(sessions)
			positions[session] = at
			sessions = append(sessions, nil)
		}
		sessions[at] = append(sessions[at], t)
	}
	return sessions
}
