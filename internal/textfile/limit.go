package textfile

import (
	"errors"
	"fmt"
	"io"
)

// ErrLimit is the cause of every refusal of input for its size.
var ErrLimit = errors.New("over the limit")

// OverLimit returns the error for something larger than a limit, in bytes.
func OverLimit(what string, limit int64) error {
	return fmt.Errorf("%s is %w of %d MiB", what, ErrLimit, limit>>20)
}

// A file may have maxSize bytes. Past unpackedFreely it may be only maxRatio times its packed size; real logs are about 6 times.
const maxSize, unpackedFreely, maxRatio = 8 << 30, 128 << 20, 200

// A counter counts the bytes that are read from it.
type counter struct {
	io.Reader
	n int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.n += int64(n)
	return n, err
}

// A bounded reader fails when the unpacked text is past a limit.
type bounded struct {
	unpacked counter
	packed   *counter
}

func (b *bounded) Read(p []byte) (int, error) {
	switch size := b.unpacked.n; {
	case size > maxSize:
		return 0, OverLimit("the text", maxSize)
	case size > unpackedFreely && size > maxRatio*b.packed.n:
		return 0, fmt.Errorf("it unpacks to more than %d MiB, and is %w of %d times its packed size", unpackedFreely>>20, ErrLimit, maxRatio)
	}
	return b.unpacked.Read(p)
}
