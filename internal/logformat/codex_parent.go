package logformat

import (
	"bufio"
	"cmp"
	"fmt"

	"github.com/jevbench/jevbench/internal/textfile"
)

// maxAncestors bounds a chain of rollouts that each continue another, and so ends a cycle.
const maxAncestors = 200

// inherit starts the history with what a header's history_base points to. If that cannot be had, the history is doubted.
func (c *codexReader) inherit(header *codexRecord) {
	records, err := c.file.baseRecords(c.file.Name, header.Payload.Base, 0)
	if err != nil {
		header.doubt = err.Error()
		c.history = append(c.history, header)
		return
	}
	for _, r := range records {
		r.line = header.line
		c.note(r)
	}
}

// baseRecords returns the records that the rollout at path inherits, from their last compaction on.
func (f *File) baseRecords(path string, base *codexBase, depth int) ([]*codexRecord, error) {
	parentPath := f.opener.findRollout(path, base)
	if parentPath == "" {
		return nil, errParentAbsent(fmt.Sprintf("rollout %.80q", base.Rollout))
	}
	if depth == maxAncestors {
		return nil, fmt.Errorf("its earlier history is spread over more than %d logs", maxAncestors)
	}
	records, earlierBase, err := readRolloutPart(parentPath, base.End)
	if err != nil {
		return nil, fmt.Errorf("its earlier history cannot be read: %w", err)
	}
	// A compaction that holds a whole context needs nothing before it, unless a rollback may have undone it.
	last := lastIndex(records, func(r *codexRecord) bool {
		return r.isEvent("thread_rolled_back") || r.isCompaction() && r.Payload.Replacement != nil
	})
	if last >= 0 && records[last].isCompaction() {
		return records[last:], nil
	}
	if earlierBase == nil {
		return records, nil
	}
	earlier, err := f.baseRecords(parentPath, earlierBase, depth+1)
	return append(earlier, records...), err
}

// readRolloutPart reads the records whose ordinals are below end, and the base that those continue, if any.
// Where the log gives no ordinals, they are counted.
func readRolloutPart(path string, end int) (records []*codexRecord, base *codexBase, err error) {
	parent := newFile(path)
	next := 0
	var damage error
	err = textfile.WithText(path, func(r *bufio.Reader) error {
		parent.eachCodexRecord(r, func(record *codexRecord) {
			if record.Type == "session_meta" && next == 0 && record.Payload.Base != nil {
				base = record.Payload.Base
				next = base.End
			}
			if next < end && parent.BadLines > 0 {
				damage = parent.Problems[0]
			}
			if record.Ordinal != nil {
				next = *record.Ordinal
			}
			if next < end && record.Type != "session_meta" && record.isUsed() {
				records = append(records, record)
			}
			next++
		})
		return nil
	})
	err = cmp.Or(err, damage)
	if err == nil && next < end {
		err = fmt.Errorf("%s ends before the point at which this log continues it", path)
	}
	return records, base, err
}
