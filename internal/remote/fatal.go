// Package remote is what every use of an outside service shares: a careful HTTP
// client, limits on load and cost, and a journal that keeps what was paid for.
package remote

import "github.com/jevbench/jevbench/internal/fatal"

// These forward to package fatal.
var (
	Fatal   = fatal.Wrap
	Fatalf  = fatal.Errorf
	IsFatal = fatal.Is
)
