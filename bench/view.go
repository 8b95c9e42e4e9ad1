package bench

import (
	"iter"
	"slices"
)

// A view is some of a run's cases, grouped by session. Figures pool the cases
// of a session and then average sessions, so that a long one counts once.
type view [][]*talliedCase

// A column is a view with what one arm did with each case.
type column [][]entry

type entry struct {
	*talliedCase
	*score
	// record is nil in a column of [view.scores], which is for the measures that do without.
	record *Record
}

// narrow returns the items that pass a test, without any group that this leaves empty. What stays whole is shared.
func narrow[Groups ~[][]T, T any](groups Groups, keep func(T) bool) Groups {
	fails := func(item T) bool { return !keep(item) }
	first := slices.IndexFunc(groups, func(items []T) bool { return len(items) == 0 || slices.ContainsFunc(items, fails) })
	if first < 0 {
		return groups
	}
	narrowed := append(make(Groups, 0, len(groups)), groups[:first]...)
	for _, items := range groups[first:] {
		if slices.ContainsFunc(items, fails) {
			items = slices.DeleteFunc(slices.Clone(items), fails)
		}
		if len(items) > 0 {
			narrowed = append(narrowed, items)
		}
	}
	return narrowed
}

func (v view) where(keep func(*talliedCase) bool) view { return narrow(v, keep) }

// divide returns a view for each name that a transcript has. A session stays one group within each.
func (v view) divide(nameOf func(transcriptID string) string) map[string]view {
	views := map[string]view{}
	for _, cases := range v {
		parts := map[string][]*talliedCase{}
		for _, c := range cases {
			name := nameOf(c.Transcript)
			parts[name] = append(parts[name], c)
		}
		for name, part := range parts {
			views[name] = append(views[name], part)
		}
	}
	return views
}

// scoreOf returns the way to an arm's score in any case of v. An arm that the run lacks was tried on none.
func (v view) scoreOf(arm string) func(*talliedCase) *score {
	if len(v) > 0 {
		if scores, known := v[0][0].scores[arm]; known {
			return func(c *talliedCase) *score { return &scores[c.index] }
		}
	}
	none := &score{}
	return func(*talliedCase) *score { return none }
}

// triedBy returns the view of the cases that an arm has a record of.
func (v view) triedBy(arm string) view {
	scoreOf := v.scoreOf(arm)
	return v.where(func(c *talliedCase) bool { return scoreOf(c).tried })
}

// scoredBy returns the view of the cases for which every one of arms has an output.
func (v view) scoredBy(arms ...string) view {
	for _, arm := range arms {
		scoreOf := v.scoreOf(arm)
		v = v.where(func(c *talliedCase) bool { return scoreOf(c).hasOutput })
	}
	return v
}

func (v view) cases() []*talliedCase { return slices.Concat(v...) }

// scores returns an arm's column without its records, which take far longer to unpack.
func (v view) scores(arm string) column {
	col, entries, scoreOf := make(column, len(v)), make([]entry, 0, size(v)), v.scoreOf(arm)
	for i, cases := range v {
		for _, c := range cases {
			entries = append(entries, entry{talliedCase: c, score: scoreOf(c)})
		}
		col[i] = entries[len(entries)-len(cases):]
	}
	return col
}

// eachRecords yields an arm's entries with their records, a session at a time. It passes over cases that the arm was not tried on.
func (v view) eachRecords(arm string) iter.Seq[[]entry] {
	return func(yield func([]entry) bool) {
		for _, entries := range v.triedBy(arm).scores(arm) {
			entries = slices.Clone(entries) // so that the column does not keep the records
			for i := range entries {
				entries[i].record = entries[i].Record(arm)
			}
			if !yield(entries) {
				return
			}
		}
	}
}

func (v view) records(arm string) column { return slices.Collect(v.eachRecords(arm)) }

func (col column) where(keep func(*Record) bool) column {
	return narrow(col, func(e entry) bool { return keep(e.record) })
}

func (col column) entries() []entry { return slices.Concat(col...) }

// count counts the records that pass a test.
func (col column) count(test func(*Record) bool) (n int) {
	for _, entries := range col {
		for _, e := range entries {
			if test(e.record) {
				n++
			}
		}
	}
	return n
}

// size is the number of cases in a view or a column.
func size[T any](groups [][]T) (n int) {
	for _, items := range groups {
		n += len(items)
	}
	return n
}
