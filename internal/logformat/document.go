package logformat

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/textfile"
)

// A document is one JSON value of a file.
type document struct {
	file  *File
	lines *lineCounter
	start int
	// starts has where each member's value starts in the file or, under "", where an array does.
	starts map[string]int
}

// readWhole returns the rest of r, which is good until r is next used.
func readWhole(r *bufio.Reader) ([]byte, error) {
	if data, err := r.Peek(r.Size()); errors.Is(err, io.EOF) {
		return data, nil
	}
	data, err := io.ReadAll(io.LimitReader(r, MaxDocument+1))
	if len(data) > MaxDocument {
		return nil, textfile.OverLimit("a JSON document", MaxDocument)
	}
	return data, err
}

// readDocuments reads a file that is one document, or several of one format, each a session of its own.
func (f *File) readDocuments(r *bufio.Reader) error {
	data, err := readWhole(r)
	if err != nil {
		return err
	}
	if head := data[:min(len(data), headSize)]; bytes.Contains(head, []byte(`"toolUses"`)) && isMessageArray(head) {
		return readMessageArray(data, f)
	}
	lines := &lineCounter{data: data}
	for at := skipBlank(data, 0); at < len(data); at = skipBlank(data, at) {
		d := &document{file: f, lines: lines, start: at, starts: map[string]int{}}
		dec := jsontext.NewDecoder(bytes.NewBuffer(data[at:]), jstext.Lenient)
		err := d.index(dec)
		read := d.reader()
		if read == nil && f.Format == "" && f.BadLines == 0 {
			return d.readOtherwise()
		}
		if err != nil {
			at = d.passOver(dec, err)
			continue
		}
		if read == nil {
			f.unknown(lines.at(at), "document")
		} else if refused, ok := errors.AsType[*textfile.LineError](read()); ok {
			f.badLine(refused.Line, refused.Err)
		}
		at += int(dec.InputOffset())
	}
	if f.Format == "" && f.BadLines > 0 {
		return f.Problems[0]
	}
	return nil
}

// readOtherwise reads a file whose first value, d, is no document of a format that we read.
func (d *document) readOtherwise() error {
	data := d.lines.data
	for _, list := range []string{"", "messages", "history", "contents"} {
		first := d.first(list)
		if err := refuseUnread(first); err != nil {
			return err
		}
		if isChatEntry(first) && first.has("parts") {
			return errDialect(d.value(list), `the member "parts"`)
		}
	}
	if logReaderFor(d.first("")) != nil {
		return errors.New("it is an array of a log's records; put each on a line of its own, as `jq -c '.[]'` does")
	}
	if isMessageArray(data) {
		return readMessageArray(data, d.file)
	}
	// A log's first record may have been too long for it to be known by.
	read, err := recogniseLog(data[d.start:])
	if err != nil {
		return err
	}
	if read == nil {
		read = readLateClaudeLog
	}
	return readLines(bufio.NewReaderSize(bytes.NewReader(data), headSize), data[d.start:], d.file, read)
}

// passOver counts a broken document as malformed, and returns the start of the next line that may be another.
func (d *document) passOver(dec *jsontext.Decoder, err error) (next int) {
	data := d.lines.data
	next = len(data)
	if at := bytes.Index(data[d.start:], []byte("\n{")); at >= 0 {
		next = d.start + at
	}
	d.file.badLine(d.lines.at(min(d.start+faultOffset(dec, err), next)), err)
	return next
}

// reader returns the function that reads the document, or nil if it is of no known format.
// An error of that function locates the reason why the document is refused.
func (d *document) reader() func() error {
	for _, format := range documentFormats {
		if format.matches(d) {
			return func() error {
				s := newSession(d.file, format.name)
				format.read(d, s)
				s.end()
				return nil
			}
		}
	}
	if isChat(d) {
		return d.readChat
	}
	return nil
}

// index fills starts, and checks the syntax.
func (d *document) index(dec *jsontext.Decoder) error {
	note := func(name string) error {
		rest := d.lines.data[d.start+int(dec.InputOffset()):]
		d.starts[name] = len(d.lines.data) - len(bytes.TrimLeft(rest, ": \t\r\n"))
		_, err := dec.ReadValue()
		return err
	}
	if dec.PeekKind() != '{' {
		return note("")
	}
	_, err := dec.ReadToken()
	for err == nil && dec.StackDepth() > 0 {
		var name jsontext.Token
		name, err = dec.ReadToken()
		if err == nil && name.Kind() == '"' {
			err = note(name.String())
		}
	}
	return err
}

func (d *document) has(name string) bool {
	_, found := d.starts[name]
	return found
}

// value returns a member's JSON, or nil.
func (d *document) value(name string) []byte {
	if start, found := d.starts[name]; found {
		return d.lines.data[start:valueEnd(d.lines.data, start)]
	}
	return nil
}

// text returns a member that is a string, or "".
func (d *document) text(name string) (text string) {
	_ = json.Unmarshal(d.value(name), &text) // Anything else leaves it empty.
	return text
}

// elements yields the offset and the JSON of each element of a list. It does not check the syntax.
func (d *document) elements(list string) iter.Seq2[int, []byte] {
	return func(yield func(int, []byte) bool) {
		data := d.lines.data
		at, found := d.starts[list]
		for before := "["; found && bytes.HasPrefix(data[at:], []byte(before)); before = "," {
			start := skipBlank(data, at+1)
			end := valueEnd(data, start)
			if start == end || !yield(start, data[start:end]) {
				return
			}
			at = skipBlank(data, end)
		}
	}
}

// first returns the fields of the first element of a list.
func (d *document) first(list string) fields {
	for _, element := range d.elements(list) {
		return fieldsOf(element)
	}
	return nil
}

// eachElement decodes each element of a list, and moves s to its line. One of the wrong shape is counted as malformed.
func eachElement[T any](d *document, list string, s *session, visit func(*T)) {
	for at, raw := range d.elements(list) {
		s.line = d.lines.at(at)
		if element := new(T); s.file.decode(raw, s.line, element) {
			visit(element)
		}
	}
}

// A lineCounter finds the lines of offsets that never go back.
type lineCounter struct {
	data            []byte
	counted, breaks int
}

func (c *lineCounter) at(offset int) int {
	offset = min(max(offset, c.counted), len(c.data))
	c.breaks += bytes.Count(c.data[c.counted:offset], []byte("\n"))
	c.counted = offset
	return c.breaks + 1
}

func faultOffset(dec *jsontext.Decoder, err error) int {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return int(syntax.ByteOffset)
	}
	return int(dec.InputOffset())
}
