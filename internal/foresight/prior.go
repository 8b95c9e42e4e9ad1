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

// Prior returns the worth of a passage beyond its names and lines.
func (f *Forecast) Prior(p passage.Passage) float32 {
	t, c := p.Text, p.Text.Call
	if t.Role != passage.Result {
		return 0
	}
	failed := c.Result.Status == transcript.Failed
	isEnd := p.Start == 0 || p.End == t.Len()
	worth := valuePrior*flag(f.hasLoneValue(p)) + endingPrior*flag(failed && isEnd)
	if (c.Use.Kind == transcript.Shell || c.Use.Kind == transcript.Other) && (failed || !c.ShowsFiles) {
		reportsTrouble := slices.ContainsFunc(troubleWords, func(word string) bool { return strings.Contains(p.String(), word) })
		worth += troublePrior*flag(reportsTrouble)
	}
	return worth
}

// hasLoneValue reports whether a passage has a value, with few others near it. The hashes that head a diff are of no use.
func (f *Forecast) hasLoneValue(p passage.Passage) bool {
	const near, mostValues = 3, 1
	t := p.Text
	if f.values(t, p.Start, p.End) == 0 || strings.HasPrefix(t.Line(p.Start), "index ") {
		return false
	}
	return f.values(t, max(p.Start-near, 0), min(p.End+near, t.Len())) <= mostValues
}

// values counts the hashes and long numbers in some lines that no prose has.
func (f *Forecast) values(text *passage.Text, start, end int) (count int) {
	for _, m := range text.Mentions(start, end) {
		if kind := f.Past.Texts.Items[m.Item].Kind; (kind == fact.Hash || kind == fact.Number) && f.items[m.Item].lastSaid == 0 {
			count++
		}
	}
	return count
}
