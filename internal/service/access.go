// Package service opens the askers and models that a command names, and accounts for what they cost.
package service

import (
	"os"
	"strings"
	"time"

	"github.com/jevbench/jevbench/internal/price"
)

// Access says how services are reached, if the configuration names any. It is not saved with a run.
type Access struct {
	// BaseURL is Jev's root or whole URL, or empty for the environment's or the official one.
	BaseURL string
	// Record is the file of Jev's answers. What models say goes into a file beside it, whose name ends in .private.jsonl.
	Record string
	// Reuse lets a live run take recorded answers that are not known to be from the same service, such as a command's.
	Reuse bool
	// Prices are for estimates, and for requests whose cost is not reported. If it is nil, the built-in ones are used.
	Prices *price.Table
	// MaxCost is in dollars, for this run alone.
	MaxCost     float64
	Concurrency int
	// Rate is the most requests a second. Timeout is for one attempt to ask Jev.
	Rate    float64
	Timeout time.Duration
	// MaxQuestions and MaxRequestBytes are the limits of a System One server, or 0. A request that is over them is split.
	MaxQuestions, MaxRequestBytes int
	// DryRun sends and writes nothing. With ShowPayloads it keeps what it would have sent.
	DryRun, ShowPayloads bool
	Getenv               func(string) string
	// OnSend, if set, is called before each request that is sent, from any goroutine.
	// A cancelled run waits for those requests, to record their answers.
	OnSend func()
}

// DefaultAccess returns the settings that the command uses unless told otherwise.
func DefaultAccess() Access {
	return Access{Record: "jevbench-recording.jsonl", MaxCost: 1, Concurrency: 8, Rate: 200, Timeout: 10 * time.Second, Getenv: os.Getenv}
}

// privateRecord is the file of what models said, which quotes transcripts.
func (a *Access) privateRecord() string {
	return strings.TrimSuffix(a.Record, ".jsonl") + ".private.jsonl"
}
