package logformat

import (
	"bufio"
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/transcript"
)

func isClaudeRecord(first fields) bool { return first.has("parentUuid", "type") }

// readClaudeLog reads a session or subagent log of Claude Code, giving one
// message for each content block, as the host hands them to plugins.
func readClaudeLog(r *bufio.Reader, f *File) error {
	head, _ := r.Peek(r.Buffered())
	looksLikeOne := bytes.Contains(head, []byte(`"parentUuid"`))
	log := f.readClaudeRecords(r)
	if len(log.records) == 0 && looksLikeOne && f.BadLines > 0 {
		return f.Problems[0]
	}
	if len(log.records) == 0 {
		return ErrNotTranscript
	}
	f.Format = "claude-code"
	if agent := log.records[0].AgentID; strings.HasPrefix(agent, "acompact-") || agent == "model-calls" {
		f.NotSession = "it holds the host's own requests, such as for a summary"
		return nil
	}
	for _, records := range log.bySession(f.dropSidechains(log.records)) {
		f.Sessions = append(f.Sessions, f.claudeSession(log, records))
	}
	return nil
}

// bySession divides the records of logs that were joined into one file. A record belongs with
// its parent, since a resumed session changes its id, and failing that with others of its id.
func (log *claudeLog) bySession(records []*claudeRecord) (sessions [][]*claudeRecord) {
	byID := map[string]int{}
	byRecord := make(map[*claudeRecord]int, len(records))
	for i, r := range records {
		at, found := byRecord[log.byUUID[cmp.Or(r.Parent.uuid, r.LogicalParent)]]
		if !found && r.SessionID != "" {
			at, found = byID[r.SessionID]
		}
		if !found && i > 0 && (r.SessionID == "" || records[i-1].SessionID == "") {
			at, found = byRecord[records[i-1]]
		}
		if !found {
			at = len(sessions)
			sessions = append(sessions, nil)
		}
		sessions[at] = append(sessions[at], r)
		byID[r.SessionID] = at
		byRecord[r] = at
	}
	return sessions
}

// claudeSession converts the records of one session, which are among those of log.
func (f *File) claudeSession(log *claudeLog, records []*claudeRecord) *transcript.Transcript {
	c := &claudeConverter{session: newSession(f, f.Format), log: log, written: map[replyBlock]int{}}
	t := c.transcript
	id := ""
	for _, r := range records {
		t.Project = cmp.Or(t.Project, r.Cwd)
		// A resumed session opens with records that keep the id of the one that it copies.
		id = cmp.Or(r.SessionID, id)
	}
	if records[len(records)-1].IsSidechain {
		t.Parent = id
	} else {
		t.Session = id
	}
	for _, segment := range splitBefore(withBoundaries(records), (*claudeRecord).isBoundary) {
		c.addStretch(f.liveThread(segment))
	}
	return t
}

// dropSidechains removes the records of subagents, which have a context of
// their own, unless the file is a subagent's.
func (f *File) dropSidechains(records []*claudeRecord) []*claudeRecord {
	if !slices.ContainsFunc(records, func(r *claudeRecord) bool { return r.isMessage() && !r.IsSidechain }) {
		return records
	}
	return slices.DeleteFunc(records, func(r *claudeRecord) bool {
		if r.IsSidechain {
			f.countBlocks("subagent calls", r.Message.Content, "tool_use")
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
			link := claudeLink{Type: "system", UUID: "before " + r.UUID}
			complete = append(complete, &claudeRecord{claudeLink: link, Subtype: "compact_boundary"})
		}
		opened = r.isBoundary() || opened && r.Type != "assistant" && !r.IsCompactSummary
		complete = append(complete, r)
	}
	return complete
}
