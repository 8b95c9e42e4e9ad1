package stub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/recorder"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
)

// A Server puts an asker behind the System One API, with its limits and errors.
// It answers yes/no and choice questions.
type Server struct {
	Asker jev.Asker
	// Name is given as the model of any reply that names none, so that a stub is never taken for Jev.
	Name string
	// Proxy is set if Asker is a real service or its recording. The server then leaves it to check the model and the size.
	Proxy bool
	// Self, if it has an Instance, is sent with every response.
	Self systemone.Server
	// Key, if set, is the only one accepted.
	Key string
	// Delay is added to every request. Faults are drawn from Seed and the number of requests so far.
	Delay  time.Duration
	Faults []Fault
	Seed   uint64
	// OnError, if set, is told of each error of the asker's.
	OnError func(error)

	requests atomic.Int64
}

// Listen opens a port on a loopback address, such as 127.0.0.1:0, and returns it with its URL.
func Listen(address string) (net.Listener, string, error) {
	if host, _, err := net.SplitHostPort(address); err != nil || !remote.IsLoopback(host) {
		return nil, "", fmt.Errorf("%q is not a loopback address with a port, such as 127.0.0.1:8787", address)
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, "", err
	}
	return listener, "http://" + listener.Addr().String(), nil
}

// Serve answers on listener until ctx ends, and then finishes the requests in hand.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := &http.Server{Handler: s, ReadHeaderTimeout: 10 * time.Second, BaseContext: func(net.Listener) context.Context { return ctx }}
	stopped := make(chan error, 1)
	go func() { stopped <- server.Serve(listener) }()
	select {
	case err := <-stopped:
		return err
	case <-ctx.Done():
		deadline, cancel := context.WithTimeout(context.WithoutCancel(ctx), 15*time.Second)
		defer cancel()
		return server.Shutdown(deadline)
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Self.Describe(w.Header())
	if r.Method == http.MethodHead {
		return
	}
	number := strconv.FormatInt(s.requests.Add(1), 10)
	reply := s.reply(w.Header(), r, number)
	w.Header().Set("Content-Type", "application/json")
	if strings.HasPrefix(reply.body, "<") {
		w.Header().Set("Content-Type", "text/html")
	}
	w.Header().Set("X-Typesafe-Request-Id", "jevbench_"+number)
	w.WriteHeader(reply.status)
	_, _ = io.WriteString(w, reply.body) // The client may have gone.
}

var knownModel = regexp.MustCompile(`^(~?typesafe(-ai)?/)?jev(-(latest|preview|1\.1[34](\.0)?))?$`)

const modelList = `{"models":[{"name":"jev-latest","description":"Answered by jevbench","release_date":"2026-10-14"},` +
	`{"name":"jev-preview","description":"Answered by jevbench","release_date":"2026-10-14"}]}`

// reply may add to the header of the response.
func (s *Server) reply(header http.Header, r *http.Request, number string) *response {
	host, _, _ := net.SplitHostPort(r.Host)
	key := strings.TrimSpace(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer"))
	switch {
	// A web page in the user's browser can reach loopback, and must not spend their credit.
	case r.Header.Get("Origin") != "" || !remote.IsLoopback(cmp.Or(host, r.Host)):
		return refuse(http.StatusForbidden, "authentication_error", "Only programs on this machine may ask.")
	case s.Key != "" && key == "":
		return noKey
	case s.Key != "" && key != s.Key:
		return wrongKey
	case r.Method == http.MethodGet && r.URL.Path == "/v1/models":
		return &response{http.StatusOK, modelList}
	case r.URL.Path != "/v1/systemone":
		return notFound
	case r.Method != http.MethodPost:
		return &response{http.StatusMethodNotAllowed, `{"detail":"Method Not Allowed"}`}
	}
	body, refused := readBody(r)
	refused = cmp.Or(refused, s.injectFault(r.Context(), number))
	if refused != nil {
		return refused
	}
	request, refused := parseRequest(body)
	if refused != nil {
		return refused
	}
	usage, fits := count(request, r.Header.Get("TypeSafe-Danger-Zone-Long-Context") == "true")
	if !s.Proxy && !knownModel.MatchString(request.Model) {
		return misuse("Unknown model: " + request.Model)
	}
	if !s.Proxy && !fits {
		return refusals[jev.TooManyTokens]
	}
	request.Tokens = *usage.InputTokens
	return s.answer(r.Context(), header, request, usage)
}

func (s *Server) answer(ctx context.Context, header http.Header, request *jev.Request, usage jev.Usage) *response {
	reply, err := s.Asker.Ask(ctx, request)
	if err != nil {
		return s.fail(err)
	}
	if reply.Model == "" {
		reply.Model = s.Name
		reply.Usage = usage
	}
	if reply.Reused {
		header.Set(systemone.ReusedHeader, "true")
	}
	body, err := jevjson.Reply(reply, request.Questions)
	if err != nil {
		return s.fail(err)
	}
	return &response{http.StatusOK, string(body)}
}

func (s *Server) fail(err error) *response {
	if s.OnError != nil {
		s.OnError(err)
	}
	if failed, ok := errors.AsType[*jev.Error](err); ok {
		return refusals[failed.Failure]
	}
	if errors.Is(err, recorder.ErrCost) {
		return refusals[jev.Billing]
	}
	return misuse(err.Error())
}

func readBody(r *http.Request) ([]byte, *response) {
	const maxBody = 32 << 20
	var body io.Reader = r.Body
	switch r.Header.Get("Content-Encoding") {
	case "", "identity":
	case "zstd":
		decoder, err := zstd.NewReader(r.Body, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(2*maxBody))
		if err != nil {
			return nil, invalidRequest
		}
		defer decoder.Close()
		body = decoder
	default:
		return nil, &response{http.StatusUnsupportedMediaType, `{"detail":"Unsupported Content-Encoding"}`}
	}
	data, err := io.ReadAll(io.LimitReader(body, maxBody+1))
	switch {
	case len(data) > maxBody:
		return nil, &response{http.StatusRequestEntityTooLarge, ""}
	case err != nil:
		return nil, invalidRequest
	}
	return data, nil
}
