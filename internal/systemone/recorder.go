package systemone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/jevbench/jevbench/internal/recorder"
	"github.com/jevbench/jevbench/jev"
)

// A Recorder is the live asker. It reuses the answers that the same service has given before, and pays only for the rest.
type Recorder struct {
	recorder.Recorder[entry, jev.Reply]
	// Supersedes is set if the file has answers of another service that are not used. A replay prefers this one's from now on.
	Supersedes bool
	// Limits may be set before the first request. One that is over them is split.
	Limits Limits

	answers  *Recording
	endpoint *Endpoint
	// client is nil in a dry run.
	client *Client
	// assumed is the origin that --reuse takes the endpoint for, if the recording has nothing of the endpoint's own.
	assumed *origin
}

// NewRecorder opens the recording at path, to go on with it or to start it.
func NewRecorder(path string, endpoint *Endpoint, options *recorder.Options) (r *Recorder, err error) {
	r = &Recorder{endpoint: endpoint}
	r.Options = options
	if options.DryRun == nil {
		if r.client, err = NewClient(endpoint, options.Timeout, options.Rate); err != nil {
			return nil, err
		}
	}
	if r.Recording, err = format.Open(path, options); err != nil {
		return nil, err
	}
	if err := r.resume(r.Recording); err != nil {
		return nil, errors.Join(err, r.Recording.Close())
	}
	return r, nil
}

// resume indexes the answers of a file that may be reused.
func (r *Recorder) resume(file *recorder.Recording[entry]) error {
	// A stub's answers must not supersede those that were paid for.
	for _, e := range file.Earlier {
		if e.Failure == "" && !e.Resumed && e.Route != r.endpoint.Route {
			return fmt.Errorf("%s was recorded from another service (%s, not %s); name a new file with --record",
				file.Path, e.Route, r.endpoint.Route)
		}
	}
	origins := latestOrigins(file.Earlier)
	own := r.originAmong(origins)
	isNew := !slices.Contains(origins, own)
	others := slices.DeleteFunc(slices.Clone(origins), func(o origin) bool { return o == own })
	reusable := []origin{own}
	switch {
	case r.Options.ReuseAny:
		reusable = append(reusable, others...)
		if isNew && len(others) > 0 {
			r.assumed = &others[0]
		}
	case isNew && slices.Contains(others, origin{}):
		return fmt.Errorf("%s is from an older jevbench, which did not record which server answered; "+
			"replay it with --asker replay:%[1]s, go on with it with --reuse, or name a new file with --record", file.Path)
	default:
		r.Supersedes = len(others) > 0
	}
	r.answers = newRecording(file, reusable)
	if r.client == nil || isNew || origins[0] == own {
		return nil
	}
	return file.Append(&entry{Route: r.endpoint.Route, Origin: own, Resumed: true})
}

// originAmong returns the endpoint's origin. It asks the server for its instance only if the recording has one at the same URL.
func (r *Recorder) originAmong(recorded []origin) origin {
	service := r.endpoint.service()
	at := slices.IndexFunc(recorded, func(o origin) bool { return o.Service == service && o.Instance != "" })
	switch {
	case at < 0:
		return origin{Service: service}
	case r.client == nil:
		// A dry run asks nothing, so it takes the server to be the one that answered last.
		return recorded[at]
	}
	return origin{service, r.client.describeServer(context.Background()).Instance}
}

// Ask answers a request. In a dry run, every answer that is not recorded is 0.
func (r *Recorder) Ask(ctx context.Context, request *jev.Request) (*jev.Reply, error) {
	named := *request
	named.Model = cmp.Or(r.endpoint.Model, request.Model)
	if r.Limits == (Limits{}) {
		return r.Do(ctx, r.newCall(&named, &named))
	}
	return r.askInParts(ctx, &named)
}
