package systemone

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/remote"
)

// The variables that TypeSafe's own SDK reads.
const (
	KeyVariable   = "TYPESAFE_API_KEY"
	URLVariable   = "TYPESAFE_BASE_URL"
	ModelVariable = "TYPESAFE_DEFAULT_MODEL"
)

const officialURL = "https://api.typesafe.ai"

// localRoute is the route of any server on this machine.
const localRoute = "local"

// A route is a known service through which Jev can be asked.
type route struct{ name, root, keyVariable, model string }

var routes = map[string]route{
	"api.typesafe.ai":      {"typesafe", "", KeyVariable, ""},
	"openrouter.ai":        {"openrouter", "/api", "OPENROUTER_API_KEY", "~typesafe/jev-latest"},
	"ai-gateway.vercel.sh": {"vercel", "/typesafe", "AI_GATEWAY_API_KEY", "typesafe-ai/jev"},
}

// Keys returns every key to Jev that the environment has.
func Keys(getenv func(string) string) (keys []string) {
	for _, r := range routes {
		if key := strings.TrimSpace(getenv(r.keyVariable)); key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

// An Endpoint is a service that speaks the System One API.
type Endpoint struct {
	URL *url.URL
	// Model, if set, replaces the model that a request names.
	Model string
	// Route is a known route's name, "local", or "host-" and a hash. It never names a private host.
	Route string

	key        string
	missingKey string // the variable, if the route needs a key and it is unset
}

// NewEndpoint works out where to ask. baseURL is a root or the whole URL.
// If it or model is empty, it comes from the environment, or else is the official one.
func NewEndpoint(baseURL, model string, getenv func(string) string) (*Endpoint, error) {
	env := func(name string) string { return strings.TrimSpace(getenv(name)) }
	u, err := remote.ParseURL(cmp.Or(baseURL, env(URLVariable), officialURL))
	if err != nil {
		return nil, fmt.Errorf("--base-url or %s: %w", URLVariable, err)
	}
	r, known := routes[strings.ToLower(u.Hostname())]
	u.Path = cmp.Or(u.Path, r.root)
	switch {
	case strings.HasSuffix(u.Path, "/systemone"), strings.HasSuffix(u.Path, "/decisions"):
	case strings.HasSuffix(u.Path, "/v1"):
		u.Path += "/systemone"
	default:
		u.Path += "/v1/systemone"
	}
	e := &Endpoint{URL: u, Model: cmp.Or(model, env(ModelVariable), r.model), Route: r.name, key: env(KeyVariable)}
	switch {
	case known:
		e.key = cmp.Or(env(r.keyVariable), e.key)
		if e.key == "" {
			e.missingKey = r.keyVariable
		}
	case remote.IsLoopback(u.Hostname()):
		e.Route = localRoute
	default:
		e.Route = "host-" + digest.Of(u.Hostname())[:8]
	}
	return e, remote.CheckKey(u, e.key)
}

// service identifies the endpoint in a recording, and gives away no host or path.
func (e *Endpoint) service() string {
	if isKnownRoute(e.Route) {
		return e.Route
	}
	return digest.Of(e.String())
}

// isKnownRoute reports whether a route's name says which service answered.
func isKnownRoute(name string) bool {
	for _, r := range routes {
		if r.name == name {
			return true
		}
	}
	return false
}

// String is the URL. It keeps the key out of anything that prints an endpoint.
func (e *Endpoint) String() string { return e.URL.String() }
