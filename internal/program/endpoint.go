package program

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/strategy"
)

// A privateEndpoint is where a program asks Jev.
type privateEndpoint struct {
	variables []string
	current   atomic.Pointer[visit]
	asked     atomic.Bool
	close     func() error
}

func openEndpoint(askerName string, isReal bool) (*privateEndpoint, error) {
	listener, url, err := stub.Listen("127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	key := rand.Text()
	e := &privateEndpoint{variables: []string{systemone.URLVariable + "=" + url, systemone.KeyVariable + "=" + key}}
	server := &stub.Server{Name: askerName, Proxy: isReal, Key: key, Asker: jev.AskerFunc(func(_ context.Context, request *jev.Request) (*jev.Reply, error) {
		if v := e.current.Load(); v != nil {
			return v.ask(request)
		}
		return nil, errors.New("no compaction is under way")
	})}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx, listener) }()
	e.close = sync.OnceValue(func() error { cancel(); return <-served })
	return e, nil
}

// A visit is the asking that goes with one compaction.
type visit struct {
	ctx      context.Context
	endpoint *privateEndpoint
	past     *strategy.Past
	asker    jev.Asker

	mu sync.Mutex
	// waited is the longest that a request really took, and latency the longest that one is taken to have.
	waited  time.Duration
	latency *time.Duration
	err     error
}

func (e *privateEndpoint) admit(ctx context.Context, past *strategy.Past, asker jev.Asker) *visit {
	v := &visit{ctx: ctx, endpoint: e, past: past, asker: asker}
	e.current.Store(v)
	return v
}

func (v *visit) ask(request *jev.Request) (*jev.Reply, error) {
	v.endpoint.asked.Store(true)
	v.describe(request)
	start := time.Now()
	reply, err := v.asker.Ask(v.ctx, request)
	took := time.Since(start)

	v.mu.Lock()
	defer v.mu.Unlock()
	if v.waited = max(v.waited, took); err == nil {
		v.latency = new(max(cmp.Or(reply.Latency, took), *cmp.Or(v.latency, new(time.Duration))))
	} else if !remote.IsFatal(v.err) {
		v.err = err
	}
	return reply, err
}

// describe adds what the wire leaves out. A key of the plugin's, such as
// result_t7, names a call, so stubs answer it as they would answer our own engine.
func (v *visit) describe(request *jev.Request) {
	calls := v.past.Calls
	request.Uncut = redact.Texts(v.past.Messages)
	for i, q := range request.Questions {
		kind, number, _ := strings.Cut(q.Key, "_t")
		if n, err := strconv.Atoi(number); err == nil && 1 <= n && n <= len(calls) && (kind == "call" || kind == "result") {
			request.Session = prune.Session(v.past.Messages, calls[0])
			request.Questions[i].About = prune.Subject(calls[n-1], jstext.Len(calls[n-1].Result.Text), kind == "result")
		}
	}
}

func (v *visit) end() (waited time.Duration, latency *time.Duration, err error) {
	v.endpoint.current.Store(nil)
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.waited, v.latency, v.err
}
