// Package engine has the settings of the plugins that prune a conversation by asking Jev: their variants,
// options and wording. To compact with them, use [github.com/jevbench/jevbench/strategy.FastJev].
package engine

import (
	"math"

	"github.com/jevbench/jevbench/transcript"
)

// AskOptions shape what Jev is asked. Equal options give equal requests.
type AskOptions struct {
	Variant Variant
	// Goal is what the agent is working on. If it is empty, the last three prompts stand in.
	Goal string
	// PreserveRecentMessages is how many of the newest messages are pinned.
	PreserveRecentMessages int
	// MaxStateTokens limits the state, and MaxRequestTokens the state with its
	// questions, both by the plugin's heuristic.
	MaxStateTokens, MaxRequestTokens float64
	Wording                          *Wording

	// PreviewChars is how much of a result its question shows, and a result under MinDropChars always stays.
	PreviewChars int
	MinDropChars float64
	// DrawerDir, if set, is where results go in place of being cut or deleted.
	DrawerDir string
}

// Options are the settings of the fast-jev-compaction plugin.
type Options struct {
	AskOptions
	// KeepThreshold is the least score that keeps a result or a call.
	KeepThreshold float64
	// KeepCallThreshold, if set, takes its place for calls, as in some forks.
	KeepCallThreshold *float64
	// TruncateHeadChars is how much stays of a result that is cut.
	TruncateHeadChars int
	// MinReductionRatio is the least share of characters that must go for the
	// plugin's hook to use the output and not the host's summary.
	MinReductionRatio float64
	// Marker adds a note to narration whose calls were deleted.
	Marker bool
	// DrawerFolder is the name of this compaction's folder in DrawerDir.
	DrawerFolder string
}

// DefaultOptions returns the plugin's defaults, with this project's wording.
func DefaultOptions() Options {
	return Options{
		AskOptions: AskOptions{
			Variant:                FastJev,
			PreserveRecentMessages: transcript.DefaultPinned,
			MaxStateTokens:         25_000,
			MaxRequestTokens:       30_000,
			Wording:                defaultWording,
		},
		KeepThreshold:     0.5,
		TruncateHeadChars: 300,
		MinReductionRatio: 0.25,
	}
}

// Set sets a numeric option by the plugin's name for it, and as the plugin
// does: a value out of range is clamped or taken as it is, and one that is not
// finite is ignored. It reports whether the name is known.
func (o *Options) Set(name string, value float64) bool {
	count := int(min(max(math.Floor(value), 0), math.MaxInt32))
	changed := *o
	switch name {
	case "keepThreshold":
		changed.KeepThreshold = value
	case "keepCallThreshold":
		changed.KeepCallThreshold = &value
	case "preserveRecentMessages":
		changed.PreserveRecentMessages = count
	case "maxStateTokens":
		changed.MaxStateTokens = max(value, 1)
	case "maxRequestTokens":
		changed.MaxRequestTokens = max(value, 1)
	case "previewChars":
		changed.PreviewChars = count
	case "minDropChars":
		changed.MinDropChars = max(value, 0)
	case "truncateHeadChars":
		changed.TruncateHeadChars = count
	case "minReductionRatio":
		changed.MinReductionRatio = value
	default:
		return false
	}
	if !math.IsNaN(value) && !math.IsInf(value, 0) {
		*o = changed
	}
	return true
}
