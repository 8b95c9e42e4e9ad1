package scores

import (
	"github.com/jevbench/jevbench/internal/calibrate"
	"github.com/jevbench/jevbench/internal/figure"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/trial"
	"github.com/jevbench/jevbench/transcript"
)

// label returns a trial as calibration sees it: each call that has both scores, with the facts that it holds.
func label(t *trial.Trial, scores map[question]float64, set *calibrate.Set) *calibrate.Case {
	c := &calibrate.Case{FixedChars: t.Past.Meter.Size(t.Past.Messages).Chars}
	var calls []transcript.Call
	scored := map[string]bool{}
	for i, call := range t.Past.Calls {
		keepCall, hasCall := scores[question{call.Use.ID, false}]
		keepResult, hasResult := scores[question{call.Use.ID, true}]
		if !hasCall || !hasResult || scored[call.Use.ID] {
			continue
		}
		scored[call.Use.ID] = true
		calls = append(calls, call)
		c.Calls = append(c.Calls, calibrate.Call{
			Score:   prune.Score{KeepCall: keepCall, KeepResult: keepResult},
			Tool:    call.Use.Tool,
			Failed:  call.Result.Status == transcript.Failed,
			Recency: i - len(t.Past.Calls),
		})
	}

	var exposed map[int]int
	c.Facts, exposed = exposedFacts(t, scored)
	c.Exposed = len(exposed)
	for i, call := range calls {
		// hold notes the exposed facts of one text, and reports whether it has any.
		hold := func(text string, part transcript.Part, whenCut bool) bool {
			before := len(c.Holdings)
			for _, fact := range t.Quiz().Held(transcript.Piece{Text: text, Part: part, ID: call.Use.ID}) {
				if number, isExposed := exposed[fact]; isExposed {
					c.Holdings = append(c.Holdings, calibrate.Holding{Call: int32(i), Fact: int32(number), WhenCut: whenCut})
				}
			}
			return len(c.Holdings) > before
		}
		out := &c.Calls[i]
		head, _ := prune.Shorten(&set.Options, call.Result.Text, call.Result.Status)
		out.ResultNeeded = hold(call.Result.Text, transcript.Output, false)
		out.CallNeeded = hold(call.Use.Input, transcript.Input, true) || out.ResultNeeded
		hold(head, transcript.Output, true)

		inputChars := jstext.Len(call.Use.Input)
		out.ResultChars = jstext.Len(call.Result.Text)
		out.WholeChars = inputChars + out.ResultChars
		out.CutChars = inputChars + jstext.Len(head)
		c.FixedChars -= out.WholeChars
	}
	return c
}

// exposedFacts counts the at-risk facts. Those that only scored calls hold are
// exposed: it numbers them from 0, and returns the numbers by index in the quiz.
func exposedFacts(t *trial.Trial, scored map[string]bool) (atRisk int, exposed map[int]int) {
	quiz := t.Quiz()
	safe := map[int]bool{}
	for piece := range transcript.Pieces(t.Past.Messages) {
		if !scored[piece.ID] {
			for _, fact := range quiz.Held(piece) {
				safe[fact] = true
			}
		}
	}
	exposed = map[int]int{}
	for i := range quiz.Facts {
		if !figure.Needed.AtRisk().Has(&quiz.Facts[i].Traits) {
			continue
		}
		atRisk++
		if !safe[i] {
			next := len(exposed)
			exposed[i] = next
		}
	}
	return atRisk, exposed
}
