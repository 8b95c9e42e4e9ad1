package service

import (
	"github.com/jevbench/jevbench/internal/recorder"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/record"
)

// A recording is one that is open, of Jev's answers or of a model's replies.
type recording interface {
	Used() []recorder.Use
	Close() error
}

// A liveService is an asker or a model that sends requests, with the evidence that the labels of its arms point to.
type liveService struct {
	hasReused func() bool
	evidence  *jev.Evidence
}

// Used returns the recorded requests whose answers have been given. It also calls [Services.LabelReuse].
func (s *Services) Used() (all []record.Request) {
	s.LabelReuse()
	for recording, asker := range s.recordings {
		for _, u := range recording.Used() {
			all = append(all, record.Request{
				Asker: asker, Version: u.Version, Route: u.Route, Hash: u.Hash, Secrets: u.Secrets, Usage: u.Usage, Reused: u.Reused,
			})
		}
	}
	return record.DistinctRequests(all)
}

// LabelReuse changes "live" to "reused" for each asker and model that has given an answer of an earlier run.
// Labels point to the evidence of their asker or model, so they all follow. No trial may be under way.
func (s *Services) LabelReuse() {
	for _, live := range s.live {
		if live.hasReused() {
			*live.evidence = jev.Reused
		}
	}
}
