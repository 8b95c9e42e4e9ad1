package engine

import (
	"strconv"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// truncation cuts a result, and the copy of it that its use may carry.
func (o *Options) truncation() transcript.Change {
	return transcript.Change{
		Use: func(use transcript.ToolUse) (transcript.ToolUse, bool) {
			if use.Mirror == nil {
				return use, false
			}
			short, cut := o.Shorten(*use.Mirror, use.Status)
			if cut {
				use.Mirror, use.Extra = &short, ""
				if use.Status != transcript.Failed && o.Variant != OpenCode {
					use.Status = transcript.Unstated
				}
			}
			return use, cut
		},
		Result: func(result transcript.ToolResult) (transcript.ToolResult, bool) {
			short, cut := o.Shorten(result.Text, result.Status)
			if cut {
				result.Text, result.Extra = short, ""
			}
			return result, cut
		},
	}
}

// Shorten is what [DropResult] does to a text: it keeps the head of text and adds a note, unless that would save too little.
func (o *Options) Shorten(text string, status transcript.Status) (short string, cut bool) {
	if note, cut := o.cutNote(jstext.Len(text), status); cut {
		return jstext.First(text, o.TruncateHeadChars) + note, true
	}
	return text, false
}

// ShortLength returns the length that [Options.Shorten] leaves of a text of this length.
func (o *Options) ShortLength(length int, status transcript.Status) int {
	if note, cut := o.cutNote(length, status); cut {
		return o.TruncateHeadChars + jstext.Len(note)
	}
	return length
}

// cutNote returns what follows the head of a text of this length, if it is cut.
func (o *Options) cutNote(length int, status transcript.Status) (note string, cut bool) {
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
