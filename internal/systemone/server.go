package systemone

import (
	"cmp"
	"context"
	"net/http"

	"github.com/jevbench/jevbench/internal/digest"
)

// The headers that `jevbench serve` adds to its responses.
const (
	instanceHeader = "Jevbench-Instance"
	freeHeader     = "Jevbench-Free"
	// ReusedHeader marks a reply that has answers from a recording.
	ReusedHeader = "Jevbench-Reused"
)

// A Server is what `jevbench serve` says of itself. Any other server has the zero value.
type Server struct {
	// Instance is new each time that the server is started, since another asker may then be behind the same URL.
	Instance string
	// Free is set if no paid service is behind it.
	Free bool
}

// Describe adds the server's description to the header of a response.
func (s Server) Describe(header http.Header) {
	if s.Instance != "" {
		header.Set(instanceHeader, s.Instance)
	}
	if s.Free {
		header.Set(freeHeader, "true")
	}
}

func readServer(header http.Header) *Server {
	s := &Server{Free: header.Get(freeHeader) != ""}
	if instance := header.Get(instanceHeader); instance != "" {
		// It is hashed because it goes into a recording, which must hold no text that a server chose.
		s.Instance = digest.Short(instance)
	}
	return s
}

// lastServer returns what the server said of itself in its last response.
func (c *Client) lastServer() Server { return *cmp.Or(c.server.Load(), &Server{}) }

// describeServer returns what the server says of itself. If it has not responded yet, it gets a HEAD request, with no body and no key.
func (c *Client) describeServer(ctx context.Context) Server {
	c.probe.Do(func() {
		head, err := http.NewRequestWithContext(ctx, http.MethodHead, c.endpoint.String(), nil)
		if err != nil || c.server.Load() != nil {
			return
		}
		// A server that does not respond stays unknown, and the first question reports its fault.
		if response, err := c.http.Do(head); err == nil {
			c.server.Store(readServer(response.Header))
		}
	})
	return c.lastServer()
}
