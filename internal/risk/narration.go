package risk

import "github.com/jevbench/jevbench/transcript"

// checkNarration grades what is left of the calls of each turn that still has
// its narration. A model that sees turns without their calls learns to report
// work without doing it, and a text marker is not known to prevent that.
func (a *Auditor) checkNarration() {
	noted := a.noted()
	run, longest := Finding{Flag: NarrationRun}, Finding{}
	call := 0
	for _, turn := range a.past.Turns {
		calls, present, whole := 0, 0, 0
		for ; call < len(a.past.Calls) && a.past.Calls[call].UseAt < turn.End; call++ {
			if a.past.Calls[call].UseAt < turn.Start {
				continue
			}
			if calls++; a.After[call].Use != nil {
				present++
			}
			if a.KeptInput(call) && a.KeptResult(call) {
				whole++
			}
		}
		narration, marked := a.narrationOf(turn, noted)
		switch {
		case present > 0:
			if run.Size = 0; narration >= 0 && whole == 0 {
				a.flag(StubCall, narration, "")
			}
			continue
		case narration < 0 || calls == 0:
			continue
		case marked:
			a.flag(MarkedDrop, narration, "")
		default:
			a.flag(UnmarkedDrop, narration, "")
		}
		if run.Size++; run.Size == 1 {
			run.Message = narration
		}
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
func (a *Auditor) narrationOf(turn transcript.Turn, noted []bool) (narration int, marked bool) {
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

// noted marks the past messages at whose place the output has text of its own:
// from the message before that text up to the next one that survives.
func (a *Auditor) noted() []bool {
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
		previous, added = max(previous, source), false
	}
	mark(len(noted))
	return noted
}
