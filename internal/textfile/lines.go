package textfile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"

	"github.com/jevbench/jevbench/internal/parallel"
)

// DecodeLines decodes each line of a file's text that is not blank, without the space around it, on every processor.
// visit gets the values in order. The first error ends the reading, and is located.
func DecodeLines[T any](path string, decode func(line []byte) (T, error), visit func(T) error) error {
	var located error
	err := WithText(path, func(text *bufio.Reader) error {
		for read := 0; ; {
			block, err := readBlock(text, &read)
			if err != nil || len(block) == 0 {
				return err
			}
			values := make([]T, len(block))
			faults := make([]error, len(block))
			parallel.Each(len(block), func(i int) { values[i], faults[i] = decode(block[i].text) })
			for i, fault := range faults {
				if fault == nil {
					fault = visit(values[i])
				}
				if fault != nil {
					located = &LineError{File: path, Line: block[i].number, Err: Describe(fault)}
					return nil
				}
			}
		}
	})
	return cmp.Or(err, located)
}

type numberedLine struct {
	number int
	text   []byte
}

const blockSize = 1 << 20

// readBlock returns about blockSize bytes of the lines that are not blank, and none at the end of the text. read counts all lines.
func readBlock(text *bufio.Reader, read *int) (block []numberedLine, err error) {
	for size := 0; size < blockSize && err == nil; {
		var line []byte
		line, err = text.ReadBytes('\n')
		*read++
		if trimmed := bytes.TrimSpace(line); len(trimmed) > 0 {
			block = append(block, numberedLine{*read, trimmed})
			size += len(trimmed)
		}
	}
	if errors.Is(err, io.EOF) {
		return block, nil
	}
	return block, err
}
