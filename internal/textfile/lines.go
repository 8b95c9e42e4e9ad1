package textfile

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"math"

	"github.com/jevbench/jevbench/internal/parallel"
)

// EachLine gives visit each line of a file's text that is not blank, without the space around it.
// The line is good only until visit returns. Its first error ends the reading, and is located.
func EachLine(path string, visit func(line []byte) error) error {
	return DecodeLines(path, func(line []byte) ([]byte, error) { return line, nil }, visit)
}

// DecodeLines is [EachLine] with a step for each line that runs on every processor. visit still gets the lines in order.
func DecodeLines[T any](path string, decode func(line []byte) (T, error), visit func(T) error) error {
	var located error
	err := withText(path, func(text io.Reader) error {
		blocks := bufio.NewScanner(text)
		blocks.Buffer(make([]byte, blockSize), math.MaxInt)
		blocks.Split(wholeLines)
		for first := 1; located == nil && blocks.Scan(); {
			lines := decodeBlock(blocks.Bytes(), decode)
			for i := 0; i < len(lines) && located == nil; i++ {
				if l := &lines[i]; len(l.text) > 0 && l.err == nil {
					l.err = visit(l.value)
				}
				if err := lines[i].err; err != nil {
					located = &LineError{File: path, Line: first + i, Err: Describe(err)}
				}
			}
			first += len(lines)
		}
		return blocks.Err()
	})
	return cmp.Or(err, located)
}

const blockSize = 1 << 20

// wholeLines is a [bufio.SplitFunc] that takes as many lines as there are at hand.
func wholeLines(data []byte, atEOF bool) (advance int, block []byte, _ error) {
	if advance = len(data); !atEOF {
		advance = bytes.LastIndexByte(data, '\n') + 1
	}
	if advance > 0 {
		block = data[:advance]
	}
	return advance, block, nil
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
