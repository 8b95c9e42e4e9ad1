package bench

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/chat"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/internal/systemone"
)

// Services opens askers and models as they are named, and holds them until Close.
type Services struct {
	access Access
	seed   uint64
	model  string
	outlet *remote.Outlet

	askers  map[string]*asker
	chats   map[string]*chat.Recording
	models  []liveModel
	closers []io.Closer
	// live is set once anything is open that sends requests.
	live, writesPrivately bool
}

// NewServices opens nothing yet. model, if set, is the version of Jev to ask for.
func NewServices(access Access, seed uint64, model string) *Services {
	keys := append(systemone.Keys(access.Getenv), strings.TrimSpace(access.Getenv(chat.KeyVariable)))
	// A stand-in such as "none" would mask an ordinary word.
	keys = slices.DeleteFunc(keys, func(key string) bool { return len(key) < 8 })
	outlet := &remote.Outlet{
		Gate: remote.NewGate(access.Concurrency, access.MaxCost), Secrets: &redact.Finder{Known: keys}, Timeout: access.Timeout, Rate: access.Rate,
		Prices: cmp.Or(access.Prices, price.BuiltIn()), ReuseAny: access.Reuse,
	}
	if outlet.Gate.OnEnter = access.OnSend; access.DryRun {
		outlet.DryRun = &remote.DryRun{KeepPayloads: access.ShowPayloads}
	}
	return &Services{access: access, seed: seed, model: model, outlet: outlet, askers: map[string]*asker{}, chats: map[string]*chat.Recording{}}
}

// Close ends every program and releases every recording.
func (s *Services) Close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer.Close())
	}
	s.closers = nil
	return err
}

// jevCost returns the dollars that Jev charges for so many tokens of input.
func (s *Services) jevCost(tokens int) float64 { return s.outlet.Prices.Jev().Cost(tokens, 0) }

// Receipt tells what was spent, what was reused and where the answers are, or is empty if nothing could be sent.
func (s *Services) Receipt() string {
	if !s.live || s.access.DryRun {
		return ""
	}
	receipt := fmt.Sprintf("spent about $%.4f", s.outlet.Gate.Spent())
	if reused := s.countReused(); reused > 0 {
		receipt += "; reused the recorded answers to " + prose.Plural(reused, "request") + " (to ask afresh, name a new file with --record)"
	}
	if a := s.askers[liveAsker]; a != nil {
		receipt += fmt.Sprintf("; the answers are in %s, which holds no transcript text (--asker replay:%[1]s)", s.access.Record)
		if a.supersedes {
			receipt += "; its answers from another server were not reused, and a replay now prefers this run's"
		}
	}
	if s.writesPrivately {
		receipt += fmt.Sprintf("; what models said is in %s, which QUOTES TRANSCRIPTS, so keep it private", s.access.PrivateRecord())
	}
	return receipt
}
