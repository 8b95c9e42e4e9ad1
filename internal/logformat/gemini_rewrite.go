package logformat

import (
	"slices"
	"strings"
)

// rewrite takes a whole new list. The log does not say why the host made it, so the two lists
// are compared: a new snapshot is a compaction, a shorter end is a rewind, and the rest are edits.
func (c *geminiChat) rewrite(list []*geminiMessage) {
	listed := map[string]bool{}
	for _, m := range list {
		listed[m.ID] = m.ID != ""
	}
	c.withdrawUnseen(listed)
	at := snapshotIndex(list)
	if at >= 0 {
		list[at].isSnapshot = true
	}
	if at < 0 || !isNewSnapshot(list[at:], c.list()) {
		c.align(list, listed)
		return
	}
	// The host may compact between a call and its result.
	pending := map[string]bool{}
	for _, part := range list[len(list)-1].Content {
		if part.Call != nil {
			pending[part.Call.ID] = true
		}
	}
	c.flush(pending)
	for _, m := range list {
		c.push(m, slotKept)
	}
	c.kept = len(c.steps)
}

// withdrawUnseen takes off the end of the list what the new one has and no reply has followed.
// The host appends a new list's fresh messages to the old one just before it puts them in order.
func (c *geminiChat) withdrawUnseen(listed map[string]bool) {
	for _, slot := range slices.Backward(c.slots) {
		isRemoved := slices.ContainsFunc(slot.current, func(m *geminiMessage) bool { return !listed[m.ID] })
		if isRemoved || slot.state == slotKept || slot.original.isFromModel() {
			return
		}
		slot.state = slotWithdrawn
		c.setCurrent(slot, nil)
		c.slots = c.slots[:len(c.slots)-1]
	}
}

// snapshotIndex returns the place of the summary that a compaction put before every reply, or -1.
// A model may leave out the snapshot's tags, but the acknowledgement after it is always the same.
func snapshotIndex(list []*geminiMessage) int {
	for i, m := range list {
		if m.Type == "gemini" {
			break
		}
		isAcknowledged := i+1 < len(list) && list[i+1].Type == "gemini" && list[i+1].lastText() == geminiAcknowledgement
		if m.Type == "user" && (isAcknowledged || hasSnapshotTags(m.lastText())) {
			return i
		}
	}
	return -1
}

// isNewSnapshot reports whether the snapshot that starts list is not that of old, nor a copy of it.
func isNewSnapshot(list, old []*geminiMessage) bool {
	at := snapshotIndex(old)
	if at < 0 {
		return len(old) > 0
	}
	old = old[at:]
	// A copy has a fresh id, but the same text, and the same tail after the acknowledgement.
	const tail = 2
	isCopy := list[0].lastText() == old[0].lastText() &&
		(len(list) <= tail && len(old) <= tail || len(list) > tail && len(old) > tail && list[tail].likeness() == old[tail].likeness())
	return list[0].ID != old[0].ID && !isCopy
}

// align turns the present list into the new one by edits, a rewind and additions.
func (c *geminiChat) align(list []*geminiMessage, listed map[string]bool) {
	places := newGeminiPlaces(c.slots, listed)
	// contents has the new messages of each slot up to the latest that was matched.
	var contents [][]*geminiMessage
	var unmatched []*geminiMessage
	for _, m := range list {
		slot, found := places.match(m)
		if !found {
			unmatched = append(unmatched, m)
			continue
		}
		// What was inserted goes with the message before it, so that a result stays with its call.
		before := slot
		if len(contents) > 0 {
			before = len(contents) - 1
		}
		contents = append(contents, make([][]*geminiMessage, slot+1-len(contents))...)
		contents[before] = append(contents[before], unmatched...)
		contents[slot] = append(contents[slot], m)
		unmatched = nil
	}
	c.truncate(len(contents))
	for i, messages := range contents {
		c.edit(c.slots[i], messages)
	}
	for _, m := range unmatched {
		c.push(m, slotAdded)
	}
}

// geminiPlaces finds the messages of a new list in the old one, in order.
type geminiPlaces struct {
	// slots has the slot of each old message, and next is the first old message that may still match.
	slots []int
	next  int
	byID  map[string]int
	// byLikeness is for the old messages whose ids are gone, since the host may have copied them under fresh ones.
	byLikeness map[string][]int
}

func newGeminiPlaces(slots []*geminiSlot, listed map[string]bool) *geminiPlaces {
	p := &geminiPlaces{byID: map[string]int{}, byLikeness: map[string][]int{}}
	for i, slot := range slots {
		for _, m := range slot.current {
			if listed[m.ID] {
				p.byID[m.ID] = len(p.slots)
			} else {
				likeness := m.likeness()
				p.byLikeness[likeness] = append(p.byLikeness[likeness], len(p.slots))
			}
			p.slots = append(p.slots, i)
		}
	}
	return p
}

// match returns the slot of the old message that m continues.
func (p *geminiPlaces) match(m *geminiMessage) (slot int, found bool) {
	at, found := p.byID[m.ID]
	if !found {
		candidates := p.byLikeness[m.likeness()]
		first, _ := slices.BinarySearch(candidates, p.next)
		if first == len(candidates) {
			return 0, false
		}
		at = candidates[first]
	}
	if at < p.next {
		return 0, false
	}
	p.next = at + 1
	return p.slots[at], true
}

// likeness is the same for a message and its copy, even if the copy's results were shortened.
func (m *geminiMessage) likeness() string {
	for _, part := range m.Content {
		if part.Call != nil {
			return "call " + part.Call.ID
		}
		if part.Response != nil {
			return "result " + part.Response.ID
		}
	}
	if len(m.Calls) > 0 {
		return "call " + m.Calls[0].ID
	}
	return m.Type + " " + strings.TrimSpace(m.lastText())
}
