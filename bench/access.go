package bench

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jevbench/jevbench/internal/chat"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/jev"
)

// Access says how services are reached, if the configuration names any. It is not saved with a run.
type Access struct {
	// BaseURL is Jev's root or whole URL, or empty for the environment's or the official one.
	BaseURL string
	// Record is the file of Jev's answers. What models say goes into [Access.PrivateRecord].
	Record string
	// MaxCost is in dollars, for this run alone.
	MaxCost     float64
	Concurrency int
	// Rate is the most requests a second. Timeout is for one attempt to ask Jev.
	Rate    float64
	Timeout time.Duration
	// DryRun sends and writes nothing. With ShowPayloads it keeps what it would have sent.
	DryRun, ShowPayloads bool
	Getenv               func(string) string
	// OnOpen, if set, is told when there is something that only [Services.Close] ends safely, such as a program or a paid request.
	OnOpen func()
	// SavedRun, if set, is the folder of the run that is being repeated. Its relative paths are also looked for from each folder above it.
	SavedRun string
}

// DefaultAccess returns the settings that the command uses unless told otherwise.
func DefaultAccess() Access {
	return Access{Record: "jevbench-recording.jsonl", MaxCost: 1, Concurrency: 8, Rate: 200, Timeout: 10 * time.Second, Getenv: os.Getenv}
}

// PrivateRecord is the file of what models said, which quotes transcripts.
func (a *Access) PrivateRecord() string {
	return strings.TrimSuffix(a.Record, ".jsonl") + ".private.jsonl"
}

// locate returns where a file of the configuration is.
func (a *Access) locate(path string) string {
	if _, err := os.Stat(path); err == nil {
		return path
	}
	return a.nearSavedRun(path)
}

func (a *Access) nearSavedRun(path string) string {
	if a.SavedRun == "" || filepath.IsAbs(path) {
		return path
	}
	for folder, _ := filepath.Abs(a.SavedRun); folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		if found, err := os.Stat(filepath.Join(folder, path)); err == nil {
			if here, err := os.Stat(path); err == nil && os.SameFile(found, here) {
				break
			}
			return filepath.Join(folder, path)
		}
	}
	return path
}

// Services opens askers and models as they are named, and holds them until Close.
type Services struct {
	access Access
	seed   uint64
	model  string
	outlet *remote.Outlet

	askers  map[string]*asker
	chats   map[string]*chat.Recording
	closers []io.Closer
	// live is set once anything is open that sends requests.
	live, writesPrivately bool
}

// NewServices opens nothing yet. model, if set, is the version of Jev to ask for.
func NewServices(access Access, seed uint64, model string) *Services {
	keys := append(jev.Keys(access.Getenv), strings.TrimSpace(access.Getenv(chat.KeyVariable)))
	// A stand-in such as "none" would mask an ordinary word.
	keys = slices.DeleteFunc(keys, func(key string) bool { return len(key) < 8 })
	outlet := &remote.Outlet{
		Gate: remote.NewGate(access.Concurrency, access.MaxCost), Secrets: &redact.Finder{Known: keys}, Timeout: access.Timeout, Rate: access.Rate,
	}
	if access.DryRun {
		outlet.DryRun = &remote.DryRun{KeepPayloads: access.ShowPayloads}
	}
	return &Services{access: access, seed: seed, model: model, outlet: outlet, askers: map[string]*asker{}, chats: map[string]*chat.Recording{}}
}

// keep holds something open until Close.
func (s *Services) keep(closer io.Closer) {
	if s.closers = append(s.closers, closer); s.access.OnOpen != nil {
		s.access.OnOpen()
	}
}

// Close ends every program and releases every recording.
func (s *Services) Close() (err error) {
	for _, closer := range slices.Backward(s.closers) {
		err = errors.Join(err, closer.Close())
	}
	s.closers = nil
	return err
}

// Receipt tells what was spent and where the answers are, or is empty if nothing could be sent.
func (s *Services) Receipt() string {
	if !s.live || s.access.DryRun {
		return ""
	}
	receipt := fmt.Sprintf("spent about $%.4f", s.outlet.Gate.Spent())
	if s.askers[liveAsker] != nil {
		receipt += fmt.Sprintf("; Jev's answers are in %s, which holds no transcript text (--asker replay:%[1]s)", s.access.Record)
	}
	if s.writesPrivately {
		receipt += fmt.Sprintf("; what models said is in %s, which QUOTES TRANSCRIPTS, so keep it private", s.access.PrivateRecord())
	}
	return receipt
}

// A Plan is what a dry run would have sent.
type Plan struct {
	Services []PlannedService `json:"services"`
	MaxCost  float64          `json:"max_cost"`
	// Payloads are given on request, exactly as they would be sent.
	Payloads []string `json:"payloads,omitzero"`
}

// A PlannedService totals the requests to one address that are not recorded yet.
type PlannedService struct {
	To       string `json:"to"`
	Requests int    `json:"requests"`
	// Tokens and Cost are estimates, for input alone.
	Tokens  int     `json:"tokens"`
	Cost    float64 `json:"cost"`
	Secrets int     `json:"secrets_masked"`
}

// Plan returns what a dry run has collected, or nil if this is none.
func (s *Services) Plan() *Plan {
	if s.outlet.DryRun == nil {
		return nil
	}
	plan := &Plan{MaxCost: s.access.MaxCost}
	for _, p := range s.outlet.DryRun.Planned() {
		if n := len(plan.Services); n == 0 || plan.Services[n-1].To != p.To {
			plan.Services = append(plan.Services, PlannedService{To: p.To})
		}
		total := &plan.Services[len(plan.Services)-1]
		total.Requests, total.Tokens, total.Cost, total.Secrets = total.Requests+1, total.Tokens+p.Tokens, total.Cost+p.Cost, total.Secrets+p.Secrets
		if s.access.ShowPayloads {
			plan.Payloads = append(plan.Payloads, p.Payload)
		}
	}
	return plan
}
