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

	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/strategy"
)

// An endpoint is the loopback server at which a program asks Jev.
type endpoint struct {
	// variables give the program the server's URL and key.
	variables []string
	current   atomic.Pointer[compaction]
	asked     atomic.Bool
	close     func() error
}

func openEndpoint(askerName string, isReal bool) (*endpoint, error) {
	listener, url, err := stub.Listen("127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	key := rand.Text()
	e := &endpoint{variables: []string{systemone.URLVariable + "=" + url, systemone.KeyVariable + "=" + key}}
	server := &stub.Server{Name: askerName, Proxy: isReal, Key: key, Asker: e}
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx, listener) }()
	e.close = sync.OnceValue(func() error {
		cancel()
		return <-served
	})
	return e, nil
}

// Ask passes a request on to the asker of the compaction that is under way.
func (e *endpoint) Ask(_ context.Context, request *jev.Request) (*jev.Reply, error) {
	c := e.current.Load()
	if c == nil {
		return nil, errors.New("no compaction is under way")
	}
	e.asked.Store(true)
	return c.ask(request)
}

// A compaction answers and times the requests that a program makes about one past.
type compaction struct {
	ctx   context.Context
	past  *strategy.Past
	asker jev.Asker

	mu sync.Mutex
	// waited is the longest that a request really took.
	waited time.Duration
	// latency is the longest that a reply reported, or nil if there was no reply.
	latency *time.Duration
	// err is the asker's fatal error, or else its last.
	err error
}

func (c *compaction) ask(request *jev.Request) (*jev.Reply, error) {
	c.describe(request)
	start := time.Now()
	reply, err := c.asker.Ask(c.ctx, request)
	took := time.Since(start)

	c.mu.Lock()
	defer c.mu.Unlock()
	c.waited = max(c.waited, took)
	if err != nil {
		if !fatal.Is(c.err) {
			c.err = err
		}
		return nil, err
	}
	if latency := cmp.Or(reply.Latency, took); c.latency == nil || latency > *c.latency {
		c.latency = &latency
	}
	return reply, nil
}

// describe fills in the fields of a request that are not sent. The plugin's keys name a call:
// result_t7 asks about the result of the seventh. So a stub answers as it would answer our own engine.
func (c *compaction) describe(request *jev.Request) {
	calls := c.past.Calls
	request.Uncut = c.past.Messages
	for i, q := range request.Questions {
		kind, number, _ := strings.Cut(q.Key, "_t")
		n, err := strconv.Atoi(number)
		if err != nil || n < 1 || n > len(calls) || kind != "call" && kind != "result" {
			continue
		}
		request.Session = prune.Session(c.past.Messages, calls[0])
		request.Questions[i].About = prune.Subject(calls[n-1], jstext.Len(calls[n-1].Result.Text), kind == "result")
	}
}

// timing splits the time that the program took between its own work and the asker. It also returns the asker's error, if any.
func (c *compaction) timing(took time.Duration) (*strategy.Timing, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return &strategy.Timing{Local: max(took-c.waited, 1), Asker: c.latency}, c.err
}
