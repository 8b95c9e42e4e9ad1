package diff

import (
	"cmp"
	"slices"

	"github.com/jevbench/jevbench/internal/list"
)

// These are the most rows of each table that one screen has room for.
const (
	screenFigures     = 8
	screenTranscripts = 3
	screenChanges     = 14
	// screenPairs and screenChangesOfPairs hold if several pairs differ.
	screenPairs          = 12
	screenChangesOfPairs = 6
)

// FitScreen leaves out all but the top of each list. If several pairs differ, only the one that moved most keeps any changes.
func (d *Diff) FitScreen() {
	d.brief = true
	differing := d.differing()
	for i, p := range differing {
		switch {
		case len(differing) == 1:
			p.Trim(screenTranscripts, screenChanges)
		case i == 0:
			p.Trim(0, screenChangesOfPairs)
		default:
			p.Trim(0, 0)
		}
	}
}

// Trim keeps only the first transcripts and the top changes. Each kind of change has a fifth of the room, if it needs that.
func (p *Pair) Trim(transcripts, changes int) {
	p.Transcripts = p.Transcripts[:min(transcripts, len(p.Transcripts))]
	groups := list.Runs(p.Changes.List, func(c *Change) Kind { return c.Kind })
	sizes := make([]int, len(groups))
	room := changes
	for _, most := range []int{changes / len(kinds), changes} {
		for i, group := range groups {
			more := min(min(len(group), most)-sizes[i], room)
			sizes[i] += more
			room -= more
		}
	}
	p.Changes.List = nil
	p.Changes.trimmed = true
	for i, group := range groups {
		p.Changes.List = append(p.Changes.List, spread(group, sizes[i])...)
	}
}

// spread picks n changes of one kind, and keeps their order. So that one transcript cannot fill the list, each gives three in turn.
func spread(changes []*Change, n int) []*Change {
	const perTurn = 3
	given := map[*Transcript]int{}
	turns := make([]int, len(changes))
	order := make([]int, len(changes))
	for i, c := range changes {
		order[i] = i
		turns[i] = given[c.in] / perTurn
		given[c.in]++
	}
	slices.SortStableFunc(order, func(i, j int) int {
		return cmp.Or(byImportance(changes[i], changes[j]), cmp.Compare(turns[i], turns[j]))
	})
	slices.Sort(order[:n])
	return list.Map(order[:n], func(i int) *Change { return changes[i] })
}
