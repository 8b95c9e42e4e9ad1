// Package figure computes figures from records. Every figure pools the cases of
// a session and then averages sessions, so that a long session counts once.
package figure

import (
	"cmp"
	"slices"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/recall"
	"github.com/jevbench/jevbench/internal/risk"
	"github.com/jevbench/jevbench/record"
)

// A View is some of a run's cases, grouped by session. No group is empty.
type View struct {
	Run      *record.Run
	Sessions [][]*Case
}

// A Case is one of a run, with the class of each fact.
type Case struct {
	*record.Case
	// Project is that of its session, or empty.
	Project string
	classes []class
}

// All returns the view of every case of a run.
func All(run *record.Run) View {
	v := View{Run: run}
	for _, transcripts := range run.Sessions() {
		project := ProjectOf(transcripts)
		var cases []*Case
		for _, t := range transcripts {
			for _, c := range t.Cases {
				cases = append(cases, &Case{c, project, list.Map(c.Facts, classOf)})
			}
		}
		v.Sessions = append(v.Sessions, cases)
	}
	return v
}

// ProjectOf returns the project of a session: the first that any of its transcripts has, or else "".
func ProjectOf(session []*record.Transcript) string {
	return cmp.Or(list.Map(session, func(t *record.Transcript) string { return t.Project })...)
}

// Cases lists the cases.
func (v View) Cases() []*Case { return slices.Concat(v.Sessions...) }

// Len counts the cases.
func (v View) Len() int { return countItems(v.Sessions) }

// Where returns the view of the cases that pass a test.
func (v View) Where(keep func(*Case) bool) View {
	return View{v.Run, filterGroups(v.Sessions, keep)}
}

// TriedBy returns the view of the cases that an arm has a record of.
func (v View) TriedBy(arm record.Label) View {
	key := arm.Key()
	return v.Where(func(c *Case) bool { return c.Records[key] != nil })
}

// ScoredBy returns the view of the cases for which every one of arms has an output.
func (v View) ScoredBy(arms ...record.Label) View {
	for _, arm := range arms {
		key := arm.Key()
		v = v.Where(func(c *Case) bool {
			r := c.Records[key]
			return r != nil && r.Outcome.HasOutput()
		})
	}
	return v
}

// Asking returns the view of the cases that have any of the chosen facts.
func (v View) Asking(chosen Facts) View { return v.Where(chosen.anyIn) }

// Divide returns a view for each name that nameOf gives a case. A session stays one group within each.
func (v View) Divide(nameOf func(*Case) string) map[string]View {
	views := map[string]View{}
	for _, cases := range v.Sessions {
		for _, part := range list.Groups(cases, nameOf) {
			name := nameOf(part[0])
			views[name] = View{v.Run, append(views[name].Sessions, part)}
		}
	}
	return views
}

// CountFacts counts the chosen facts of every case.
func (v View) CountFacts(chosen Facts) (n int) {
	for _, c := range v.Cases() {
		for range chosen.in(c) {
			n++
		}
	}
	return n
}

// MainSource returns the first source that has facts, or Hindsight if none has.
func (v View) MainSource() recall.Source {
	for _, source := range recall.Sources {
		if slices.ContainsFunc(v.Cases(), From(source).anyIn) {
			return source
		}
	}
	return recall.Hindsight
}

// Column returns an arm's records of the cases. The entry of a case that the arm was not tried on has no record.
func (v View) Column(arm record.Label) Column {
	key := arm.Key()
	entries := func(cases []*Case) []Entry {
		return list.Map(cases, func(c *Case) Entry { return Entry{c, c.Records[key]} })
	}
	return Column{Label: arm, Flags: risk.FlagsOf(v.Run.Manifest.Method), Sessions: list.Map(v.Sessions, entries)}
}

func countItems[T any](groups [][]T) (n int) {
	for _, items := range groups {
		n += len(items)
	}
	return n
}

// filterGroups returns the items that pass a test, without any group that this leaves empty.
func filterGroups[T any](groups [][]T, keep func(T) bool) (filtered [][]T) {
	for _, items := range groups {
		if kept := list.Filter(items, keep); len(kept) > 0 {
			filtered = append(filtered, kept)
		}
	}
	return filtered
}
