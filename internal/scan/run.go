package scan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jevbench/jevbench/internal/history"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/privacy"
	"github.com/jevbench/jevbench/record"
)

// Run puts the cases that were found into a run, and completes its manifest. A case that repeats another transcript is left out.
func (c *Corpus) Run(manifest record.Manifest) (*record.Run, error) {
	c.MarkSessions()
	manifest.Intake = c.Intake
	manifest.Intake.RepeatedCases = dropRepeats(c.Sessions)
	run := &record.Run{Manifest: manifest, Locations: maps.Clone(c.scanner.Files.Used), Unused: map[string]record.Unused{}}

	unused := slices.Clone(c.unusable)
	var transcripts []*record.Transcript
	for _, s := range c.Sessions {
		switch {
		case len(s.Kept.Cases) > 0:
			transcripts = append(transcripts, s.Kept)
		case s.unscored > 0:
			unused = append(unused, record.Unused{Name: s.Kept.LocalName, Reason: "its cases cannot be scored"})
		default:
			unused = append(unused, record.Unused{Name: s.Kept.LocalName, Reason: "it has no case of its own"})
		}
	}
	for _, u := range unused {
		run.Unused[privacy.Name(u.Name)] = u
	}
	run.SetTranscripts(transcripts)

	used := c.scanner.Services.Used()
	if shard := c.scanner.Shard; shard.Count > 0 {
		shard.Corpus = history.CorpusHash(list.Map(c.Sessions, func(s *Session) string { return s.Kept.ID }))
		shard.Used = used
		run.Manifest.Shard = shard
	}
	return run, run.Manifest.SetProvenance(used)
}

// MarkSessions sets the Session of each transcript that shares its session with another. A subagent's transcript
// belongs to the session that started it, and one session may lie in several files.
func (c *Corpus) MarkSessions() {
	type key struct{ format, hostID string }
	parents := map[key]string{}
	for _, s := range c.Sessions {
		if s.hostID != "" && s.parentID != "" {
			parents[key{s.Kept.Format, s.hostID}] = s.parentID
		}
	}
	members := map[key][]*record.Transcript{}
	for _, s := range c.Sessions {
		root := key{s.Kept.Format, cmp.Or(s.parentID, s.hostID)}
		// The limit on steps ends a cycle of parents.
		for steps := len(parents); steps > 0 && parents[root] != ""; steps-- {
			root.hostID = parents[root]
		}
		if root.hostID != "" {
			members[root] = append(members[root], s.Kept)
		}
	}
	for _, transcripts := range members {
		ids := list.Map(transcripts, func(t *record.Transcript) string { return t.ID })
		if first := slices.Min(ids); first != slices.Max(ids) {
			for _, t := range transcripts {
				t.Session = first
			}
		}
	}
}

// dropRepeats removes a case if a longer transcript has most of its past, and returns
// the number removed. The choice depends on the transcripts alone, not on their order.
func dropRepeats(sessions []*Session) (dropped int) {
	longestFirst := slices.SortedFunc(slices.Values(sessions), func(a, b *Session) int {
		return cmp.Or(
			cmp.Compare(len(b.history.Trusted), len(a.history.Trusted)),
			cmp.Compare(a.Kept.Name, b.Kept.Name),
			cmp.Compare(a.Kept.ID, b.Kept.ID),
		)
	})
	seen := map[history.Moment]bool{}
	for _, s := range longestFirst {
		var own []*record.Case
		for i, c := range s.Kept.Cases {
			if !seen[s.moments[i]] {
				own = append(own, c)
			}
		}
		dropped += len(s.Kept.Cases) - len(own)
		s.Kept.Cases = own
		for _, moment := range s.history.Trusted {
			seen[moment] = true
		}
	}
	return dropped
}
