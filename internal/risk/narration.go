package risk

import "github.com/jevbench/jevbench/transcript"

// checkNarration grades what is left of the calls of each turn that still has
// its narration. A model that sees turns without their calls learns to report
// work without doing it, and a text marker is not known to prevent that.
func (a *audit) checkNarration() {
	noted := a.noted()
	var run, longest Finding
	next := 0
	for _, turn := range a.past.Turns {
		var hadCalls, keepsAny, keepsWhole bool
		for ; next < len(a.past.Calls) && a.past.Calls[next].UseAt < turn.End; next++ {
			if a.past.Calls[next].UseAt >= turn.Start {
				hadCalls = true
				keepsAny = keepsAny || a.After[next].Use != nil
				keepsWhole = keepsWhole || a.KeptWhole(next)
			}
		}
		narration, marked := a.narrationOf(turn, noted)
		switch {
		case keepsAny:
			run.Size = 0
			if narration >= 0 && !keepsWhole {
				a.flag(StubCall, narration, "")
			}
			continue
		case narration < 0 || !hadCalls:
			continue
		case marked:
			a.flag(MarkedDrop, narration, "")
		default:
			a.flag(UnmarkedDrop, narration, "")
		}
		if run.Size == 0 {
			run = Finding{Flag: NarrationRun, Message: narration}
		}
		run.Size++
		if run.Size > longest.Size {
			longest = run
		}
	}
	if longest.Size > 1 {
		a.findings = append(a.findings, longest)
	}
}

// narrationOf returns the first narration of a turn that is still there, or -1,
// and whether the strategy added any text to the turn.
func (a *audit) narrationOf(turn transcript.Turn, noted []bool) (narration int, marked bool) {
	narration = -1
	for i := turn.Start; i < turn.End; i++ {
		if text, kept := a.Text(i); kept && a.past.Messages[i].IsNarration() {
			if narration < 0 {
				narration = i
			}
			marked = marked || len(text) > len(a.past.Messages[i].Text)
		}
		marked = marked || noted[i]
	}
	return narration, marked
}

// noted marks the past messages for which the output has a note in text of its own. A note stands for
// the surviving message before it, and for all that are gone up to the next survivor.
func (a *audit) noted() []bool {
	noted := make([]bool, len(a.past.Messages))
	previous, added := 0, false
	mark := func(end int) {
		for i := previous; added && i < end; i++ {
			noted[i] = true
		}
	}
	for j, source := range a.Source {
		if source < 0 {
			added = added || a.Output[j].HasText()
			continue
		}
		mark(source)
		previous = max(previous, source)
		added = false
	}
	mark(len(noted))
	return noted
}
