package sampling

import (
	_ "embed"
	"sync"

	"github.com/go-json-experiment/json"
)

//go:embed jev_counts.json
var jevCountsJSON []byte

// JevCounts are token counts that a third party read from Jev's replies. Jev's
// tokenizer is not o200k, and we have no copy of it.
type JevCounts struct {
	Source string `json:"source"`
	Models string `json:"models"`
	// Texts are short strings, many of them chosen to be hard.
	Texts []struct {
		Text string `json:"text"`
		Jev  int    `json:"jev"`
	} `json:"texts"`
	// Corpora are totals for an article or a source file, whose text is not published.
	Corpora []struct {
		Content string `json:"content"`
		Jev     int    `json:"jev"`
		O200k   int    `json:"o200k"`
	} `json:"corpora"`
}

// PublishedJevCounts returns the counts, which the caller must not change.
var PublishedJevCounts = sync.OnceValue(func() *JevCounts {
	var counts JevCounts
	if err := json.Unmarshal(jevCountsJSON, &counts); err != nil {
		panic(err)
	}
	return &counts
})
