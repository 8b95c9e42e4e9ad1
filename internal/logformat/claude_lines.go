package logformat

import (
	"bufio"
	"bytes"
	"reflect"
	"strings"
	"sync"

	"github.com/jevbench/jevbench/internal/parallel"
)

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
