package logformat

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/jevbench/jevbench/internal/parallel"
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

// claudeBookkeeping lists the record types that are known to change nothing that the model saw.
var claudeBookkeeping = strings.Fields(`
	agent-color agent-name agent-setting ai-title api-request api-request-blob api-request-resumed api-request-route
	api-request-shape artifact-autoreact-ledger artifact-comment-monitor atis-latch attribution-snapshot bridge-session
	call-started continued-in cost-state curious-sprout custom-title data-flow-incomplete data-flow-records derived-from
	ended-by-model file-history-delta file-history-snapshot frame-link history-suppression hybrid-organization
	isolation-latch last-prompt memory-mode mode observer-ref permission-mode pr-link progress queue-operation relocated
	repl-mode session-owner speculation-accept summary tag task-summary tools-used worktree-state`)

// A claudeLog is the records of one file.
type claudeLog struct {
	// records are those of the conversation's tree, in file order. One that is written again keeps its first place and its last parent.
	records []*claudeRecord
	byUUID  map[string]*claudeRecord
	// replacements has, by call, the text that the model was sent in place of a result that was too large.
	replacements map[string]string
	// fork is set if the log is a subagent's that starts from its parent's context.
	fork *claudeRecord
}

func (f *File) readClaudeRecords(r *bufio.Reader) *claudeLog {
	log := &claudeLog{byUUID: make(map[string]*claudeRecord, 256), replacements: map[string]string{}}
	f.eachClaudeRecord(r, func(record *claudeRecord) {
		if recordType, isUnknown := record.unknownType(); isUnknown {
			f.unknown(record.line, recordType)
		}
		first := log.byUUID[record.UUID]
		switch {
		case !record.isLinked():
			log.addUnlinked(record)
		case first != nil:
			first.Parent = record.Parent
			f.LeftOut[repeatedRecords]++
		default:
			log.byUUID[record.UUID] = record
			log.records = append(log.records, record)
		}
	})
	for _, record := range log.records {
		for _, uuid := range record.Retracted {
			if retracted := log.byUUID[uuid]; retracted != nil {
				retracted.unsent = true
			}
		}
	}
	return log
}

func (log *claudeLog) lacksParent(r *claudeRecord) bool {
	return r.Parent.uuid != "" && log.byUUID[r.Parent.uuid] == nil
}

// addUnlinked takes in a record that lies outside the tree.
func (log *claudeLog) addUnlinked(record *claudeRecord) {
	if record.Type == claudeForkType {
		log.fork = record
	}
	for _, replacement := range record.Replacements {
		if replacement.Kind == "tool-result" {
			log.replacements[replacement.CallID] = string(replacement.Text)
		}
	}
}

// isRead reports whether records of this type can hold something that we use.
func (r *claudeLink) isRead() bool {
	return r.isMessage() || r.Type == "system" || r.Type == "attachment" || r.Type == "content-replacement" || r.Type == claudeForkType
}

func (r *claudeLink) isLinked() bool { return r.UUID != "" && r.Parent.present }

// unknownType names a record that we cannot read and that may have changed history.
func (r *claudeRecord) unknownType() (name string, isUnknown bool) {
	if r.Type == "system" {
		isKnown := r.isBoundary() || r.Microcompact != nil
		return "system/" + r.Subtype, !isKnown && rewriting.MatchString(r.Subtype)
	}
	for _, replacement := range r.Replacements {
		if replacement.Kind != "tool-result" {
			return r.Type + "/" + replacement.Kind, true
		}
	}
	return r.Type, !r.isRead() && !slices.Contains(claudeBookkeeping, r.Type)
}

func decodeClaudeRecord(in *recordReader) (*claudeRecord, error) {
	record := &claudeRecord{}
	err := decodeIf(in, record, &record.claudeLink, record.isRead)
	record.line = in.line
	switch {
	case err != nil || !record.isMessage():
	case record.Message.Content == nil:
		err = errors.New(`the record has no "message" with "content"`)
	case !record.isLinked():
		err = errors.New(`a message needs "uuid" and "parentUuid"`)
	}
	record.unsent = record.IsAPIError
	return record, err
}

