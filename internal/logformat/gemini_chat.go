package logformat

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/transcript"
)

// A geminiChat follows Gemini CLI's list of messages through one session. A later record may
// take back earlier ones, so the changes of a stretch wait in steps until the stretch ends.
type geminiChat struct {
	*session
	// slots is the list as it stands, and byID finds the slot of each message in it.
	slots []*geminiSlot
	byID  map[string]*geminiSlot
	steps []geminiStep
	// kept is how many of the first steps are the result of a compaction, or 0.
	kept int
	// failed has the ids of the calls that are known to have failed. A copy of a call does not say so again.
	failed map[string]bool
}

// A geminiSlot is the place at which one message joined the list.
type geminiSlot struct {
	original *geminiMessage
	// current is what stands there now: the original, an edited copy, nothing, or also messages that were inserted beside it.
	current []*geminiMessage
	state   slotState
	// answered has the ids of the calls whose results have a message of their own.
	answered map[string]bool
	section  *section
}

type slotState uint8

const (
	slotAdded slotState = iota
	// slotKept is for what a compaction left.
	slotKept
	slotRewound
	// slotWithdrawn is for a message that was only written in preparation for a new list.
	slotWithdrawn
)

// A geminiStep adds a slot or, if it is an edit, gives it new messages.
type geminiStep struct {
	slot     *geminiSlot
	isEdit   bool
	messages []*geminiMessage
}

func newGeminiChat(s *session) *geminiChat {
	return &geminiChat{session: s, byID: map[string]*geminiSlot{}, failed: map[string]bool{}}
}

func (c *geminiChat) list() (list []*geminiMessage) {
	for _, slot := range c.slots {
		list = append(list, slot.current...)
	}
	return list
}

// find returns the message of the list that has this id, or nil.
func (c *geminiChat) find(id string) *geminiMessage {
	slot := c.byID[id]
	if slot == nil {
		return nil
	}
	c.file.countKept(c.line, len(slot.current)-1, nil)
	at := slices.IndexFunc(slot.current, func(m *geminiMessage) bool { return m.ID == id })
	if at < 0 || c.file.refusal != nil {
		return nil
	}
	return slot.current[at]
}

// setCurrent changes what stands in a slot, and keeps byID true.
func (c *geminiChat) setCurrent(slot *geminiSlot, messages []*geminiMessage) {
	for _, m := range slot.current {
		if c.byID[m.ID] == slot {
			delete(c.byID, m.ID)
		}
	}
	slot.current = messages
	for _, m := range messages {
		if m.ID != "" {
			c.byID[m.ID] = slot
		}
	}
}

func (c *geminiChat) push(m *geminiMessage, state slotState) {
	slot := &geminiSlot{original: m, state: state}
	c.setCurrent(slot, []*geminiMessage{m})
	c.slots = append(c.slots, slot)
	c.steps = append(c.steps, geminiStep{slot: slot})
}

func (c *geminiChat) edit(slot *geminiSlot, messages []*geminiMessage) {
	if !slices.Equal(slot.current, messages) {
		c.setCurrent(slot, messages)
		c.steps = append(c.steps, geminiStep{slot: slot, isEdit: true, messages: messages})
	}
}

// swap puts other messages, or none, in the place of one that [geminiChat.find] returned.
func (c *geminiChat) swap(old *geminiMessage, with []*geminiMessage) {
	slot := c.byID[old.ID]
	at := slices.Index(slot.current, old)
	c.edit(slot, slices.Concat(slot.current[:at], with, slot.current[at+1:]))
}

// put adds a message. The host writes a reply again under the same id when it gains its size, its calls or their results.
func (c *geminiChat) put(m *geminiMessage) {
	old := c.find(m.ID)
	if old == nil {
		c.push(m, slotAdded)
		return
	}
	if old != c.byID[m.ID].original {
		c.swap(old, []*geminiMessage{m})
		return
	}
	m.line = old.line
	m.isSnapshot = old.isSnapshot
	*old = *m
}

// rewindTo removes a message and all after it. For the host, an unknown id removes everything.
func (c *geminiChat) rewindTo(id string) {
	first := c.find(id)
	if first == nil {
		c.truncate(0)
		return
	}
	slot := c.byID[id]
	n := lastIndex(c.slots, func(other *geminiSlot) bool { return other == slot })
	if at := slices.Index(slot.current, first); at > 0 {
		c.edit(slot, slot.current[:at])
		n++
	}
	c.truncate(n)
}

// truncate rewinds the list to its first n slots.
func (c *geminiChat) truncate(n int) {
	for _, slot := range c.slots[n:] {
		if slot.state == slotKept && slot.original.isSnapshot {
			c.abandonCompaction(slot)
		}
		if slot.state == slotKept {
			// The compaction did keep it, so it goes only from now on.
			c.edit(slot, nil)
		} else {
			slot.state = slotRewound
			c.setCurrent(slot, nil)
		}
	}
	c.slots = c.slots[:n]
}

// abandonCompaction rewinds a snapshot and the tail that was kept with it.
func (c *geminiChat) abandonCompaction(snapshot *geminiSlot) {
	state := slotAdded
	for _, step := range c.steps[:c.kept] {
		if step.slot == snapshot {
			state = slotRewound
		}
		step.slot.state = state
	}
	c.kept = 0
}

func (c *geminiChat) close() {
	c.flush(nil)
	c.end()
}

// flush adds the steps to the session as one stretch, and empties the list. If the last reply's results
// were not yet in the list, pending has the ids of its calls.
func (c *geminiChat) flush(pending map[string]bool) {
	c.markAnswered(pending)
	if c.kept > 0 {
		c.compact(transcript.Compaction{TokensBefore: c.lastPromptTokens()}, func() { c.play(c.steps[:c.kept]) })
	} else if len(c.Messages) > 0 {
		c.end()
	}
	if c.file.refusal == nil {
		c.play(c.steps[c.kept:])
	}
	c.slots = nil
	c.steps = nil
	c.kept = 0
	c.byID = map[string]*geminiSlot{}
}

// markAnswered fills in each reply's answered from the messages between it and the next reply.
func (c *geminiChat) markAnswered(answered map[string]bool) {
	for _, step := range slices.Backward(c.steps) {
		slot := step.slot
		if step.isEdit || slot.state == slotRewound || slot.state == slotWithdrawn {
			continue
		}
		if slot.original.Type == "gemini" {
			slot.answered = answered
			answered = nil
		}
		answered = withResponseIDs(answered, slot.original)
	}
}

func (c *geminiChat) play(steps []geminiStep) {
	for _, step := range steps {
		slot := step.slot
		switch {
		case slot.state == slotWithdrawn:
		case slot.state == slotRewound:
			if !step.isEdit && !slot.original.isNotice() {
				c.file.LeftOut[Abandoned]++
				c.passRewound(slot.original.Tokens.Input)
			}
		case step.isEdit:
			c.replaceSection(slot.section, func() { c.show(step.messages, slot.answered) })
		default:
			slot.section = c.addSection(func() { c.show([]*geminiMessage{slot.original}, slot.answered) })
		}
	}
}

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
