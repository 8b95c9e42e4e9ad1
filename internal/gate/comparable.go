package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/armpair"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/location"
	"github.com/jevbench/jevbench/internal/privacy"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/record"
)

// ErrIncomparable is the cause of an error about two runs that did not take the same test.
var ErrIncomparable = errors.New("the runs cannot be compared")

// ErrOtherMethod is a further cause, if the two were made under different versions of the method.
var ErrOtherMethod = errors.New("jevbench has changed, not the corpus or the plugin")

func incomparable(format string, args ...any) error {
	return fmt.Errorf("%w: %w", ErrIncomparable, fmt.Errorf(format, args...))
}

// checkSameCases returns an error unless two runs have the same cases, with the same facts.
func checkSameCases(base, run *record.Run) error {
	before, now := &base.Manifest, &run.Manifest
	if before.Method != now.Method {
		return incomparable("%w: it read logs and found facts by version %d of its method for the baseline, and by version %d for the new run",
			ErrOtherMethod, before.Method, now.Method)
	}
	if changes := CorpusChanges(base, run); len(changes) > 0 {
		return incomparable("the corpus has changed in %s", prose.Plural(len(changes), "transcript"))
	}
	if before.QuizHash != now.QuizHash {
		return incomparable("the quiz file has changed")
	}
	cases := run.CasesByID()
	for _, t := range base.Transcripts {
		for _, old := range t.Cases {
			if !old.IsSame(cases[old.ID]) {
				return incomparable("the cases of %s or their facts differ, through the flags that cut cases or the version of jevbench (%s, then %s)",
					t.Name, before.Version, now.Version)
			}
		}
	}
	if len(cases) != before.Intake.Cases {
		return incomparable("the baseline has %d cases, and the new run %d", before.Intake.Cases, len(cases))
	}
	return nil
}

// checkBaseline refuses a baseline against which anything would pass.
func checkBaseline(pairs []armpair.Pair) error {
	for _, p := range pairs {
		if p.Base.Count(figure.Entry.Failed) == p.Base.Len() {
			return incomparable("%s failed on every case, which makes no baseline", p.Base.Label.Key())
		}
	}
	if !slices.ContainsFunc(pairs, func(p armpair.Pair) bool { return p.Base.Count(figure.Entry.HasOutput) > 0 }) {
		return incomparable("no case has an output, which makes no baseline")
	}
	return nil
}

// A CorpusChange is a transcript that two runs do not share.
type CorpusChange struct {
	Name string `json:"name"`
	// Change is "added", "changed" or "gone". If a transcript is gone but its file is still there, Reason says why.
	Change string `json:"change"`
	Reason string `json:"reason,omitzero"`
}

func (c CorpusChange) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%s: %s: %s", c.Change, c.Name, c.Reason), ": ")
}

// CorpusChanges lists how the transcripts of run differ from those of base.
func CorpusChanges(base, run *record.Run) (changes []CorpusChange) {
	before, now := base.ByID(), run.ByID()
	// missing has the transcripts of base whose content run lacks. They go by their hidden names, since only one run may keep names.
	missing := map[string][]*record.Transcript{}
	for _, t := range base.Transcripts {
		if now[t.ID] == nil {
			name := privacy.Name(t.Name)
			missing[name] = append(missing[name], t)
		}
	}
	for _, t := range run.Transcripts {
		switch name := privacy.Name(t.Name); {
		case before[t.ID] != nil:
		case len(missing[name]) == 0:
			changes = append(changes, CorpusChange{Name: t.ShownName(), Change: "added"})
		default:
			missing[name] = missing[name][1:]
			// Another version of the method may read the same file differently.
			if base.Manifest.Method == run.Manifest.Method {
				changes = append(changes, CorpusChange{Name: t.ShownName(), Change: "changed"})
			}
		}
	}
	for name, transcripts := range missing {
		file, _, _ := strings.Cut(name, "#")
		unused := cmp.Or(run.Unused[name], run.Unused[file])
		for _, t := range transcripts {
			changes = append(changes, CorpusChange{Name: cmp.Or(unused.Name, t.ShownName()), Change: "gone", Reason: unused.Reason})
		}
	}
	slices.SortFunc(changes, func(a, b CorpusChange) int { return cmp.Compare(a.String(), b.String()) })
	return changes
}

// notesOn describes what differs between two runs, other than their results.
func notesOn(base, run *record.Run, pairs []armpair.Pair, added []record.Label) (notes []string) {
	for _, p := range pairs {
		switch old, arm := p.Base.Label, p.Now.Label; {
		case old.Key() != arm.Key():
			notes = append(notes, fmt.Sprintf("%s is compared with the baseline's %s.", arm.Key(), old.Key()))
		case old.Wording != arm.Wording:
			notes = append(notes, "The wording of "+arm.Spec+" has changed.")
		}
	}
	slices.Sort(notes)
	notes = slices.Compact(notes)
	for _, arm := range added {
		notes = append(notes, arm.Key()+" is not in the baseline, so only limits apply to it.")
	}
	if !sameAnswers(base, run) {
		notes = append(notes, "The two runs did not use the same recorded answers.")
	}
	return append(notes, intakeChanges(base, run)...)
}

func sameAnswers(a, b *record.Run) bool {
	return slices.EqualFunc(a.Manifest.Provenance, b.Manifest.Provenance, func(a, b record.Provenance) bool {
		return a.Hash == b.Hash && a.Version == b.Version
	})
}

// intakeChanges says where the new run could use less of its files than the baseline did.
func intakeChanges(base, run *record.Run) (notes []string) {
	noteRise := func(what string, before, now int) {
		if now > before {
			notes = append(notes, fmt.Sprintf("%s rose from %d to %d.", what, before, now))
		}
	}
	before, now := base.Manifest.Intake, run.Manifest.Intake
	noteRise("Unreadable files", before.UnreadableFiles, now.UnreadableFiles)
	noteRise("Malformed lines", before.MalformedLines, now.MalformedLines)
	noteRise("Unscored cases", before.UnscoredCases, now.UnscoredCases)
	return notes
}

// KeepCorpus lets a run that replaces base find the corpus where base did. The run takes the paths
// of base if its own are private, and the place that base has for a path if nothing is at its own.
func KeepCorpus(base, run *record.Run) {
	paths := base.Manifest.Config.Paths
	takesPaths := slices.Contains(run.Manifest.Config.Paths, public.PrivatePath) && len(paths) > 0
	if takesPaths {
		run.Manifest.Config.Paths = paths
	}
	for path, place := range base.Locations {
		own, isOwn := run.Locations[path]
		if isOwn && !location.Exists(own) || takesPaths && slices.Contains(paths, path) {
			run.Locations[path] = place
		}
	}
}
