package logformat

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/sqlite"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// The limits on one line of a log, and on a file that is one JSON document.
const MaxLine, MaxDocument = 256 << 20, 1 << 30

// A logReader reads a log that has a record on each line.
type logReader func(*bufio.Reader, *File) error

// logFormats have a record on each line, and are known by any of their first records.
var logFormats = []struct {
	matches func(fields) bool
	read    logReader
}{
	{isCodexRecord, readCodexLog},
	{isPiHeader, readPiLog},
	{isGeminiHeader, readGeminiLog},
	{isClaudeRecord, readClaudeLog},
	{isCopilotEvent, readCopilotLog},
	{isOpenHandsRecord, readOpenHandsLog},
}

// documentFormats are one JSON value, and are tried in order. After them comes a [chat].
var documentFormats = []struct {
	name    string
	matches func(*document) bool
	read    func(*document, *session)
}{
	{geminiCLI, isGeminiDocument, readGeminiDocument},
	{atif, isATIF, readATIF},
	{openCode, isOpenCode, readOpenCode},
	{"swe-agent", isSWEAgent, readSWEAgent},
	{"mini-swe-agent", isMiniSWEAgent, readMiniSWEAgent},
	{openHands, isOpenHandsDocument, readOpenHandsDocument},
	{cline, isClineSession, readClineSession},
	{cline, isClineCompaction, readClineCompaction},
	{"opencode-hook", isOpenCodeHook, readOpenCodeHook},
}

// headSize is how much of a file is looked at to recognise it.
const headSize = 64 << 10

func (f *File) read(r io.Reader) error {
	r, err := textfile.Unpack(r)
	if err != nil {
		return err
	}
	text := bufio.NewReaderSize(r, headSize)
	head, err := text.Peek(headSize)
	if len(head) == 0 && !errors.Is(err, io.EOF) {
		return err
	}
	if err := refuseArchive(head); err != nil {
		return err
	}
	if bytes.HasPrefix(head, []byte(sqlite.Header)) {
		return databaseError(f.Name)
	}
	if openCodeNoticeFirst.Match(head) {
		return f.readOpenCodeOutput(text)
	}
	return f.readText(text, bytes.TrimSpace(head))
}

// readText reads a file of JSON, whose start is head.
func (f *File) readText(text *bufio.Reader, head []byte) error {
	if bytes.HasPrefix(head, []byte("[")) && opensObject(head[1:]) {
		return f.readDocuments(text)
	}
	read, err := recogniseLog(head)
	switch {
	case err != nil:
		return err
	case read != nil:
		return readLines(text, head, f, read)
	case bytes.HasPrefix(head, []byte("# aider chat started at ")):
		return errNotRead("Aider's chat history")
	case !opensObject(head):
		return ErrNotTranscript
	case startsWithRecord(head):
		return readLateClaudeLog(text, f)
	}
	return f.readDocuments(text)
}

// recogniseLog returns the reader of the log that starts with head, or nil if its first records show none.
// The error is for a log that we know and do not read.
func recogniseLog(head []byte) (logReader, error) {
	hasMessage := false
	for record := range firstRecords(head) {
		if err := refuseUnread(record); err != nil {
			return nil, err
		}
		if read := logReaderFor(record); read != nil {
			return read, nil
		}
		hasMessage = hasMessage || isChatEntry(record)
	}
	// After any other start, a message's line may lie inside a document.
	if hasMessage && (isChatEntry(fieldsOf(head)) || startsWithRecord(head) || !opensObject(head)) {
		return readChatLines, nil
	}
	return nil, nil
}

// firstRecords yields the fields of the first objects that start a line of head.
// A log may open with one damaged line; a text with more merely quotes one.
func firstRecords(head []byte) iter.Seq[fields] {
	return func(yield func(fields) bool) {
		const most = 50
		records, others := 0, 0
		for len(head) > 0 && records < most && (records > 0 || others < 2) {
			line, rest, _ := bytes.Cut(head, []byte("\n"))
			if head[0] == '{' {
				records++
				if !yield(fieldsOf(head)) {
					return
				}
			} else if len(bytes.TrimSpace(line)) > 0 {
				others++
			}
			head = rest
		}
	}
}

// logReaderFor returns the reader of the format that has such a record, or nil.
func logReaderFor(record fields) logReader {
	for _, format := range logFormats {
		if format.matches(record) {
			return format.read
		}
	}
	return nil
}

// startsWithRecord reports whether head has several lines, of which the first is a whole value and no document.
func startsWithRecord(head []byte) bool {
	line, _, more := bytes.Cut(head, []byte("\n"))
	if !more || !jsontext.Value(line).IsValid(jstext.Lenient) {
		return false
	}
	first := fieldsOf(line)
	isMember := func(list string) bool { return first.has(list) }
	return !slices.ContainsFunc(chatLists, isMember) && !first.has("history") && !first.has("steps")
}

// readLateClaudeLog reads lines whose first records show no format, since Claude Code
// may write much bookkeeping before a message. Only a message shows that they are its log.
func readLateClaudeLog(r *bufio.Reader, f *File) error {
	err := readClaudeLog(r, f)
	if err == nil && f.NotSession == "" && f.BadLines == 0 && !slices.ContainsFunc(f.Sessions, (*transcript.Transcript).HasMessages) {
		return ErrNotTranscript
	}
	return err
}

func opensObject(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) }
