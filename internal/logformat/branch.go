package logformat

// A treeLink places a record in a log whose records form a tree.
type treeLink struct {
	id string
	// parent is empty for a root, and for a record that simply follows the one before it.
	parent string
	isRoot bool
}

// A branchPlace says how a record stands to the branch on which a conversation ended.
type branchPlace struct {
	onBranch bool
	// lacksParent is set if the record names a parent that is not before it. It then follows the previous record.
	lacksParent bool
}

// missingParent is the reason to doubt a branch from a record that lacks its parent.
const missingParent = "the parent of this record is not in the log"

// branchTo returns the place of each record, for the branch that leads from a root to links[leaf].
func branchTo(leaf int, links []treeLink) []branchPlace {
	places := make([]branchPlace, len(links))
	parents := make([]int, len(links))
	positions := make(map[string]int, len(links))
	for i, link := range links {
		parent, found := positions[link.parent]
		switch {
		case link.isRoot:
			parents[i] = -1
		case link.parent != "" && found:
			parents[i] = parent
		default:
			parents[i] = i - 1
			places[i].lacksParent = link.parent != ""
		}
		positions[link.id] = i
	}
	for i := leaf; i >= 0; i = parents[i] {
		places[i].onBranch = true
	}
	return places
}
