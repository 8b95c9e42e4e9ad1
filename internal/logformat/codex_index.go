package logformat

import (
	"bufio"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"

	"github.com/jevbench/jevbench/internal/textfile"
)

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
