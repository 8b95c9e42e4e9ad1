package prune

import (
	"strconv"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/pairing"
	"github.com/jevbench/jevbench/transcript"
)

// truncation cuts a result, and the copy of it that its use may carry.
func truncation(o *engine.Options) pairing.Change {
	return pairing.Change{
		Use: func(use transcript.ToolUse) (transcript.ToolUse, bool) {
			if use.Mirror == nil {
				return use, false
			}
			short, cut := Shorten(o, *use.Mirror, use.Status)
			if cut {
				use.Mirror = &short
				use.Extra = ""
				if use.Status != transcript.Failed && o.Variant != engine.OpenCode {
					use.Status = transcript.Unstated
				}
			}
			return use, cut
		},
		Result: func(result transcript.ToolResult) (transcript.ToolResult, bool) {
			short, cut := Shorten(o, result.Text, result.Status)
			if cut {
				result.Text = short
				result.Extra = ""
			}
			return result, cut
		},
	}
}

// Shorten is what [DropResult] does to a text: it keeps the head of text and adds a note, unless that would save too little.
func Shorten(o *engine.Options, text string, status transcript.Status) (short string, cut bool) {
	if note, cut := cutNote(o, jstext.Len(text), status); cut {
		return jstext.First(text, o.TruncateHeadChars) + note, true
	}
	return text, false
}

// ShortLength returns the length that [Shorten] leaves of a text of this length.
func ShortLength(o *engine.Options, length int, status transcript.Status) int {
	if note, cut := cutNote(o, length, status); cut {
		return o.TruncateHeadChars + jstext.Len(note)
	}
	return length
}

// cutNote returns what follows the head of a text of this length, if it is cut.
func cutNote(o *engine.Options, length int, status transcript.Status) (note string, cut bool) {
	const leastSaving = 120
	saving := length - o.TruncateHeadChars
	if saving <= leastSaving {
		return "", false
	}
	tag := ""
	if status == transcript.Failed {
		tag = o.Wording.Fill("errorTag")
	}
	note = o.Wording.Fill("truncationNote", "cut", strconv.Itoa(saving), "errorTag", tag)
	if o.TruncateHeadChars == 0 {
		return note, true
	}
	return "\n" + note, true
}

// truncate cuts s to n units, the last of which is an ellipsis.
func truncate(w *engine.Wording, s string, n int) string {
	if jstext.First(s, n) == s {
		return s
	}
	return jstext.First(s, n-1) + w.Fill("ellipsis")
}

// abridgeSaving is the number of units that abridging must save more than, to be worth its note.
const abridgeSaving = 40

// abridge keeps both ends of s, unless that would save too little.
func abridge(w *engine.Wording, s string, head, tail int) (short string, cut bool) {
	omitted := jstext.Len(s) - head - tail
	if omitted <= abridgeSaving {
		return s, false
	}
	return w.Fill("abridged", "head", jstext.First(s, head), "omitted", strconv.Itoa(omitted), "tail", jstext.Last(s, tail)), true
}
