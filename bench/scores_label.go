package bench

import (
	"slices"

	"github.com/jevbench/jevbench/internal/calibrate"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/transcript"
)

// label returns the trial as calibration sees it, once its arm has asked.
func (t *Trial) label(set *calibrate.Set) *calibrate.Case {
	c := &calibrate.Case{}
	var calls []transcript.Call
	scored := map[string]bool{}
	for i, call := range t.Past.Calls {
		keepCall, hasCall := t.listener.scores[heard{call.Use.ID, false}]
		keepResult, hasResult := t.listener.scores[heard{call.Use.ID, true}]
		if hasCall && hasResult && !scored[call.Use.ID] {
			calls, scored[call.Use.ID] = append(calls, call), true
			c.Calls = append(c.Calls, calibrate.Call{
				Score: prune.Score{KeepCall: keepCall, KeepResult: keepResult}, Tool: set.Tools.Named(call.Use.Tool),
				Failed: call.Result.Status == transcript.Failed, Recency: i - len(t.Past.Calls),
			})
		}
	}
	exposed := t.exposeFacts(c, scored)
	c.FixedChars = t.Past.Meter.Size(t.Past.Messages).Chars
	for i, call := range calls {
		// hold notes the exposed facts of one text, and reports whether it has any.
		hold := func(text string, part transcript.Part, whenCut bool) bool {
			before := len(c.Holdings)
			for _, fact := range t.Quiz.Held(transcript.Piece{Text: text, Part: part, ID: call.Use.ID}) {
				if number, isExposed := exposed[fact]; isExposed {
					c.Holdings = append(c.Holdings, calibrate.Holding{Call: int32(i), Fact: int32(number), WhenCut: whenCut})
				}
			}
			return len(c.Holdings) > before
		}
		out, input := &c.Calls[i], jstext.Len(call.Use.Input)
		head, _ := prune.Shorten(&set.Options, call.Result.Text, call.Result.Status)
		out.ResultNeeded = hold(call.Result.Text, transcript.Output, false)
		out.CallNeeded = hold(call.Use.Input, transcript.Input, true) || out.ResultNeeded
		hold(head, transcript.Output, true)
		out.ResultChars = jstext.Len(call.Result.Text)
		out.WholeChars, out.CutChars = input+out.ResultChars, input+jstext.Len(head)
		c.FixedChars -= out.WholeChars
	}
	// Without the room to spare, since a corpus has millions.
	c.Calls, c.Holdings = slices.Clone(c.Calls), slices.Clone(c.Holdings)
	return c
}

// exposeFacts counts the at-risk facts, and numbers those that only scored calls hold.
func (t *Trial) exposeFacts(c *calibrate.Case, scored map[string]bool) map[int]int {
	safe, exposed := map[int]bool{}, map[int]int{}
	for piece := range transcript.Pieces(t.Past.Messages) {
		if !scored[piece.ID] {
			for _, fact := range t.Quiz.Held(piece) {
				safe[fact] = true
			}
		}
	}
	for i := range t.Quiz.Facts {
		if !needed.atRisk().has(&t.Quiz.Facts[i].Traits) {
			continue
		}
		if c.Facts++; !safe[i] {
			exposed[i], c.Exposed = c.Exposed, c.Exposed+1
		}
	}
	return exposed
}
