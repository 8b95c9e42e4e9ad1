package logformat

import (
	"bufio"
	"cmp"
	"slices"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// A piLink places an entry in the tree, which a session has from version 2.
type piLink struct {
	Type     string `json:"type"`
	ID       string `json:"id"`
	ParentID string `json:"parentId"`
}

// A piEntry is one line of a Pi session.
type piEntry struct {
	piLink
	Cwd     string    `json:"cwd"`
	Message piMessage `json:"message"`
	Content content   `json:"content"`

	Summary        jstext.String `json:"summary"`
	TokensBefore   int           `json:"tokensBefore"`
	FirstKeptID    string        `json:"firstKeptEntryId"`
	FirstKeptIndex *int          `json:"firstKeptEntryIndex"`

	line int
}

type piMessage struct {
	Role       string  `json:"role"`
	Content    content `json:"content"`
	Model      string  `json:"model"`
	StopReason string  `json:"stopReason"`
	Usage      struct {
		Input      int `json:"input"`
		CacheRead  int `json:"cacheRead"`
		CacheWrite int `json:"cacheWrite"`
	} `json:"usage"`
	CallID  string `json:"toolCallId"`
	IsError *bool  `json:"isError"`

	Command  jstext.String `json:"command"`
	Output   jstext.String `json:"output"`
	Excluded bool          `json:"excludeFromContext"`
}

var piBookkeeping = []string{"session", "model_change", "thinking_level_change", "custom", "label", "session_info"}

// UnsentCalls is the key of [File.LeftOut] for the calls of replies that failed, which the model is not sent again.
const UnsentCalls = "calls of aborted replies"

func isPiHeader(r fields) bool { return r["type"] == "session" && r.has("id", "cwd") }

func readPiLog(r *bufio.Reader, f *File) error {
	var sessions [][]*piEntry
	// Most of an entry is read, so skimming would not pay, and all of its syntax is checked.
	f.eachRecord(r, nil, func(in *recordReader) error {
		entry := &piEntry{line: in.line}
		other, err := decodeIf(in, entry, func(link *piLink) bool { return link.Type == "message" || link.Type == "compaction" })
		// A malformed entry keeps its place, in the tree and for a compaction that counts entries.
		if other != nil || err != nil {
			entry = &piEntry{}
			if _ = decode(in, &entry.piLink); err != nil {
				entry.Type = "custom"
			}
		}
		if entry.Type == "session" || sessions == nil {
			sessions = append(sessions, nil)
		}
		sessions[len(sessions)-1] = append(sessions[len(sessions)-1], entry)
		return err
	})
	for _, entries := range sessions {
		s, positions := newSession(f, "pi"), map[string]int{}
		s.transcript.Project = entries[0].Cwd
		entries = f.piPath(entries)
		s.reserve(len(entries) * 5 / 4)
		for i, entry := range entries {
			if positions[entry.ID] = i; entry.Type != "compaction" {
				s.piEntry(entry)
				continue
			}
			first, found := positions[entry.FirstKeptID]
			if entry.FirstKeptID == "" || !found {
				first = min(max(*cmp.Or(entry.FirstKeptIndex, &i), 0), i)
			}
			s.line = entry.line
			s.compact(transcript.Compaction{TokensBefore: entry.TokensBefore}, func() {
				s.tell(string(entry.Summary), transcript.Summary)
				f.kept.records += i - first
				for _, kept := range entries[first:i] {
					s.piEntry(kept)
				}
			})
		}
		s.end()
	}
	return nil
}

// piPath returns the entries from the root to the last. One whose parent is not before it follows the previous one.
func (f *File) piPath(entries []*piEntry) (path []*piEntry) {
	parents, positions := make([]int, len(entries)), map[string]int{}
	for i, entry := range entries {
		parent, found := positions[entry.ParentID]
		switch {
		case entry.ID != "" && entry.ParentID == "":
			parents[i] = -1
		case entry.ID == "" || !found:
			parents[i] = i - 1
		default:
			parents[i] = parent
		}
		positions[entry.ID] = i
	}
	next := len(entries) - 1
	for i, entry := range slices.Backward(entries) {
		if i == next {
			path, next = append(path, entry), parents[i]
		} else if entry.Type == "message" {
			f.LeftOut[Abandoned]++
		}
	}
	slices.Reverse(path)
	return path
}

func (s *session) piEntry(entry *piEntry) {
	s.line = entry.line
	switch entry.Type {
	case "message":
		s.piMessage(&entry.Message)
	case "branch_summary":
		s.tell(string(entry.Summary), transcript.Host)
	case "custom_message":
		s.tell(s.textOf(entry.Content), transcript.Host)
	default:
		if !slices.Contains(piBookkeeping, entry.Type) {
			s.unknown(entry.Type)
		}
	}
}

func (s *session) piMessage(m *piMessage) {
	switch m.Role {
	case "user":
		s.tell(s.textOf(m.Content), transcript.Author)
	case "assistant":
		s.piReply(m)
	case "toolResult":
		s.result(m.CallID, s.textOf(m.Content), transcript.StatusOf(m.IsError))
	case "bashExecution":
		if !m.Excluded {
			s.tell(string(m.Command+"\n"+m.Output), transcript.Host)
		}
	case "custom", "hookMessage":
		s.tell(s.textOf(m.Content), transcript.Host)
	default:
		s.unknown("role " + m.Role)
	}
}

func (s *session) piReply(m *piMessage) {
	if m.StopReason == "aborted" || m.StopReason == "error" {
		for _, b := range m.Content {
			if b.Type == "toolCall" {
				s.leaveOut(UnsentCalls)
			}
		}
		return
	}
	s.reply()
	s.used(m.Model, m.Usage.Input+m.Usage.CacheRead+m.Usage.CacheWrite)
	for _, b := range m.Content {
		if b.Type == "toolCall" {
			s.call(b.ID, b.Name, b.Arguments)
		} else {
			s.say(s.textOf(content{b}))
		}
	}
}
