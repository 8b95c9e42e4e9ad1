package service

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/chat"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/location"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/recorder"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/record"
)

// Services opens askers and models as they are named, and holds them until Close.
type Services struct {
	access  Access
	seed    uint64
	model   string
	files   location.Finder
	options *recorder.Options

	askers map[string]*Asker
	live   []liveService
	// recordings has every open recording, with the name of its asker, or "" if it is of models.
	recordings map[recording]string
	// replies is the recording of live models, or nil. replays has those that are replayed, by path.
	replies *chat.Recording
	replays map[string]*chat.Recording
	// queues has one for each server of live models, by host.
	queues map[string]*chat.Queue
}

// New opens nothing yet. model, if set, is the version of Jev to ask for.
func New(access Access, seed uint64, model string, files location.Finder) *Services {
	keys := append(systemone.Keys(access.Getenv), strings.TrimSpace(access.Getenv(chat.KeyVariable)))
	// A stand-in such as "none" would mask an ordinary word.
	keys = slices.DeleteFunc(keys, func(key string) bool { return len(key) < 8 })
	options := &recorder.Options{
		Limiter:  recorder.NewLimiter(access.Concurrency, access.MaxCost),
		Secrets:  &redact.Finder{Known: keys},
		Timeout:  access.Timeout,
		Rate:     access.Rate,
		Prices:   cmp.Or(access.Prices, price.BuiltIn()),
		ReuseAny: access.Reuse,
	}
	options.Limiter.OnSend = access.OnSend
	if access.DryRun {
		options.DryRun = &recorder.DryRun{KeepPayloads: access.ShowPayloads}
	}
	return &Services{
		access: access, seed: seed, model: model, files: files, options: options,
		askers: map[string]*Asker{}, recordings: map[recording]string{}, replays: map[string]*chat.Recording{},
		queues: map[string]*chat.Queue{},
	}
}

// Close releases every recording.
func (s *Services) Close() (err error) {
	for recording := range s.recordings {
		err = errors.Join(err, recording.Close())
	}
	clear(s.recordings)
	return err
}

// IsLive reports whether anything is open that sends requests.
func (s *Services) IsLive() bool { return len(s.live) > 0 }

// Concurrency is the most requests in flight.
func (s *Services) Concurrency() int { return s.access.Concurrency }

// Secrets finds what must be masked, the user's own keys included.
func (s *Services) Secrets() *redact.Finder { return s.options.Secrets }

// JevKeys returns the keys to Jev that the environment has.
func (s *Services) JevKeys() []string { return systemone.Keys(s.access.Getenv) }

// Keys returns every key that the environment has, to Jev or to a model.
func (s *Services) Keys() []string { return append(s.JevKeys(), s.options.Secrets.Known...) }

// JevCost returns the dollars that Jev charges for so many tokens of input.
func (s *Services) JevCost(tokens int) float64 { return s.options.Prices.Jev().Cost(tokens, 0) }

// Receipt tells what was spent, what was reused and where the answers are. It is empty if nothing could be sent.
func (s *Services) Receipt() string {
	if !s.IsLive() || s.access.DryRun {
		return ""
	}
	receipt := fmt.Sprintf("spent about $%.4f", s.options.Limiter.Spent())
	if reused := list.Filter(s.Used(), func(r record.Request) bool { return r.Reused }); len(reused) > 0 {
		receipt += "; reused the recorded answers to " + prose.Plural(len(reused), "request") +
			" (to ask afresh, name a new file with --record)"
	}
	if a := s.askers[spec.LiveAsker]; a != nil {
		receipt += fmt.Sprintf("; the answers are in %s, which holds no transcript text (--asker replay:%[1]s)", s.access.Record)
		if a.supersedes {
			receipt += "; its answers from another server were not reused, and a replay now prefers this run's"
		}
	}
	if s.replies != nil {
		receipt += fmt.Sprintf("; what models said is in %s, which QUOTES TRANSCRIPTS, so keep it private", s.access.privateRecord())
	}
	return receipt
}
