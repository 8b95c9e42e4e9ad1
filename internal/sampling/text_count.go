package sampling

import "github.com/jevbench/jevbench/estimator"

// A TextCount is the size of a plain text file by each counter.
type TextCount struct {
	Path       string `json:"path"`
	O200k      int    `json:"o200k"`
	Estimate   int    `json:"estimate"`
	BytesOver4 int    `json:"bytes_over_4"`
}

// CountText counts the text that was read from path.
func CountText(path, text string) TextCount {
	return TextCount{path, estimator.O200k(text), estimator.Heuristic(text), BytesOver4(len(text))}
}
