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
// visit gets the values in order, and a line is good only until it returns. The first error ends the reading, and is located.
func DecodeLines[T any](path string, decode func(line []byte) (T, error), visit func(T) error) error {
	var located error
	err := withText(path, func(text io.Reader) error {
		var block bytes.Buffer
		for buffered, first := bufio.NewReader(text), 1; located == nil; {
			if err := readBlock(&block, buffered); err != nil || block.Len() == 0 {
				return err
			}
			lines := decodeBlock(block.Bytes(), decode)
			for i := 0; i < len(lines) && located == nil; i++ {
				l := &lines[i]
				if len(l.text) > 0 && l.err == nil {
					l.err = visit(l.value)
				}
				if l.err != nil {
					located = &LineError{File: path, Line: first + i, Err: Describe(l.err)}
				}
			}
			first += len(lines)
		}
		return nil
	})
	return cmp.Or(err, located)
}

const blockSize = 1 << 20

// readBlock replaces block with the next whole lines of text, which are none at its end.
func readBlock(block *bytes.Buffer, text *bufio.Reader) error {
	block.Reset()
	_, err := io.CopyN(block, text, blockSize)
	if err == nil {
		var rest []byte
		rest, err = text.ReadBytes('\n')
		block.Write(rest)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type decodedLine[T any] struct {
	text  []byte
	value T
	err   error
}

func decodeBlock[T any](block []byte, decode func([]byte) (T, error)) []decodedLine[T] {
	lines := make([]decodedLine[T], 0, bytes.Count(block, []byte("\n"))+1)
	for line := range bytes.Lines(block) {
		lines = append(lines, decodedLine[T]{text: bytes.TrimSpace(line)})
	}
	parallel.Each(len(lines), func(i int) {
		if l := &lines[i]; len(l.text) > 0 {
			l.value, l.err = decode(l.text)
		}
	})
	return lines
}
