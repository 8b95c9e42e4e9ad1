package fetch

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/textfile"
)

// Missing returns the files that folder lacks, or has with the wrong content, each with its source.
func Missing(folder string, sources []Source) []Source {
	missing := slices.Clone(sources)
	parallel.Each(len(missing), func(i int) {
		missing[i].Files = list.Filter(missing[i].Files, func(file File) bool { return !file.isIn(folder) })
	})
	return slices.DeleteFunc(missing, func(source Source) bool { return len(source.Files) == 0 })
}

func (f *File) isIn(folder string) bool {
	kept, err := textfile.Read(filepath.Join(folder, f.Name))
	return err == nil && hash(kept) == f.Masked
}

func hash(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

// pack compresses data as the ending of name says: with zstd for .zst, and otherwise with gzip.
func pack(name string, data []byte) ([]byte, error) {
	if filepath.Ext(name) == ".zst" {
		return zstd.EncodeTo(nil, data), nil
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(data)
	err = errors.Join(err, w.Close())
	return packed.Bytes(), err
}

// save gives the file its name only once it is whole, and leaves no part of it after an error.
func save(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	part := path + ".part"
	err := os.WriteFile(part, data, 0o666)
	if err == nil {
		err = os.Rename(part, path)
	}
	if err != nil {
		_ = os.Remove(part) // It may never have been made, and err says more.
	}
	return err
}
