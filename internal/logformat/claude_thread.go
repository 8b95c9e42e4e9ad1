package logformat

import "slices"

// liveThread returns, in file order, the records of one segment that the model
// saw. A segment runs from one compaction boundary to the next, and still holds
// the branches that the user rewound.
func (f *File) liveThread(segment []*claudeRecord) []*claudeRecord {
	live := walkParents(segment)

	// Parallel calls and their results hang off the path that the walk follows.
	replies, calls := map[string]bool{}, map[string]bool{}
	for i, r := range segment {
		if live[i] && r.Type == "assistant" && r.Message.ID != "" {
			replies[r.Message.ID] = true
		}
	}
	for i, r := range segment {
		if live[i] = live[i] || replies[r.Message.ID]; live[i] {
			for _, b := range r.Message.Content {
				if b.Type == "tool_use" {
					calls[b.ID] = true
				}
			}
		}
	}
	answersLiveCall := func(b block) bool { return b.Type == "tool_result" && calls[b.ToolUseID] }

	var thread []*claudeRecord
	kept := make(map[string]bool, len(segment))
	opening := segment[0].isBoundary()
	for i, r := range segment {
		opening = opening && r.Type != "assistant" && !r.isHumanPrompt()
		switch {
		case live[i], opening, r.Microcompact != nil, !r.isMessage() && kept[r.Parent.uuid],
			slices.ContainsFunc(r.Message.Content, answersLiveCall):
			kept[r.UUID] = true
			thread = append(thread, r)
		case r.isMessage():
			f.LeftOut[Abandoned]++
		}
	}
	return thread
}

// walkParents marks the path from a segment's last message to its root. Where a
// parent is missing, or closes a loop, the walk goes on from the previous record.
func walkParents(segment []*claudeRecord) []bool {
	position := make(map[string]int, len(segment))
	at := -1
	for i, r := range segment {
		position[r.UUID] = i
		if r.isMessage() {
			at = i
		}
	}
	keptTail := ""
	if compaction := segment[0].Compaction; compaction != nil {
		keptTail = compaction.Segment.Tail
	}

	onPath := make([]bool, len(segment))
	for earliest := at; at >= 0; {
		onPath[at], earliest = true, min(earliest, at)
		r := segment[at]
		parent, found := position[r.Parent.uuid]
		switch {
		case found && !onPath[parent]:
			at = parent
		case r.Parent.uuid == "" && r.isHumanPrompt(), keptTail != "" && r.Parent.uuid == keptTail:
			return onPath
		default:
			at = earliest - 1
		}
	}
	return onPath
}
