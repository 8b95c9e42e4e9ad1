package logformat

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/sqlite"
	"github.com/jevbench/jevbench/internal/textfile"
)

// The limits on one line of a log, and on a file that is one JSON document.
const MaxLine, MaxDocument = 256 << 20, 1 << 30

// logFormats have a record on each line, and are known by any of their first records.
var logFormats = []struct {
	matches func(fields) bool
	read    func(*bufio.Reader, *File) error
}{
	{isCodexRecord, readCodexLog},
	{isPiHeader, readPiLog},
	{isGeminiHeader, readGeminiLog},
	{isClaudeRecord, readClaudeLog},
	{isOpenHandsRecord, readOpenHandsLog},
}

// documentFormats are one JSON value, and are tried in order.
var documentFormats = []struct {
	name    string
	matches func(*document) bool
	read    func(*document, *session)
}{
	{"gemini-cli", isGeminiDocument, readGeminiDocument},
	{"atif", isATIF, readATIF},
	{openCode, isOpenCode, readOpenCode},
	{"swe-agent", isSWEAgent, readSWEAgent},
	{"mini-swe-agent", isMiniSWEAgent, readMiniSWEAgent},
	{openHands, isOpenHandsDocument, readOpenHandsDocument},
	{"opencode-hook", isOpenCodeHook, readOpenCodeHook},
	{"anthropic-messages", isAnthropic, readAnthropic},
	{"openai-chat", isOpenAI, readOpenAI},
}

const headSize = 64 << 10

// buffers are reused, since each is larger than many a file.
var buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, headSize) }}

func (f *File) read(r io.Reader) error {
	r, err := textfile.Unpack(r)
	if err != nil {
		return err
	}
	text := buffers.Get().(*bufio.Reader)
	text.Reset(r)
	defer func(buffer *bufio.Reader) {
		buffer.Reset(nil)
		buffers.Put(buffer)
	}(text)
	head, err := text.Peek(headSize)
	if len(head) == 0 && !errors.Is(err, io.EOF) {
		return err
	}
	if bytes.HasPrefix(head, []byte(sqlite.Header)) {
		return databaseError(f.Name)
	}
	if startsWithOpenCodeNotice(head) {
		return f.readOpenCodeOutput(text)
	}
	head = bytes.TrimSpace(head)
	if bytes.HasPrefix(head, []byte("[")) && opensObject(head[1:]) {
		return f.readDocuments(text)
	}
	for record := range firstRecords(head) {
		for _, format := range logFormats {
			if !format.matches(record) {
				continue
			}
			if text, err = onePerLine(text, head); err != nil {
				return err
			}
			return format.read(text, f)
		}
	}
	if !opensObject(head) {
		return ErrNotTranscript
	}
	line, _, more := bytes.Cut(head, []byte("\n"))
	if first := fieldsOf(line); !more || !jsontext.Value(line).IsValid(jstext.Lenient) || first.has("messages") || first.has("history") || first.has("steps") {
		return f.readDocuments(text)
	}
	// Claude Code may write much bookkeeping before a message.
	return readClaudeLog(text, f)
}

func opensObject(text []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) }
