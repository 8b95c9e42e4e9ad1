package logformat

import "slices"

// liveThread returns, in file order, the records of one segment that the model
// saw. A segment runs from one compaction boundary to the next, and still holds
// the branches that the user rewound.
func (f *File) liveThread(segment []*claudeRecord) []*claudeRecord {
	live := newClaudeTree(segment).livePath()

	// Parallel calls and their results hang off the path that the walk follows.
	replies, calls := map[string]bool{}, map[string]bool{}
	for i, r := range segment {
		if live[i] && r.Type == "assistant" && r.Message.ID != "" {
			replies[r.Message.ID] = true
		}
	}
	for i, r := range segment {
		live[i] = live[i] || replies[r.Message.ID]
		for _, b := range r.Message.Content {
			if live[i] && b.Type == "tool_use" {
				calls[b.ID] = true
			}
		}
	}
	answersLiveCall := func(b block) bool { return b.Type == "tool_result" && calls[b.ToolUseID] }

	var thread []*claudeRecord
	kept := make(map[string]bool, len(segment))
	opening := segment[0].isBoundary()
	var rewound []int
	for i, r := range segment {
		opening = opening && r.Type != "assistant" && !r.isHumanPrompt()
		switch {
		case live[i], opening, r.Microcompact != nil, !r.isMessage() && kept[r.Parent.uuid],
			slices.ContainsFunc(r.Message.Content, answersLiveCall):
			kept[r.UUID] = true
			thread = append(thread, r)
			r.rewound = rewound
			rewound = nil
		case r.isMessage():
			f.LeftOut[Abandoned]++
			rewound = append(rewound, r.promptTokens())
			f.countBlocks(AbandonedCalls, r.Message.Content, "tool_use")
		}
	}
	return thread
}

// A claudeTree links the records of a segment, each of which is known by its position.
type claudeTree struct {
	segment []*claudeRecord
	// parents has -1 for a record whose parent is not in the segment.
	parents []int
	// A record and its descendants are numbered in a row: sizes[i] numbers from numbers[i].
	numbers, sizes []int
}

func newClaudeTree(segment []*claudeRecord) *claudeTree {
	n := len(segment)
	t := &claudeTree{segment: segment, parents: make([]int, n), numbers: make([]int, n), sizes: make([]int, n)}
	positions := make(map[string]int, n)
	for i, r := range segment {
		positions[r.UUID] = i
	}
	for i, r := range slices.Backward(segment) {
		parent, found := positions[r.Parent.uuid]
		if !found {
			parent = -1
		}
		t.parents[i] = parent
		t.sizes[i]++
		if 0 <= parent && parent < i {
			t.sizes[parent] += t.sizes[i]
		}
	}
	// free[i+1] is the next number for a child of record i, and free[0] for a root.
	free := make([]int, n+1)
	for i, parent := range t.parents {
		if parent >= i {
			parent = -1
		}
		t.numbers[i] = free[parent+1]
		free[parent+1] += t.sizes[i]
		free[i+1] = t.numbers[i] + 1
	}
	return t
}

// livePath marks the path from the segment's last message to its root. Where a
// parent is missing, or closes a loop, the walk goes on from the previous record.
func (t *claudeTree) livePath() []bool {
	at := lastIndex(t.segment, (*claudeRecord).isMessage)
	keptTail := ""
	if compaction := t.segment[0].Compaction; compaction != nil {
		keptTail = compaction.Segment.Tail
	}

	onPath := make([]bool, len(t.segment))
	for earliest := at; at >= 0; {
		onPath[at] = true
		earliest = min(earliest, at)
		r := t.segment[at]
		switch before := t.predecessor(at); {
		case before >= 0 && !onPath[before]:
			at = before
		case r.startsOver(), keptTail != "" && r.Parent.uuid == keptTail:
			return onPath
		default:
			at = earliest - 1
		}
	}
	return onPath
}

// predecessor returns the record that came before record i in the conversation, or -1.
// That is its parent or, if i was written late, the newest record that has grown from its parent.
func (t *claudeTree) predecessor(i int) int {
	parent := t.parents[i]
	if parent < 0 || parent >= i || !t.segment[i].mayBeLate() {
		return parent
	}
	before := i - 1
	for !t.descends(before, parent) {
		before--
	}
	return before
}

// descends reports whether record i is ancestor, or has grown from it.
func (t *claudeTree) descends(i, ancestor int) bool {
	offset := t.numbers[i] - t.numbers[ancestor]
	return 0 <= offset && offset < t.sizes[ancestor]
}

// mayBeLate reports whether the record can point to an old parent although nothing was rewound.
// A result points to its call. An API error is written when the turn ends, and points to where it happened.
func (r *claudeRecord) mayBeLate() bool {
	return r.Subtype == "api_error" || r.isResult()
}

// startsOver reports whether the record is a new root, as after a rewind to before the first prompt.
func (r *claudeRecord) startsOver() bool {
	return r.Parent.uuid == "" && (r.Type == "attachment" || r.Type == "user" && !r.isResult() && !r.IsCompactSummary)
}
