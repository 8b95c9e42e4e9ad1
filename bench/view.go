package bench

import "slices"

// A view is some of a run's cases, grouped by transcript. Figures pool the cases
// of a transcript and then average transcripts, so that a long one counts once.
type view [][]*Case

// A column is a view with one arm's record of each case, unpacked.
type column [][]entry

type entry struct {
	*Case
	record *Record
}

func (r *Run) view() view {
	v := make(view, len(r.Transcripts))
	for i, t := range r.Transcripts {
		v[i] = t.Cases
	}
	return v
}

// narrow returns the items that pass a test, without any group that this leaves empty. A group that stays whole is shared.
func narrow[Groups ~[][]T, T any](groups Groups, keep func(T) bool) Groups {
	narrowed, fails := make(Groups, 0, len(groups)), func(item T) bool { return !keep(item) }
	for _, items := range groups {
		if slices.ContainsFunc(items, fails) {
			items = slices.DeleteFunc(slices.Clone(items), fails)
		}
		if len(items) > 0 {
			narrowed = append(narrowed, items)
		}
	}
	return narrowed
}

func (v view) where(keep func(*Case) bool) view { return narrow(v, keep) }

// triedBy returns the view of the cases that an arm has a record of.
func (v view) triedBy(arm string) view {
	return v.where(func(c *Case) bool { return c.outcome(arm) != "" })
}

// scoredBy returns the view of the cases for which every one of arms has an output.
func (v view) scoredBy(arms ...string) view {
	return v.where(func(c *Case) bool {
		return !slices.ContainsFunc(arms, func(arm string) bool { return !c.outcome(arm).HasOutput() })
	})
}

func (v view) cases() []*Case { return slices.Concat(v...) }

// column unpacks an arm's records. The record of a case that it was not tried on is nil.
func (v view) column(arm string) column {
	col := make(column, len(v))
	for i, cases := range v {
		col[i] = make([]entry, len(cases))
		for j, c := range cases {
			col[i][j] = entry{c, c.Record(arm)}
		}
	}
	return col
}

func (col column) where(keep func(*Record) bool) column {
	return narrow(col, func(e entry) bool { return keep(e.record) })
}

func (col column) view() view {
	v := make(view, len(col))
	for i, entries := range col {
		for _, e := range entries {
			v[i] = append(v[i], e.Case)
		}
	}
	return v
}

func (col column) entries() []entry { return slices.Concat(col...) }

// count counts the records that pass a test.
func (col column) count(test func(*Record) bool) int { return len(col.where(test).entries()) }
