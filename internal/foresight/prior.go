package foresight

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/passage"
	"github.com/jevbench/jevbench/transcript"
)

// The model learns only from what an agent writes again. The priors give a worth, in the unit
// of a chance, to what an agent may merely need to know and could not guess.
const (
	// valuePrior is for a hash or a long number, unless it is one of many in a listing.
	valuePrior = 0.09
	// troublePrior is for a line that reports trouble, unless it is the text of a file.
	troublePrior = 0.02
	// latestPrior is for the agent's last words, which say what it was doing.
	latestPrior = 0.5
	// endingPrior is for the first and the last line of a call that failed.
	endingPrior = 0.03
)

var troubleWords = []string{"rror", "ERROR", "FAIL", "failed", "panic", "fatal", "warning", "Exception", "rejected", "denied"}

// Prior returns the worth of a passage beyond its names and lines. It falls with age, since old trouble has often been put right.
func (u *Usage) Prior(p passage.Passage) float32 {
	t, c := p.Text, p.Text.Call
	if t.Role != passage.Result {
		return 0
	}
	failed := c.Result.Status == transcript.Failed
	worth := endingPrior * flag(failed && (p.Start == 0 || p.End == t.Len()))
	if (c.Use.Kind == transcript.Shell || c.Use.Kind == transcript.Other) && (failed || !c.ShowsFiles) {
		worth += troublePrior * flag(slices.ContainsFunc(troubleWords, func(word string) bool { return strings.Contains(p.String(), word) }))
	}
	return worth * u.recency(int32(c.At))
}

// isLoneValue reports whether an item is a value that a tool last returned with no other near it. The hashes that head a diff do not count.
func (u *Usage) isLoneValue(n int32) bool {
	const near = 3
	it := &u.items[n]
	if !u.isValue(n) || it.text.Role != passage.Result || strings.HasPrefix(it.text.Line(it.line), "index ") {
		return false
	}
	around := it.text.Mentions(max(it.line-near, 0), min(it.line+near+1, it.text.Len()))
	return !slices.ContainsFunc(around, func(m fact.Mention) bool { return m.Item != n && u.isValue(m.Item) })
}

// isValue reports whether an item is a hash or a long number that no prose has.
func (u *Usage) isValue(n int32) bool {
	kind := u.Past.Texts.Items[n].Kind
	return (kind == fact.Hash || kind == fact.Number) && u.items[n].lastSaid == 0
}
