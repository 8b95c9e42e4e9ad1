// Package remote reaches a service over HTTP: it checks the URL and the key, retries, and keeps the key out of messages.
package remote

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/time/rate"

	"github.com/jevbench/jevbench/internal/fatal"
)

// The retry policy is that of TypeSafe's own SDK.
const (
	retries      = 2
	firstWait    = 500 * time.Millisecond
	longestWait  = 5 * time.Second
	longestHint  = time.Minute
	maxReplySize = 16 << 20
)

// NewClient returns a client that retries, follows no redirect, gives each
// attempt timeout to deliver its whole reply, and makes at most perSecond attempts a second.
// A response's body is already in memory, and need not be closed.
func NewClient(timeout time.Duration, perSecond float64) *http.Client {
	noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	base := http.DefaultTransport.(*http.Transport).Clone()
	base.MaxIdleConnsPerHost = base.MaxIdleConns
	attempts := &attempter{base: base, timeout: timeout, limiter: rate.NewLimiter(rate.Limit(perSecond), 1)}

	retrier := retryablehttp.NewClient()
	retrier.HTTPClient = &http.Client{Transport: attempts, CheckRedirect: noRedirect}
	retrier.Logger = nil
	retrier.RetryMax = retries
	retrier.ErrorHandler = retryablehttp.PassthroughErrorHandler
	retrier.CheckRetry = func(ctx context.Context, response *http.Response, err error) (bool, error) {
		return ctx.Err() == nil && (err != nil || IsRetried(response.StatusCode)), nil
	}
	retrier.RetryWaitMin, retrier.RetryWaitMax = firstWait, longestWait
	retrier.Backoff = backoff
	retrier.RequestLogHook = func(_ retryablehttp.Logger, request *http.Request, attempt int) {
		if attempt > 0 {
			request.Header.Set("X-TypeSafe-Retry-Count", strconv.Itoa(attempt))
		}
	}
	return &http.Client{Transport: &unreachableIsFatal{next: &retryablehttp.RoundTripper{Client: retrier}}, CheckRedirect: noRedirect}
}

// IsRetried reports whether a status may be different next time.
func IsRetried(status int) bool {
	return status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status/100 == 5
}

// backoff returns how long to wait after a failed attempt, counted from 0. response may be nil.
func backoff(first, longest time.Duration, attempt int, response *http.Response) time.Duration {
	if response != nil {
		if hint, given := retryHint(response.Header); given && hint <= longestHint {
			return hint
		}
	}
	wait := min(first<<min(attempt, 8), longest)
	return wait - rand.N(wait/4)
}

func retryHint(header http.Header) (time.Duration, bool) {
	if hint, err := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); err == nil && hint >= 0 {
		return hint, true
	}
	if hint, err := time.ParseDuration(header.Get("Retry-After") + "s"); err == nil && hint >= 0 {
		return hint, true
	}
	date, err := http.ParseTime(header.Get("Retry-After"))
	return max(0, time.Until(date)), err == nil
}

// An attempter makes one attempt, and reads its reply within the time allowed.
type attempter struct {
	base    http.RoundTripper
	timeout time.Duration
	limiter *rate.Limiter
}

// A Trace describes the attempts at one request.
type Trace struct {
	// Latency and Body are those of the last attempt that got a response.
	Latency time.Duration
	Body    []byte
	// TimeOuts counts the attempts that got none in time.
	TimeOuts int
}

type traceKey struct{}

// WithTrace returns a context for one request, and the trace that a client fills in under it. If ctx has a trace already, it is shared.
func WithTrace(ctx context.Context) (context.Context, *Trace) {
	if trace, ok := ctx.Value(traceKey{}).(*Trace); ok {
		return ctx, trace
	}
	trace := &Trace{}
	return context.WithValue(ctx, traceKey{}, trace), trace
}

func (a *attempter) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := a.limiter.Wait(request.Context()); err != nil {
		return nil, err
	}
	// Once sent, a request is paid for, so its reply is awaited even if the run is ending.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(request.Context()), a.timeout)
	defer cancel()
	ctx, trace := WithTrace(ctx)
	defer func() {
		if ctx.Err() != nil {
			trace.TimeOuts++
		}
	}()
	request = request.Clone(ctx)
	request.Header.Set("User-Agent", "jevbench")
	start := time.Now()
	response, err := a.base.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplySize))
	if err = errors.Join(err, response.Body.Close()); err != nil {
		return nil, err
	}
	trace.Latency = time.Since(start)
	trace.Body = body
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

// unreachableIsFatal ends the run if the service has never been reached: the address is wrong, or it is not running.
type unreachableIsFatal struct {
	next    http.RoundTripper
	reached atomic.Bool
}

func (u *unreachableIsFatal) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := u.next.RoundTrip(request)
	if err == nil {
		u.reached.Store(true)
	} else if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" && !u.reached.Load() {
		return nil, fatal.Errorf("cannot reach %s: %w", request.URL.Host, op.Err)
	}
	return response, err
}
