package service

import (
	"slices"

	"github.com/jevbench/jevbench/internal/optional"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
)

// Used returns the recorded requests whose answers have been given. It also calls [Services.LabelReuse].
func (s *Services) Used() (all []record.Request) {
	s.LabelReuse()
	for _, a := range s.askers {
		if a.recording == nil {
			continue
		}
		for _, e := range a.recording.Used() {
			all = append(all, record.Request{
				Asker:   a.Name,
				Version: e.Version,
				Route:   e.Route,
				Hash:    e.Hash,
				Secrets: e.Sent.Secrets,
				Usage:   [4]int{e.Sent.Heuristic, e.Sent.Bytes, e.Sent.O200k, optional.Value(e.Usage.InputTokens)},
				Reused:  e.Reused && a.Name == spec.LiveAsker,
			})
		}
	}
	for _, recording := range s.chats {
		for _, use := range recording.Used() {
			all = append(all, record.Request{Version: use.Version, Hash: use.Hash, Secrets: use.Secrets, Reused: use.Reused})
		}
	}
	return record.DistinctRequests(all)
}

// LabelReuse changes "live" to "reused" for each asker and model that has given an answer of an earlier run.
// Labels point to the evidence of their asker or model, so they all follow. No trial may be under way.
func (s *Services) LabelReuse() {
	live := s.askers[spec.LiveAsker]
	if live != nil && slices.ContainsFunc(live.recording.Used(), func(r systemone.Receipt) bool { return r.Reused }) {
		live.Evidence = jev.Reused
	}
	for _, model := range s.models {
		if model.recorder.HasReused() {
			*model.evidence = jev.Reused
		}
	}
}
