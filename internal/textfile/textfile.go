// Package textfile reads the files that users give, and says where in them a fault lies.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Unpack returns the text of a file as UTF-8, whether or not it is packed with gzip or
// zstd, or starts with a byte-order mark. Reading it fails with [ErrLimit] if it unpacks to too much.
func Unpack(r io.Reader) (io.Reader, error) {
	packed := &counter{Reader: r}
	buffered := bufio.NewReader(packed)
	var err error
	switch magic, _ := buffered.Peek(4); {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		r, err = gzip.NewReader(bufio.NewReaderSize(buffered, 64<<10))
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")):
		r, err = newZstdReader(buffered)
	default:
		r = buffered
	}
	if err != nil {
		return nil, fmt.Errorf("damaged packed data: %w", err)
	}
	text := bufio.NewReader(&bounded{counter{Reader: r}, packed})
	// A byte-order mark starts with a high byte. Other text is spared two copies.
	if first, _ := text.Peek(1); len(first) == 0 || first[0] < utf8.RuneSelf {
		return text, nil
	}
	return transform.NewReader(text, unicode.BOMOverride(transform.Nop)), nil
}

// zstdDecoders are reused, since each clears a window that is larger than most logs.
var zstdDecoders sync.Pool

// A zstdReader gives its decoder back to the pool when the text ends.
type zstdReader struct{ decoder *zstd.Decoder }

func newZstdReader(packed io.Reader) (*zstdReader, error) {
	if decoder, found := zstdDecoders.Get().(*zstd.Decoder); found {
		return &zstdReader{decoder}, decoder.Reset(packed)
	}
	decoder, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(unpackedFreely))
	return &zstdReader{decoder}, err
}

func (z *zstdReader) Read(p []byte) (int, error) {
	if z.decoder == nil {
		return 0, io.EOF
	}
	n, err := z.decoder.Read(p)
	if errors.Is(err, io.EOF) {
		zstdDecoders.Put(z.decoder)
		z.decoder = nil
	}
	return n, err
}

// Read returns the whole text of a file, unpacked and decoded.
func Read(path string) (data []byte, err error) {
	err = WithText(path, func(text *bufio.Reader) (err error) {
		data, err = io.ReadAll(text)
		return err
	})
	return data, err
}

// WithText calls read with the unpacked text of a file. Any error starts with the path.
func WithText(path string, read func(*bufio.Reader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return PathError(path, err)
	}
	defer file.Close()
	text, err := Unpack(file)
	if err == nil {
		err = read(bufio.NewReaderSize(text, 64<<10))
	}
	if err != nil {
		return PathError(path, err)
	}
	return nil
}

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
