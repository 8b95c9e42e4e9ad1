package service

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/public"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
)

// An Asker is a source of answers with the labels that results carry.
type Asker struct {
	// Asker is nil for the oracle, which is made for each trial.
	jev.Asker
	Name     string
	Evidence jev.Evidence

	isRecorded bool
	// supersedes is set if it is live, and its recording has answers of another service.
	supersedes bool
}

// IsRecorded reports whether the answers are those of a service, live or replayed.
func (a *Asker) IsRecorded() bool { return a.isRecorded }

// AskerNames lists the askers that can be named.
func AskerNames() []string {
	return []string{
		spec.DefaultAsker, "stub:keep", "stub:truncate", "stub:drop", "stub:random",
		spec.OracleAsker, spec.ReplayPrefix + "FILE", spec.LiveAsker,
	}
}

// asker opens the asker with this name, once.
func (s *Services) asker(name string) (*Asker, error) {
	if a := s.askers[name]; a != nil {
		return a, nil
	}
	a := &Asker{Name: public.AskerLabel(name), Evidence: jev.Stubbed}
	var err error
	switch name {
	case "stub:keep":
		a.Asker = stub.Keep()
	case "stub:truncate":
		a.Asker = stub.Truncate()
	case "stub:drop":
		a.Asker = stub.Drop()
	case "stub:random":
		a.Asker = stub.Random(s.seed)
	case spec.DefaultAsker:
		a.Asker, a.Evidence = stub.Sim(s.seed), jev.Simulated
	case spec.OracleAsker:
		a.Evidence = jev.Foreseen
	case spec.LiveAsker:
		err = s.openLive(a)
	default:
		err = s.openReplay(a, name)
	}
	if err != nil {
		return nil, err
	}
	s.askers[name] = a
	return a, nil
}

func (s *Services) openLive(a *Asker) error {
	endpoint, err := systemone.NewEndpoint(s.access.BaseURL, s.model, s.access.Getenv)
	if err != nil {
		return err
	}
	live, err := systemone.NewRecorder(s.access.Record, endpoint, s.options)
	if err != nil {
		return err
	}
	live.Limits = systemone.Limits{Questions: s.access.MaxQuestions, Bytes: s.access.MaxRequestBytes}
	*a = Asker{Asker: live, Name: a.Name, Evidence: jev.Live, isRecorded: true, supersedes: live.Supersedes}
	s.recordings[live.Recording] = a.Name
	s.live = append(s.live, liveService{live.HasReused, &a.Evidence})
	return nil
}

func (s *Services) openReplay(a *Asker, name string) error {
	path, isReplay := strings.CutPrefix(name, spec.ReplayPrefix)
	if !isReplay || path == "" {
		return suggest.Unknown("asker", name, AskerNames())
	}
	recording, err := systemone.ReadRecording(s.files.Locate(path))
	if err != nil {
		return err
	}
	*a = Asker{Asker: recording.Replay(s.model), Name: a.Name, Evidence: jev.Replayed, isRecorded: true}
	s.recordings[recording] = a.Name
	return nil
}

// OpenAskers returns one asker for each distinct name.
func (s *Services) OpenAskers(names []string) ([]*Asker, error) {
	if len(names) == 0 {
		names = []string{spec.DefaultAsker}
	}
	var askers []*Asker
	for _, name := range names {
		a, err := s.asker(name)
		switch {
		case err != nil:
			return nil, err
		case slices.Contains(askers, a):
		case slices.ContainsFunc(askers, func(other *Asker) bool { return other.Name == a.Name }):
			return nil, fmt.Errorf("two recordings would both be shown as %s; rename one", a.Name)
		default:
			askers = append(askers, a)
		}
	}
	return askers, nil
}

// Server returns a System One server with the named asker behind it.
func (s *Services) Server(askerName string) (*stub.Server, error) {
	a, err := s.asker(askerName)
	switch {
	case err != nil:
		return nil, err
	case a.Asker == nil:
		return nil, errors.New("the oracle needs a transcript's future, which a server does not have")
	}
	self := systemone.Server{Instance: rand.Text(), Free: a.Name != spec.LiveAsker}
	return &stub.Server{Asker: a.Asker, Name: a.Name, Proxy: a.isRecorded, Self: self, Seed: s.seed}, nil
}
