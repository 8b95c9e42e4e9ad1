// Package systemone asks Jev through the System One API, and records and replays its answers.
package systemone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/jev"
)

// unnamedModel stands for the version of a reply that gives none.
const unnamedModel = "unnamed"

// A Client sends requests exactly as they are, with the official retry policy.
// A [Recorder] adds what makes that safe: masking, limits and a recording.
type Client struct {
	endpoint *Endpoint
	http     *http.Client
	// server is what the server said of itself in its last response, or nil before the first.
	server atomic.Pointer[Server]
	probe  sync.Once
}

// NewClient returns a client that gives each attempt timeout, and makes at most perSecond of them a second.
func NewClient(endpoint *Endpoint, timeout time.Duration, perSecond float64) (*Client, error) {
	if endpoint.missingKey != "" {
		return nil, fmt.Errorf("asking %s needs a key in %s; --dry-run needs none", endpoint.URL.Hostname(), endpoint.missingKey)
	}
	return &Client{endpoint: endpoint, http: remote.NewClient(timeout, perSecond)}, nil
}

// Ask returns an answer to every question. Its error is a [*jev.Error], a fatal one or the context's.
func (c *Client) Ask(ctx context.Context, request *jev.Request) (*jev.Reply, error) {
	ctx, trace := remote.WithTrace(ctx)
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint.String(), strings.NewReader(jevjson.Request(request)))
	if err != nil {
		return nil, err
	}
	key := c.endpoint.key
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set("Accept", "application/json")
	if key != "" {
		post.Header.Set("Authorization", "Bearer "+key)
	}
	response, err := c.http.Do(post)
	if err != nil {
		return nil, transportError(ctx, err, key)
	}
	c.server.Store(readServer(response.Header))
	if response.StatusCode/100 != 2 {
		return nil, statusError(response.StatusCode, trace.Body, key)
	}
	reply, err := jevjson.ParseReply(trace.Body, request.Questions)
	if err != nil {
		return nil, &jev.Error{Failure: jev.BadReply, Detail: remote.Scrub(err.Error(), key)}
	}
	reply.Model = cmp.Or(remote.ScrubModel(reply.Model, key), unnamedModel)
	reply.Latency = trace.Latency
	reply.Reused = response.Header.Get(ReusedHeader) != ""
	return reply, nil
}

func transportError(ctx context.Context, err error, key string) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		err = wrapper.Err
	}
	switch {
	case fatal.Is(err):
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return &jev.Error{Failure: jev.Unavailable, Detail: "no reply in time; see --timeout"}
	}
	return &jev.Error{Failure: jev.Unavailable, Detail: remote.Scrub(err.Error(), key)}
}
