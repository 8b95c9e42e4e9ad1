package foresight

import (
	"strings"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/transcript"
)

// Hindsight sees only what an agent writes again. These give a worth, as a chance, to what
// it may merely need to know, and could not guess.
const (
	// forValue is for a block with one or two hashes or long numbers. More are a listing.
	forValue = 0.05
	// forAlarms is for a block that reports trouble, outside the text of a file.
	forAlarms = 0.02
	// forEnding is for the close of a command that failed.
	forEnding = 0.05
)

var alarms = []string{"rror", "ERROR", "FAIL", "failed", "panic", "fatal", "warning", "Exception", "rejected", "denied"}

func isAlarm(line string) bool {
	for _, word := range alarms {
		if strings.Contains(line, word) {
			return true
		}
	}
	return false
}

// prior returns the worth of a block of a call's result, beyond its names and lines.
func (s *Survey) prior(c *call, b *block) float32 {
	lines, mentions := b.text.span(int(b.from), int(b.to))
	values := 0
	for _, m := range mentions {
		if kind := s.memo.kinds[m.item]; (kind == fact.Hash || kind == fact.Number) && !s.items[m.item].inFloor {
			values++
		}
	}
	worth := forValue * flag(values == 1 || values == 2)
	if kind := c.Use.Kind; kind == transcript.Shell || kind == transcript.Other {
		worth += forAlarms*flag(isAlarm(lines)) + forEnding*flag(int(b.to) == len(b.text.lines) && c.Result.Status == transcript.Failed)
	}
	return worth
}