// A claudeLine is one line of a log, before or after it is decoded.
type claudeLine struct {
	number  int
	text    []byte
	records []*claudeRecord
	fault   error
}

// Most logs are small, and are read side by side. Only past its first soloBytes is one spread over the processors, in batches.
const soloBytes, batchBytes, batchLines = 16 << 20, 2 << 20, 4096

// eachClaudeRecord visits the records of r in order, and counts its malformed lines.
func (f *File) eachClaudeRecord(r *bufio.Reader, visit func(*claudeRecord)) {
	deliver := func(line *claudeLine) {
		for _, record := range line.records {
			visit(record)
		}
		if line.fault != nil {
			f.badLine(line.number, line.fault)
		}
	}
	lines := &lineScanner{from: r}
	for read := 0; read <= soloBytes && lines.scan(); read += len(lines.text) {
		line := &claudeLine{number: lines.number, text: lines.text}
		line.decode()
		deliver(line)
	}
	for batch := nextBatch(lines); len(batch) > 0; batch = nextBatch(lines) {
		parallel.Each(len(batch), func(i int) { batch[i].decode() })
		for _, line := range batch {
			deliver(line)
		}
	}
	f.endOfLines(lines)
}

func nextBatch(lines *lineScanner) (batch []*claudeLine) {
	for size := 0; size < batchBytes && len(batch) < batchLines && lines.scan(); size += len(lines.text) {
		batch = append(batch, &claudeLine{number: lines.number, text: bytes.Clone(lines.text)})
	}
	return batch
}

// A claudeDecoder has the buffers that one line leaves for the next.
type claudeDecoder struct {
	recordReader
	skimmed bytes.Buffer
}

var claudeDecoders = sync.Pool{New: func() any { return new(claudeDecoder) }}

func (l *claudeLine) decode() {
	d := claudeDecoders.Get().(*claudeDecoder)
	defer claudeDecoders.Put(d)
	l.fault = d.eachOnLine(l.number, skim(&d.skimmed, l.text, claudeMembers), func(in *recordReader) error {
		record, err := decodeClaudeRecord(in)
		if err == nil {
			l.records = append(l.records, record)
		}
		return err
	})
}

// claudeMembers are the names of the members that a [claudeRecord] has.
var claudeMembers = func() map[string]bool {
	names := map[string]bool{}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[claudeRecord]()) {
		names[field.Tag.Get("json")] = true
	}
	return names
}()

// skim returns a line without the strings, objects and lists of the members that are not wanted. It uses buffer.
// Most of a log is such display copies, and finding where one ends is far quicker than decoding it.
// A line that is not one whole object is returned as it is.
func skim(buffer *bytes.Buffer, line []byte, wanted map[string]bool) []byte {
	line = bytes.TrimSpace(line)
	if !bytes.HasPrefix(line, []byte("{")) || !bytes.HasSuffix(line, []byte("}")) {
		return line
	}
	buffer.Reset()
	buffer.WriteByte('{')
	for at := skipBlank(line, 1); line[at] == '"'; {
		colon := stringEnd(line, at)
		if colon == len(line) || line[colon] != ':' {
			break
		}
		value := skipBlank(line, colon+1)
		end := valueEnd(line, value)
		// An escaped name is for the decoder to judge.
		name := line[at+1 : colon-1]
		if wanted[string(name)] || bytes.IndexByte(name, '\\') >= 0 || strings.IndexByte(`"{[`, line[value]) < 0 {
			buffer.Write(line[at:end])
			buffer.WriteByte(',')
		}
		if end == len(line)-1 {
			return append(bytes.TrimSuffix(buffer.Bytes(), []byte(",")), '}')
		}
		if end == len(line) || line[end] != ',' {
			break
		}
		at = skipBlank(line, end+1)
	}
	return line
}
