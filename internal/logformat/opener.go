package logformat

import (
	"bufio"
	"fmt"
	"os"

	"github.com/jevbench/jevbench/internal/textfile"
)

// An Opener reads logs from disk. Unlike [Read], it can find the parent of a log
// that points to its earlier history. The zero value is ready, and it is safe for concurrent use.
type Opener struct {
	rollouts rolloutIndex
}

// Open is [Read] for the file at path.
func (o *Opener) Open(path string) (*File, error) {
	stream, err := os.Open(path)
	if err != nil {
		return nil, textfile.PathError(path, err)
	}
	defer stream.Close()
	file := newFile(path)
	file.opener = o
	return file.finish(file.read(stream))
}

// withLines calls read with the unpacked text of a parent's log.
func withLines(path string, read func(*bufio.Reader)) error {
	stream, err := os.Open(path)
	if err != nil {
		return textfile.PathError(path, err)
	}
	defer stream.Close()
	text, err := textfile.Unpack(stream)
	if err != nil {
		return textfile.PathError(path, err)
	}
	read(bufio.NewReaderSize(text, headSize))
	return nil
}

func errParentAbsent(name string) error {
	return fmt.Errorf("its earlier history is in another log, %s, which was not found", name)
}
