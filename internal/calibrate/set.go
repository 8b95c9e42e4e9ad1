// Package calibrate judges Jev's two scores against what was really needed, and
// chooses the thresholds to use with them, if any deserve it.
package calibrate

import (
	"iter"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/prune"
)

// A Set is scored calls whose need is known.
type Set struct {
	Transcripts []Transcript
	// Options are those with which the engine would run.
	Options engine.Options
	Origin  Origin
}

// An Origin says where a set came from, and so what its figures mean.
type Origin struct {
	// Answers names the asker or the file.
	Answers string `json:"answers"`
	// Demonstration is set if the scores are known not to be Jev's, or the transcripts not to be real.
	Demonstration bool `json:"demonstration"`
	// FromFile is set if labels were given with the scores. A miss is then a needed call whose
	// result is not kept whole, sizes are those of results alone, and fallbacks are unknown.
	FromFile bool `json:"from_file"`
	// Unsized is set if each result counts as one character, for want of its size.
	Unsized bool `json:"unsized"`
	// FailedCases had no scores, and are left out.
	FailedCases int `json:"failed_cases"`
}

// A Transcript is the unit over which figures are averaged.
type Transcript struct {
	Name string
	// Project is empty if it is unknown.
	Project string
	Cases   []Case
}

// A Case is one compaction.
type Case struct {
	// Calls are those that were scored, oldest first.
	Calls []Call
	// Holdings say which of them hold which facts.
	Holdings []Holding
	// FixedChars is the size of all that lies outside those calls.
	FixedChars int
	// Facts counts the facts that are asked for. The first Exposed of them occur only in Calls, so pruning can lose them.
	Facts, Exposed int
}

// A Call is one tool call with its two scores.
type Call struct {
	prune.Score
	ResultChars int
	// WholeChars and CutChars are what stays under [prune.Keep] and [prune.DropResult].
	WholeChars, CutChars int
	// Recency is higher for a newer call.
	Recency int
	// Tool is empty if it is unknown.
	Tool                             string
	Failed, CallNeeded, ResultNeeded bool
}

// A Holding is a fact that a call has while it is whole.
type Holding struct {
	// Call is an index into the case's.
	Call, Fact int32
	// WhenCut is set if the fact stays under [prune.DropResult] too.
	WhenCut bool
}

// charsUnder returns the size that an action leaves of the call.
func (c *Call) charsUnder(action prune.Action) int {
	switch action {
	case prune.Keep:
		return c.WholeChars
	case prune.DropResult:
		return c.CutChars
	default:
		return 0
	}
}

func (c *Case) chars() int {
	chars := c.FixedChars
	for i := range c.Calls {
		chars += c.Calls[i].WholeChars
	}
	return chars
}

// outcome returns the size that stays of the calls, and the number of facts lost.
func (c *Case) outcome(actions []prune.Action) (chars, lost int) {
	held := make([]bool, c.Exposed)
	lost = c.Exposed
	for i, action := range actions {
		chars += c.Calls[i].charsUnder(action)
	}
	for _, h := range c.Holdings {
		stays := actions[h.Call] == prune.Keep || actions[h.Call] == prune.DropResult && h.WhenCut
		if stays && !held[h.Fact] {
			held[h.Fact] = true
			lost--
		}
	}
	return chars, lost
}

func (t *Transcript) facts() (n int) {
	for i := range t.Cases {
		n += t.Cases[i].Facts
	}
	return n
}

// calls yields every call, with the index of its transcript.
func (s *Set) calls() iter.Seq2[int, *Call] {
	return func(yield func(int, *Call) bool) {
		for t := range s.Transcripts {
			for _, c := range s.Transcripts[t].Cases {
				for i := range c.Calls {
					if !yield(t, &c.Calls[i]) {
						return
					}
				}
			}
		}
	}
}
