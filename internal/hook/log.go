package hook

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/jevbench/jevbench/internal/logformat"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// maxLogBytes is how much of a log is read, from its end. A log grows without limit, and only its last context is quoted.
const maxLogBytes = 32 << 20

// readSession reads the session that was compacted.
func (h *Host) readSession(in input) (*transcript.Transcript, error) {
	path := in.Log
	if in.Subagent != "" {
		path = findSubagentLog(in.Log, in.Subagent)
		if path == "" {
			return nil, fmt.Errorf("%s: its subagent %.40q has no log", in.Log, in.Subagent)
		}
	}
	file, err := readLog(path)
	if err != nil {
		return nil, err
	}
	if file.Format != h.Name || len(file.Sessions) == 0 {
		return nil, fmt.Errorf("%s: not a session of %s", path, h.Name)
	}
	return file.Sessions[len(file.Sessions)-1], nil
}

// findSubagentLog returns the path of a subagent's log, or "". Claude Code keeps those of SESSION.jsonl at any depth below SESSION/subagents.
func findSubagentLog(parentLog, id string) (found string) {
	folder := filepath.Join(strings.TrimSuffix(parentLog, ".jsonl"), "subagents")
	// The function passes over every error.
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, _ error) error {
		if filepath.Base(path) != "agent-"+id+".jsonl" {
			return nil
		}
		found = path
		return fs.SkipAll
	})
	return found
}

// readLog reads a log. Of a long one it reads the first line, which may be a header, and the whole lines among the last maxLogBytes.
func readLog(path string) (*logformat.File, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, textfile.PathError(path, err)
	}
	skipped := info.Size() - maxLogBytes
	if skipped <= 0 {
		return new(logformat.Opener).Open(path)
	}
	log, err := os.Open(path)
	if err != nil {
		return nil, textfile.PathError(path, err)
	}
	defer log.Close()
	header, err := bufio.NewReader(io.NewSectionReader(log, 0, maxLogBytes)).ReadBytes('\n')
	if err != nil {
		return nil, fmt.Errorf("%s: its first line cannot be read: %w", path, err)
	}
	tail := bufio.NewReader(io.NewSectionReader(log, skipped, maxLogBytes))
	if _, err := tail.ReadBytes('\n'); err != nil {
		return nil, fmt.Errorf("%s: its last line cannot be read: %w", path, err)
	}
	return logformat.Read(io.MultiReader(bytes.NewReader(header), tail), path)
}
