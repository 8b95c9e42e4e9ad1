package logformat

import (
	"bufio"

	"github.com/jevbench/jevbench/internal/parallel"
)

// Most logs are small, and are read side by side. Only past its first soloBytes is one spread over the processors, in batches.
const soloBytes, batchBytes, batchLines = 16 << 20, 2 << 20, 4096

// eachDecoded is [File.eachRecord] for records that can be decoded apart from each other. visit gets them in order, and then any fault of their line.
func eachDecoded[T any](f *File, r *bufio.Reader, wanted shape, decode func(*recordReader) (T, error), visit func(T)) {
	b, read := &lineBatch[T]{file: f, wanted: wanted, decode: decode, visit: visit}, 0
	last, err := eachLine(r, func(records *recordReader, text []byte) {
		if read += len(text); read <= soloBytes || len(text) > batchBytes {
			b.flush()
			b.deliver(b.decodeLine(records, text))
		} else if b.add(records.line, text); len(b.text) >= batchBytes || len(b.lines) == batchLines {
			b.flush()
		}
	})
	b.flush()
	f.endOfLines(last, err)
}

// A lineBatch holds lines until there are enough to share out.
type lineBatch[T any] struct {
	file   *File
	wanted shape
	decode func(*recordReader) (T, error)
	visit  func(T)

	text  []byte
	lines []heldLine
}

// A heldLine lies in the text of its batch.
type heldLine struct{ number, start, end int }

type decodedLine[T any] struct {
	number  int
	records []T
	fault   error
}

func (b *lineBatch[T]) add(number int, text []byte) {
	b.lines, b.text = append(b.lines, heldLine{number, len(b.text), len(b.text) + len(text)}), append(b.text, text...)
}

func (b *lineBatch[T]) flush() {
	if len(b.lines) == 0 {
		return
	}
	decoded := make([]decodedLine[T], len(b.lines))
	parallel.Each(len(decoded), func(i int) {
		records := recordReaders.Get().(*recordReader)
		defer recordReaders.Put(records)
		records.line = b.lines[i].number
		decoded[i] = b.decodeLine(records, b.text[b.lines[i].start:b.lines[i].end])
	})
	for _, line := range decoded {
		b.deliver(line)
	}
	b.text, b.lines = b.text[:0], b.lines[:0]
}

func (b *lineBatch[T]) decodeLine(records *recordReader, text []byte) decodedLine[T] {
	line := decodedLine[T]{number: records.line}
	line.fault = records.eachIn(text, b.wanted, func(in *recordReader) error {
		record, err := b.decode(in)
		if err == nil {
			line.records = append(line.records, record)
		}
		return err
	})
	return line
}

func (b *lineBatch[T]) deliver(line decodedLine[T]) {
	for _, record := range line.records {
		b.visit(record)
	}
	if line.fault != nil {
		b.file.badLine(line.number, line.fault)
	}
}
