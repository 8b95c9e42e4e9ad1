package logformat

import (
	"bufio"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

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

type indexedRollout struct {
	path string
	// start is the ordinal of its first record. It is 0 for one that is known by its file's name.
	start int
}

var (
	// rolloutName ends in the rollout's own id. After a rewind that is not its session's, which comes before it.
	rolloutName = regexp.MustCompile(`^rollout-.*([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl`)
	dayFolder   = regexp.MustCompile(`/\d{4}/\d\d/\d\d$`)
)

// findRollout returns the path of the rollout that the one at child continues, or "". A nil Opener finds none.
func (o *Opener) findRollout(child string, base *codexBase) string {
	child, err := filepath.Abs(child)
	if o == nil || err != nil {
		return ""
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	best := indexedRollout{start: -1}
	for _, folder := range rolloutFolders(filepath.Dir(child)) {
		for _, candidate := range o.rolloutsIn(folder)[base.Rollout] {
			if candidate.path != child && candidate.start <= base.End && candidate.start > best.start {
				best = candidate
			}
		}
	}
	return best.path
}

// rolloutFolders returns where the relatives of a rollout in folder may lie.
// Codex files rollouts by day under "sessions", and moves some to "archived_sessions".
func rolloutFolders(folder string) []string {
	if dayFolder.MatchString(filepath.ToSlash(folder)) {
		folder = filepath.Join(folder, "..", "..", "..")
	}
	if name := filepath.Base(folder); name != "sessions" && name != "archived_sessions" {
		return []string{folder}
	}
	return []string{filepath.Join(folder, "..", "sessions"), filepath.Join(folder, "..", "archived_sessions")}
}

// rolloutsIn returns, by id, the rollouts in a folder and in the numbered folders below it.
func (o *Opener) rolloutsIn(folder string) map[string][]indexedRollout {
	if known := o.rollouts[folder]; known != nil {
		return known
	}
	rollouts := map[string][]indexedRollout{}
	for _, pattern := range []string{"*.json*", "[0-9]*/[0-9]*/[0-9]*/*.json*"} {
		names, _ := fs.Glob(os.DirFS(folder), pattern) // The patterns are valid.
		for _, name := range names {
			id, rollout := identifyRollout(filepath.Join(folder, name))
			rollouts[id] = append(rollouts[id], rollout)
		}
	}
	delete(rollouts, "")
	if o.rollouts == nil {
		o.rollouts = map[string]map[string][]indexedRollout{}
	}
	o.rollouts[folder] = rollouts
	return rollouts
}

// identifyRollout goes by a file's name or, if it was renamed, by its header. The id is empty for any other file.
func identifyRollout(path string) (id string, rollout indexedRollout) {
	rollout.path = path
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", rollout
	}
	if match := rolloutName.FindStringSubmatch(filepath.Base(path)); match != nil {
		return match[1], rollout
	}
	// A file that cannot be read is no one's parent.
	_ = textfile.WithText(path, func(r *bufio.Reader) error {
		lines := &lineScanner{from: r}
		if !lines.scan() {
			return lines.err
		}
		var header codexRecord
		if err := (&recordReader{text: lines.text}).decode(&header); err != nil || header.Type != "session_meta" {
			return err
		}
		id = header.Payload.ID
		if base := header.Payload.Base; base != nil {
			rollout.start = base.End + 1
		}
		return nil
	})
	return id, rollout
}
