package bench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/privacy"
)

// A CorpusChange is a transcript that two runs do not share.
type CorpusChange struct {
	Name string `json:"name"`
	// Change is "added", "changed" or "gone". For one that is gone, Reason says why if its file is still there.
	Change string `json:"change"`
	Reason string `json:"reason,omitzero"`
}

func (c CorpusChange) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s: %s: %s", c.Change, c.Name, c.Reason), ": ")
}

// CorpusChanges lists how the transcripts of run differ from those of base.
func CorpusChanges(base, run *Run) (changes []CorpusChange) {
	before, now := base.byID(), run.byID()
	// missing has, by name, the transcripts of base whose content run lacks.
	missing := map[string][]*Transcript{}
	for _, t := range base.Transcripts {
		if now[t.ID] == nil {
			missing[t.publicName()] = append(missing[t.publicName()], t)
		}
	}
	for _, t := range run.Transcripts {
		if before[t.ID] != nil {
			continue
		}
		name := t.publicName()
		if len(missing[name]) == 0 {
			changes = append(changes, CorpusChange{Name: t.distinctName(), Change: "added"})
			continue
		}
		missing[name] = missing[name][1:]
		// Another version of the method may read the same file differently.
		if base.Manifest.Method == run.Manifest.Method {
			changes = append(changes, CorpusChange{Name: t.distinctName(), Change: "changed"})
		}
	}
	for name, transcripts := range missing {
		file, _, _ := strings.Cut(name, "#")
		unused := cmp.Or(run.unused[name], run.unused[file])
		for _, t := range transcripts {
			changes = append(changes, CorpusChange{Name: cmp.Or(unused.name, t.distinctName()), Change: "gone", Reason: unused.reason})
		}
	}
	slices.SortFunc(changes, func(a, b CorpusChange) int { return cmp.Compare(a.String(), b.String()) })
	return changes
}

// publicName is the same in any run of the file, whether or not that keeps names.
func (t *Transcript) publicName() string { return privacy.Name(t.Name) }

// An unusedSource is a file or a session that gave a run no case.
type unusedSource struct {
	// name is the one to show.
	name   string
	reason string
}

// intakeChanges says where the new run could use less of its files than the baseline did.
func intakeChanges(base, run *Run) (notes []string) {
	before, now := &base.Manifest.Intake, &run.Manifest.Intake
	for _, count := range []struct {
		what        string
		before, now int
	}{
		{"Unreadable files", before.UnreadableFiles, now.UnreadableFiles},
		{"Malformed lines", before.MalformedLines, now.MalformedLines},
		{"Unscored cases", before.UnscoredCases, now.UnscoredCases},
	} {
		if count.now > count.before {
			notes = append(notes, fmt.Sprintf("%s rose from %d to %d.", count.what, count.before, count.now))
		}
	}
	return notes
}
