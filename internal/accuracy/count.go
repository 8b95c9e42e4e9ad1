package accuracy

import (
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/table"
)

// A textCount is the size of a plain text file by each counter.
type textCount struct {
	Path       string `json:"path"`
	O200k      int    `json:"o200k"`
	Estimate   int    `json:"estimate"`
	BytesOver4 int    `json:"bytes_over_4"`
}

// ShowCounts counts the tokens of plain text files with each counter. The path "-" stands for stdin.
func ShowCounts(w io.Writer, format table.Format, paths []string, stdin io.Reader) error {
	estimator.Preload()
	counts, err := parallel.Map(paths, func(path string) (textCount, error) {
		text, err := readText(path, stdin)
		return textCount{path, estimator.O200k(text), estimator.Heuristic(text), bytesOver4(len(text))}, err
	})
	if err != nil {
		return err
	}
	return table.Write(w, format, counts, countSections, func(counts []textCount) [][]string {
		return table.RecordsOf(counts, "path", "o200k", "estimate", "bytes_over_4")
	})
}

func readText(path string, from io.Reader) (string, error) {
	var text strings.Builder
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", err
		}
		defer file.Close()
		// With room for all of it, a large file is held only once.
		if info, err := file.Stat(); err == nil {
			text.Grow(int(info.Size()))
		}
		from = file
	}
	if _, err := io.Copy(&text, from); err != nil {
		return "", err
	}
	if !utf8.ValidString(text.String()) {
		return "", fmt.Errorf("%s: not UTF-8 text; save it as UTF-8 first", path)
	}
	return text.String(), nil
}

func countSections(counts []textCount) []table.Section {
	s := table.Section{Header: []string{"path", "o200k", "estimate", "bytes/4"}, Labels: 1}
	for _, c := range counts {
		s.AddRow(c.Path, prose.Count(c.O200k), prose.Count(c.Estimate), prose.Count(c.BytesOver4))
	}
	return []table.Section{s}
}
