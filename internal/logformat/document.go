package logformat

import (
	"bufio"
	"bytes"
	"errors"
	"io"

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
	for at := 0; len(bytes.TrimSpace(data[at:])) > 0; {
		at += len(data[at:]) - len(bytes.TrimLeft(data[at:], " \t\r\n"))
		d := &document{file: f, lines: lines, start: at, starts: map[string]int{}}
		dec := jsontext.NewDecoder(bytes.NewBuffer(data[at:]), jstext.Lenient)
		known, err := d.read(dec)
		switch {
		case !known && f.Format == "" && f.BadLines == 0 && isMessageArray(data):
			return readMessageArray(data, f)
		case !known && f.Format == "" && f.BadLines == 0:
			// A log's first record may be too long for it to be known by.
			return readClaudeLog(bufio.NewReaderSize(bytes.NewReader(data), headSize), f)
		case err == nil && !known:
			f.unknown(lines.at(at), "document")
		}
		if at += int(dec.InputOffset()); err != nil {
			at = d.passOver(dec, err)
		}
	}
	if f.Format == "" && f.BadLines > 0 {
		return f.Problems[0]
	}
	return nil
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

// read reads the next value, if it is whole, and reports whether it is of a known format.
func (d *document) read(dec *jsontext.Decoder) (known bool, err error) {
	err = d.index(dec)
	for _, format := range documentFormats {
		if !format.matches(d) {
			continue
		}
		if err == nil {
			s := newSession(d.file, format.name)
			format.read(d, s)
			s.end()
		}
		return true, err
	}
	return false, err
}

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
		if name, err = dec.ReadToken(); err == nil && name.Kind() == '"' {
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

// first returns the fields of the first element of a list.
func (d *document) first(list string) fields {
	if start, found := d.starts[list]; found && bytes.HasPrefix(d.lines.data[start:], []byte("[")) {
		return fieldsOf(d.lines.data[start+1:])
	}
	return nil
}

// messageList names the list of a chat: the document itself, or its "messages".
func (d *document) messageList() string {
	if d.has("") {
		return ""
	}
	return "messages"
}

// eachElement decodes each element of a list, with its line. One of the wrong shape is counted as malformed.
func eachElement[T any](d *document, list string, visit func(element *T, line int)) {
	start, found := d.starts[list]
	if !found || d.lines.data[start] != '[' {
		return
	}
	// The syntax has been checked.
	dec := jsontext.NewDecoder(bytes.NewBuffer(d.lines.data[start:]), jstext.Lenient)
	for _, err := dec.ReadToken(); err == nil && dec.PeekKind() != ']'; {
		var raw jsontext.Value
		raw, err = dec.ReadValue()
		element, line := new(T), d.lines.at(start+int(dec.InputOffset())-len(raw))
		if err := json.Unmarshal(raw, element, jstext.Lenient); err != nil {
			d.file.badLine(line, err)
		} else {
			visit(element, line)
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
	c.breaks, c.counted = c.breaks+bytes.Count(c.data[c.counted:offset], []byte("\n")), offset
	return c.breaks + 1
}

func faultOffset(dec *jsontext.Decoder, err error) int {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return int(syntax.ByteOffset)
	}
	return int(dec.InputOffset())
}
