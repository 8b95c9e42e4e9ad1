package logformat

import (
	"bufio"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/textfile"
)

// maxAncestors bounds a chain of rollouts that each continue another, and so ends a cycle.
const maxAncestors = 200

// inherit starts the history with what a header's history_base points to. If that cannot be had, the history is doubted.
func (h *codexHistory) inherit(header *codexRecord) {
	records, err := h.file.baseRecords(h.file.Name, header.Payload.Base, 0)
	if err != nil {
		h.records = append(h.records, codexEntry{codexRecord: header, doubt: err.Error()})
		return
	}
	for _, r := range records {
		r.line = header.line
		h.add(r)
	}
}

// baseRecords returns the records that the rollout at path inherits, from their last compaction on.
func (f *File) baseRecords(path string, base *codexBase, depth int) ([]*codexRecord, error) {
	name := fmt.Sprintf("rollout %.80q", base.Rollout)
	if f.opener == nil {
		return nil, errParentAbsent(name)
	}
	parentPath := f.opener.rollouts.find(path, base)
	if parentPath == "" {
		return nil, errParentAbsent(name)
	}
	if depth == maxAncestors {
		return nil, fmt.Errorf("its earlier history is spread over more than %d logs", maxAncestors)
	}
	part, err := readRolloutPart(parentPath, base.End)
	if err != nil {
		return nil, fmt.Errorf("its earlier history cannot be read: %w", err)
	}
	if from := part.lastCheckpoint(); from >= 0 {
		return part.records[from:], nil
	}
	if part.base == nil {
		return part.records, nil
	}
	earlier, err := f.baseRecords(parentPath, part.base, depth+1)
	return append(earlier, part.records...), err
}

// A rolloutPart is the start of a rollout, as another one inherits it.
type rolloutPart struct {
	base    *codexBase
	records []*codexRecord
}

// readRolloutPart reads the records whose ordinals are below end. Where the log gives none, they are counted.
func readRolloutPart(path string, end int) (*rolloutPart, error) {
	part := &rolloutPart{}
	parent := newFile(path)
	next := 0
	var damage error
	err := textfile.WithText(path, func(r *bufio.Reader) error {
		parent.eachCodexRecord(r, func(record *codexRecord) {
			if record.Type == "session_meta" && next == 0 && record.Payload.Base != nil {
				part.base = record.Payload.Base
				next = part.base.End
			}
			if next < end && parent.BadLines > 0 {
				damage = parent.Problems[0]
			}
			if record.Ordinal != nil {
				next = *record.Ordinal
			}
			if next < end && record.Type != "session_meta" && record.isUsed() {
				part.records = append(part.records, record)
			}
			next++
		})
		return nil
	})
	switch {
	case err != nil:
		return nil, err
	case damage != nil:
		return nil, damage
	case next < end:
		return nil, fmt.Errorf("%s ends before the point at which this log continues it", path)
	}
	return part, nil
}

// lastCheckpoint returns the position of the newest compaction that holds a whole context.
// It returns -1 if there is none, or a rollback may have undone it.
func (p *rolloutPart) lastCheckpoint() int {
	for i, r := range slices.Backward(p.records) {
		if r.isEvent("thread_rolled_back") {
			break
		}
		if r.Type == "compacted" && r.Payload.Replacement != nil {
			return i
		}
	}
	return -1
}
