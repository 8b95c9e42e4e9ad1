package logformat

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/textfile"
)

// A lineScanner is like [bufio.Scanner] for lines of up to [MaxLine] bytes, but gives no part of a line that it cannot read whole.
type lineScanner struct {
	from   *bufio.Reader
	number int // counted from 1
	// text is good until the next scan.
	text []byte
	// long holds a line that is longer than the reader's buffer.
	long bytes.Buffer
	err  error
}

var errLongLine = textfile.OverLimit("a line", MaxLine)

func (s *lineScanner) scan() bool {
	if s.err != nil {
		return false
	}
	s.number++
	s.long.Reset()
	s.text, s.err = s.from.ReadSlice('\n')
	for errors.Is(s.err, bufio.ErrBufferFull) {
		s.long.Write(s.text)
		s.text, s.err = s.from.ReadSlice('\n')
		if s.long.Len()+len(s.text) > MaxLine {
			s.err = errLongLine
		}
	}
	if s.long.Len() > 0 {
		s.long.Write(s.text)
		s.text = s.long.Bytes()
	}
	return s.err == nil || errors.Is(s.err, io.EOF)
}

// endOfLines takes note of why a scanner stopped.
func (f *File) endOfLines(s *lineScanner) {
	switch {
	case errors.Is(s.err, errLongLine):
		f.refusal = &textfile.LineError{File: f.Name, Line: s.number, Err: s.err}
	case errors.Is(s.err, textfile.ErrLimit):
		f.refusal = s.err
	case !errors.Is(s.err, io.EOF):
		f.badLine(s.number, fmt.Errorf("the file cannot be read from here on: %w", s.err))
	}
}

// A recordReader decodes the JSON values on a line of a log.
type recordReader struct {
	line int
	// text starts with the current record.
	text    []byte
	buffer  bytes.Buffer
	decoder jsontext.Decoder
}

// eachRecord calls visit for each record of r, even where two share a line. visit must call decode.
// If it returns an error, that record is skipped and its line counted as malformed.
func (f *File) eachRecord(r *bufio.Reader, visit func(*recordReader) error) {
	lines := &lineScanner{from: r}
	var records recordReader
	for lines.scan() {
		if err := records.eachOnLine(lines.number, lines.text, visit); err != nil {
			f.badLine(lines.number, err)
		}
	}
	f.endOfLines(lines)
}

// eachOnLine visits the records of one line, and returns the first error. After that it visits only whole records that follow a torn one.
func (r *recordReader) eachOnLine(line int, text []byte, visit func(*recordReader) error) error {
	r.line = line
	err := r.eachUntilError(text, visit)
	if err != nil {
		_ = r.eachUntilError(afterTear(r.text), visit) // The line counts as malformed once.
	}
	return err
}

func (r *recordReader) eachUntilError(text []byte, visit func(*recordReader) error) error {
	r.text = bytes.TrimSpace(text)
	for len(r.text) > 0 {
		if err := visit(r); err != nil {
			return err
		}
		r.text = bytes.TrimSpace(r.text[r.decoder.InputOffset():])
	}
	return nil
}

// decode reads the current record into a value. It may be called again to read it another way.
func (r *recordReader) decode(into any) error {
	r.buffer = *bytes.NewBuffer(r.text)
	r.decoder.Reset(&r.buffer, jstext.Lenient)
	return json.UnmarshalDecode(&r.decoder, into)
}

// decodeIf is decode for logs in which other types of record may give a field that we know a meaning of their own.
// If the record does not fit, into is emptied and only the envelope is read. That is a fault only if isRead then wants the record.
func decodeIf[T any](r *recordReader, into *T, envelope any, isRead func() bool) error {
	err := r.decode(into)
	if _, wrongShape := errors.AsType[*json.SemanticError](err); wrongShape {
		*into = *new(T)
		if r.decode(envelope) == nil && !isRead() {
			return nil
		}
	}
	return err
}

// readLines calls read with a log that starts with head, after undoing any pretty-printing. Each record stays on the line on which it started.
func readLines(text *bufio.Reader, head []byte, f *File, read logReader) error {
	if first, _, _ := bytes.Cut(head, []byte("\n")); string(bytes.TrimSpace(first)) != "{" {
		return read(text, f)
	}
	data, err := readWhole(text)
	if err != nil {
		return err
	}
	var joined bytes.Buffer
	for at := 0; at < len(data); {
		end := at + 1
		if data[at] == '{' {
			end = valueEnd(data, at)
		}
		joined.Write(bytes.ReplaceAll(data[at:end], []byte("\n"), nil))
		joined.WriteString(strings.Repeat("\n", bytes.Count(data[at:end], []byte("\n"))))
		at = end
	}
	return read(bufio.NewReaderSize(&joined, headSize), f)
}

// afterTear returns the whole records that follow a torn one on its line, or nil.
// A host that is killed while it writes leaves half a record, and later appends to the same line.
func afterTear(line []byte) []byte {
	start := len(line)
	for {
		earlier := objectStart(line[:start])
		if earlier <= 0 || !jsontext.Value(line[earlier:start]).IsValid(jstext.Lenient) {
			break
		}
		start = earlier
	}
	if start == len(line) {
		return nil
	}
	// If the line is only cut short, its last object may be a part of the torn record. A new record opens as that one did.
	_, err := jsontext.NewDecoder(bytes.NewBuffer(line), jstext.Lenient).ReadValue()
	if err == nil || errors.Is(err, io.ErrUnexpectedEOF) && !opensAlike(line, line[start:]) {
		return nil
	}
	return line[start:]
}

// opensAlike reports whether two objects have the same first member, and it is not the one that blocks start with too.
func opensAlike(a, b []byte) bool {
	opening, _, _ := bytes.Cut(a, []byte(":"))
	return bytes.HasPrefix(b, opening) && !bytes.Contains(opening, []byte(`"type"`))
}

// objectStart returns the index of the brace that opens the object with which text ends, or -1.
func objectStart(text []byte) int {
	if !bytes.HasSuffix(text, []byte("}")) {
		return -1
	}
	depth := 0
	inString := false
	for at := len(text) - 1; at >= 0; at-- {
		switch c := text[at]; {
		case c == '"' && !isEscaped(text, at):
			inString = !inString
		case inString:
		case c == '}':
			depth++
		case c == '{' && depth == 1:
			return at
		case c == '{':
			depth--
		}
	}
	return -1
}
