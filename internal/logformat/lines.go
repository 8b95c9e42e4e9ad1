package logformat

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/textfile"
)

// A recordReader decodes the JSON values of a log that has one on each line.
type recordReader struct {
	line    int // counted from 1
	text    []byte
	buffer  bytes.Buffer
	decoder jsontext.Decoder
	// long holds a line that is longer than the reader's buffer.
	long    bytes.Buffer
	skimmed []byte
}

// recordReaders keeps the buffers of one file for the next.
var recordReaders = sync.Pool{New: func() any { return new(recordReader) }}

// nextLine is [bufio.Reader.ReadSlice] for a line of up to [MaxLine] bytes.
func (r *recordReader) nextLine(from *bufio.Reader) ([]byte, error) {
	r.line++
	for r.long.Reset(); ; {
		text, err := from.ReadSlice('\n')
		isWhole := !errors.Is(err, bufio.ErrBufferFull)
		if isWhole && r.long.Len() == 0 {
			return text, err
		} else if r.long.Len()+len(text) > MaxLine {
			return nil, errLongLine
		}
		if r.long.Write(text); isWhole {
			return r.long.Bytes(), err
		}
	}
}

var errLongLine = textfile.OverLimit("a line", MaxLine)

// eachRecord calls visit for each record of r, even where two share a line.
// visit calls decode, which sees at least the wanted members, or all if wanted is nil. If it returns an
// error, that record is skipped and its line counted as malformed.
func (f *File) eachRecord(r *bufio.Reader, wanted shape, visit func(*recordReader) error) {
	f.endOfLines(eachLine(r, func(records *recordReader, text []byte) {
		if err := records.eachIn(text, wanted, visit); err != nil {
			f.badLine(records.line, err)
		}
	}))
}

// eachLine gives visit each line of r, with a reader that has its number. It returns the last number, and any fault in reading.
func eachLine(r *bufio.Reader, visit func(*recordReader, []byte)) (line int, _ error) {
	records := recordReaders.Get().(*recordReader)
	defer recordReaders.Put(records)
	for records.line = 0; ; {
		text, err := records.nextLine(r)
		if err != nil && !errors.Is(err, io.EOF) {
			return records.line, err
		}
		if visit(records, text); err != nil {
			return records.line, nil
		}
	}
}

// endOfLines takes note of what [eachLine] returned.
func (f *File) endOfLines(line int, err error) {
	switch {
	case errors.Is(err, errLongLine):
		f.refusal = &textfile.LineError{File: f.Name, Line: line, Err: err}
	case errors.Is(err, textfile.ErrLimit):
		f.refusal = err
	case err != nil:
		f.badLine(line, fmt.Errorf("the file cannot be read from here on: %w", err))
	}
}

// eachIn visits the records of one line, and returns the first error. After that it visits only whole records that follow a torn one.
func (r *recordReader) eachIn(text []byte, wanted shape, visit func(*recordReader) error) error {
	rest, err := r.eachWhole(text, wanted, visit)
	if err != nil {
		_, _ = r.eachWhole(afterTear(rest), wanted, visit) // The line counts as malformed once.
	}
	return err
}

// eachWhole visits the records of text up to the first error, and returns the text from that record on.
func (r *recordReader) eachWhole(text []byte, wanted shape, visit func(*recordReader) error) ([]byte, error) {
	for text = bytes.TrimSpace(text); len(text) > 0; {
		var length int
		if r.skimmed, length = wanted.skim(r.skimmed[:0], text); length > 0 {
			r.text = r.skimmed
		} else {
			r.text = text
		}
		if err := visit(r); err != nil {
			return text, err
		}
		text = bytes.TrimSpace(text[cmp.Or(length, int(r.decoder.InputOffset())):])
	}
	return nil, nil
}

// decode reads the current record into a value. It may be called again to read it another way.
func decode[T any](r *recordReader, into *T) error {
	r.buffer = *bytes.NewBuffer(r.text)
	r.decoder.Reset(&r.buffer, jstext.Lenient)
	return json.UnmarshalDecode(&r.decoder, into)
}

// decodeIf is decode for logs in which other types of record may give a field that we know a meaning
// of their own. If the record does not fit, and isRead does not want its Envelope, it returns just that.
func decodeIf[T, Envelope any](r *recordReader, into *T, isRead func(*Envelope) bool) (*Envelope, error) {
	err := decode(r, into)
	if _, wrongShape := errors.AsType[*json.SemanticError](err); wrongShape {
		if envelope := new(Envelope); decode(r, envelope) == nil && !isRead(envelope) {
			return envelope, nil
		}
	}
	return nil, err
}

// onePerLine undoes the pretty-printing of a log. Each record stays on the line on which it started.
func onePerLine(text *bufio.Reader, head []byte) (*bufio.Reader, error) {
	if first, _, _ := bytes.Cut(head, []byte("\n")); string(bytes.TrimSpace(first)) != "{" {
		return text, nil
	}
	data, err := readWhole(text)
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
	return bufio.NewReaderSize(&joined, headSize), err
}
