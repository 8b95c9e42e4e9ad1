package bench

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/oracle"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/internal/suggest"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
)

const (
	// DefaultAsker answers when no asker is named.
	DefaultAsker = "sim"
	oracleAsker  = "oracle"
	liveAsker    = "live"
	replayPrefix = "replay:"
)

// An asker is a source of answers with the labels that results carry.
type asker struct {
	// Asker is nil for the oracle, which is made for each trial.
	jev.Asker
	name      string
	evidence  jev.Evidence
	recording *systemone.Recording
	// supersedes is set if it is live, and its recording has answers of another service.
	supersedes bool
}

func (a *asker) in(t *Trial) jev.Asker {
	answering := a.Asker
	if answering == nil {
		answering = oracle.Asker(t.Quiz, t.Past)
	}
	if t.listener != nil {
		return t.listener.to(answering)
	}
	return answering
}

// AskerNames lists the askers that can be named.
func AskerNames() []string {
	return []string{DefaultAsker, "stub:keep", "stub:truncate", "stub:drop", "stub:random", oracleAsker, replayPrefix + "FILE", liveAsker}
}

// asker opens the asker with this name, once.
func (s *Services) asker(name string) (*asker, error) {
	if a := s.askers[name]; a != nil {
		return a, nil
	}
	a := &asker{name: askerLabel(name), evidence: jev.Stubbed}
	var err error
	switch path, replays := strings.CutPrefix(name, replayPrefix); {
	case name == "stub:keep":
		a.Asker = stub.Keep()
	case name == "stub:truncate":
		a.Asker = stub.Truncate()
	case name == "stub:drop":
		a.Asker = stub.Drop()
	case name == "stub:random":
		a.Asker = stub.Random(s.seed)
	case name == DefaultAsker:
		a.Asker, a.evidence = stub.Sim(s.seed), jev.Simulated
	case name == oracleAsker:
		a.evidence = jev.Foreseen
	case name == liveAsker:
		err = s.openLive(a)
	case replays && path != "":
		if a.recording, err = systemone.ReadRecording(s.access.locate(path)); err == nil {
			a.Asker, a.evidence = a.recording.Replay(s.model), jev.Replayed
		}
	default:
		err = suggest.Unknown("asker", name, AskerNames())
	}
	if err != nil {
		return nil, err
	}
	s.askers[name] = a
	return a, nil
}

func (s *Services) openLive(a *asker) error {
	endpoint, err := systemone.NewEndpoint(s.access.BaseURL, s.model, s.access.Getenv)
	if err != nil {
		return err
	}
	recorder, err := systemone.NewRecorder(s.access.Record, endpoint, s.outlet)
	if err != nil {
		return err
	}
	a.Asker, a.evidence, a.recording = recorder, jev.Live, recorder.Recording
	a.supersedes = recorder.Supersedes
	s.closers, s.live = append(s.closers, recorder), true
	return nil
}

// openAskers returns one asker for each distinct name.
func (s *Services) openAskers(names []string) ([]*asker, error) {
	if len(names) == 0 {
		names = []string{DefaultAsker}
	}
	var askers []*asker
	for _, name := range names {
		a, err := s.asker(name)
		switch {
		case err != nil:
			return nil, err
		case slices.Contains(askers, a):
		case slices.ContainsFunc(askers, func(other *asker) bool { return other.name == a.name }):
			return nil, fmt.Errorf("two recordings would both be shown as %s; rename one", a.name)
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
	self := systemone.Server{Instance: rand.Text(), Free: a.name != liveAsker}
	return &stub.Server{Asker: a.Asker, Name: a.name, Proxy: a.recording != nil, Self: self, Seed: s.seed}, nil
}
