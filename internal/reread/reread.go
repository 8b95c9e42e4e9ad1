// Package reread measures how much an agent reads again of files that it has already seen, on both sides of a compaction.
package reread

import (
	"path"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/effect"
	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/passage"
	"github.com/jevbench/jevbench/transcript"
)

const (
	// Window is the number of calls that count on each side of a compaction.
	Window = 20
	// minWindow is the fewest calls that are worth comparing.
	minWindow = 5
)

// Tokens are the o200k tokens that were read again in as many Calls on each side of a compaction.
type Tokens struct {
	Calls, Before, After int
}

// Around compares the last calls of the past with the first of the future. A read counts if a call before its window
// read or changed the same file. Both windows are cut to one length, which leaves at least half of the past
// before the first of them. Around returns nil if that length is too short.
func Around(past, future []transcript.Message, texts *fact.Index, meter *estimator.Meter) *Tokens {
	earlier := transcript.Calls(past, 0)
	later := transcript.Calls(future, 0)
	n := min(Window, len(earlier)/2, len(later))
	if n < minWindow {
		return nil
	}
	calls := callsOf(slices.Concat(earlier, later[:n]), texts)
	start := len(earlier) - n

	seen := fileSet{}
	seen.add(calls[:start])
	before := seen.tokensIn(calls[start:len(earlier)], meter)
	seen.add(calls[start:len(earlier)])
	after := seen.tokensIn(calls[len(earlier):], meter)
	return &Tokens{Calls: n, Before: before, After: after}
}

// A call is a tool call with the files that it touched.
type call struct {
	result        string
	read, changed []string
	// others counts the programs of a command that print something other than those files.
	others int
}

func callsOf(calls []transcript.Call, texts *fact.Index) []call {
	effects := effect.Find(calls, texts)
	all := make([]call, len(calls))
	for i, from := range calls {
		c := &all[i]
		c.result = from.Result.Text
		switch e := &effects.OfCall[i]; {
		case e.Edited:
			c.changed = e.Paths()
		case !e.RanCommand:
			c.read = e.Paths()
		case from.Result.Status != transcript.Failed:
			c.read, c.others = passage.Printed(from.Use)
		}
	}
	return all
}

// A fileSet has paths by their base names.
type fileSet map[string][]string

func (s fileSet) add(calls []call) {
	for _, c := range calls {
		for _, file := range slices.Concat(c.read, c.changed) {
			if name := path.Base(file); !slices.Contains(s[name], file) {
				s[name] = append(s[name], file)
			}
		}
	}
}

// has takes a relative path for the same file as any path that ends with it.
func (s fileSet) has(file string) bool {
	return slices.ContainsFunc(s[path.Base(file)], func(known string) bool {
		return known == file || strings.HasSuffix(known, "/"+file) || strings.HasSuffix(file, "/"+known)
	})
}

// tokensIn counts what calls read of the files in the set. A log does not say which part of a
// command printed what, so its output is shared equally between its files and its other programs.
func (s fileSet) tokensIn(calls []call, meter *estimator.Meter) (tokens int) {
	for _, c := range calls {
		if again := len(list.Filter(c.read, s.has)); again > 0 {
			tokens += meter.Text(c.result).Tokens * again / (len(c.read) + c.others)
		}
	}
	return tokens
}
