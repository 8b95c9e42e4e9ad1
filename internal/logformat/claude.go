package logformat

import (
	"bufio"
	"bytes"
	"errors"
	"reflect"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/transcript"
)

// claudeBookkeeping lists the record types that are known to hold nothing the model saw.
var claudeBookkeeping = []string{
	"progress", "summary", "file-history-snapshot", "queue-operation", "last-prompt", "permission-mode", "mode",
	"ai-title", "custom-title", "pr-link", "bridge-session", "worktree-state",
}

var claudeShape = shapeOf(reflect.TypeFor[claudeRecord]())

func isClaudeRecord(first fields) bool { return first.has("parentUuid") }

// readClaudeLog reads a session or subagent log of Claude Code, giving one
// message for each content block, as the host hands them to plugins.
func readClaudeLog(r *bufio.Reader, f *File) error {
	head, _ := r.Peek(r.Buffered())
	looksLikeOne := bytes.Contains(head, []byte(`"parentUuid"`))
	records := f.readClaudeRecords(r)
	if len(records) == 0 && looksLikeOne && f.BadLines > 0 {
		return f.Problems[0]
	}
	if len(records) == 0 {
		return ErrNotTranscript
	}
	f.Format = "claude-code"
	if strings.HasPrefix(records[0].AgentID, "acompact-") {
		f.NotSession = "it is the host's request for a summary"
		return nil
	}
	records = withBoundaries(f.dropSidechains(records))
	for len(records) > 0 {
		end := 1
		for end < len(records) && !records[end].startsSessionAfter(records[end-1]) {
			end++
		}
		f.Sessions = append(f.Sessions, f.claudeSession(records[:end]))
		records = records[end:]
	}
	return nil
}

func (f *File) claudeSession(records []*claudeRecord) *transcript.Transcript {
	t := &transcript.Transcript{}
	if i := slices.IndexFunc(records, func(r *claudeRecord) bool { return r.Cwd != "" }); i >= 0 {
		t.Project = records[i].Cwd
	}
	converter := newClaudeConverter(f, t)
	var previous []*claudeRecord
	for len(records) > 0 {
		end := 1
		for end < len(records) && !records[end].isBoundary() {
			end++
		}
		thread := f.liveThread(records[:end])
		t.Stretches = append(t.Stretches, converter.stretch(thread, previous))
		previous, records = thread, records[end:]
	}
	return t
}

// readClaudeRecords returns the records of the conversation's tree in file
// order. One that is written again keeps its first place and its last parent.
func (f *File) readClaudeRecords(r *bufio.Reader) []*claudeRecord {
	var records []*claudeRecord
	byUUID := make(map[string]*claudeRecord, 256)
	eachDecoded(f, r, claudeShape, decodeClaudeRecord, func(record *claudeRecord) {
		if !record.isRead() && !slices.Contains(claudeBookkeeping, record.Type) {
			f.unknown(record.line, record.Type)
		}
		if !record.isLinked() {
			return
		}
		if first := byUUID[record.UUID]; first != nil {
			first.Parent = record.Parent
			f.LeftOut["repeated records"]++
			return
		}
		byUUID[record.UUID] = record
		records = append(records, record)
	})
	return records
}

// isRead reports whether records of this type can hold something that we use.
func (r *claudeLink) isRead() bool {
	return r.isMessage() || r.Type == "system" || r.Type == "attachment"
}

func (r *claudeLink) isLinked() bool { return r.UUID != "" && r.Parent.present }

func decodeClaudeRecord(in *recordReader) (*claudeRecord, error) {
	record := &claudeRecord{line: in.line}
	other, err := decodeIf(in, record, (*claudeLink).isRead)
	if other != nil {
		return &claudeRecord{claudeLink: *other, line: in.line}, nil
	}
	switch {
	case err != nil || !record.isMessage():
	case record.Message.Content == nil:
		err = errors.New(`the record has no "message" with "content"`)
	case !record.isLinked():
		err = errors.New(`a message needs "uuid" and "parentUuid"`)
	}
	return record, err
}

// dropSidechains removes the records of subagents, which have a context of
// their own, unless the file is a subagent's.
func (f *File) dropSidechains(records []*claudeRecord) []*claudeRecord {
	if !slices.ContainsFunc(records, func(r *claudeRecord) bool { return r.isMessage() && !r.IsSidechain }) {
		return records
	}
	return slices.DeleteFunc(records, func(r *claudeRecord) bool {
		if r.IsSidechain {
			for _, b := range r.Message.Content {
				if b.Type == "tool_use" {
					f.LeftOut["subagent calls"]++
				}
			}
		}
		return r.IsSidechain
	})
}

// withBoundaries puts a boundary before each summary that has none, as in an
// old log or one whose boundary line is damaged.
func withBoundaries(records []*claudeRecord) []*claudeRecord {
	complete := make([]*claudeRecord, 0, len(records))
	opened := false
	for _, r := range records {
		if r.IsCompactSummary && !opened {
			complete = append(complete, &claudeRecord{claudeLink: claudeLink{Type: "system", UUID: "before " + r.UUID}, Subtype: "compact_boundary"})
		}
		opened = r.isBoundary() || opened && r.Type != "assistant" && !r.IsCompactSummary
		complete = append(complete, r)
	}
	return complete
}
