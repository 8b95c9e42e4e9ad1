package bench

import (
	"slices"

	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
)

// labelReuse changes "live" to "reused" for each asker and model that has given an answer of an earlier run.
// Labels point to the evidence of their asker or model, so they all follow. No trial may be under way.
func (s *Services) labelReuse() {
	live := s.askers[liveAsker]
	if live != nil && slices.ContainsFunc(live.recording.Used(), func(r systemone.Receipt) bool { return r.Reused }) {
		live.evidence = jev.Reused
	}
	for _, model := range s.models {
		if model.recorder.HasReused() {
			*model.evidence = jev.Reused
		}
	}
}

// countReused counts the requests that were not made, because an earlier run had recorded their answers.
func (s *Services) countReused() int {
	return len(slices.DeleteFunc(s.used(), func(u usedRequest) bool { return !u.Reused }))
}

// withoutReuse returns the labels as they would be if no answer had been reused.
func withoutReuse(labels []Label) []Label {
	labels = slices.Clone(labels)
	for i := range labels {
		if orZero(labels[i].Evidence) == jev.Reused {
			labels[i].Evidence = new(jev.Live)
		}
	}
	return labels
}

// addReuse marks the arms that reused answers in another shard of the run, whose labels are given.
func (m *Manifest) addReuse(labels []Label) {
	for i, label := range labels {
		if orZero(label.Evidence) == jev.Reused {
			m.Arms[i].Evidence = label.Evidence
		}
	}
}
