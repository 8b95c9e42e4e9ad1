package systemone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"
	"time"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/jev"
)

// A Recorder is the live asker. It answers from its recording where the same service has answered
// before, and otherwise masks secrets, asks within the limits, and records before it returns.
type Recorder struct {
	*Recording
	// Supersedes is set if the file has answers of another service that are not used. A replay prefers this one's from now on.
	Supersedes bool

	endpoint *Endpoint
	client   *Client
	outlet   *remote.Outlet
	rate     price.Rate
	journal  *remote.Journal[Entry]
	// borrowed is the origin that the user takes the endpoint for, if the recording has nothing of the endpoint's own.
	borrowed *Origin

	inFlight sync.Map // the hash of a request → *sync.Mutex
}

// NewRecorder opens the recording at path, to go on with it or to start it. In
// a dry run it writes and sends nothing, and every missing answer is 0.
// Outside this module, name the asker "live" in a bench.Config, which supplies the outlet.
func NewRecorder(path string, endpoint *Endpoint, outlet *remote.Outlet) (*Recorder, error) {
	r := &Recorder{endpoint: endpoint, outlet: outlet, rate: cmp.Or(outlet.Prices, price.BuiltIn()).Jev()}
	file := newRecordingFile(path)
	var err error
	if outlet.DryRun != nil {
		if err = recordingFormat.Read(path, file.load); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	} else if r.client, err = NewClient(endpoint, outlet.Timeout, outlet.Rate); err == nil {
		r.journal, err = recordingFormat.Open(path, file.load)
	}
	if err != nil {
		return nil, err
	}
	if err := r.resume(file); err != nil {
		return nil, errors.Join(err, r.Close())
	}
	return r, nil
}

// resume takes from a file the answers that may be reused.
func (r *Recorder) resume(file *recordingFile) error {
	// A stub's answers must not supersede those that were paid for.
	for route := range file.routes {
		if route != r.endpoint.Route {
			return fmt.Errorf("%s was recorded from another service (%s, not %s); name a new file with --record", file.path, route, r.endpoint.Route)
		}
	}
	own := r.originAmong(file.origins)
	reusable := []Origin{own}
	others := slices.DeleteFunc(slices.Clone(file.origins), func(o Origin) bool { return o == own })
	isNew := len(others) == len(file.origins)
	switch {
	case r.outlet.ReuseAny:
		reusable = append(reusable, others...)
		if isNew && len(others) > 0 {
			r.borrowed = &others[0]
		}
	case isNew && slices.Contains(others, Origin{}):
		return fmt.Errorf("%s is from an older jevbench, which did not record which server answered; "+
			"replay it with --asker replay:%[1]s, go on with it with --reuse, or name a new file with --record", file.path)
	default:
		r.Supersedes = len(others) > 0
	}
	var err error
	r.Recording, err = file.answersOf(reusable)
	if err != nil || r.journal == nil || isNew || file.origins[0] == own {
		return err
	}
	return r.journal.Append(&Entry{Route: r.endpoint.Route, Origin: own, Resumed: true})
}

// originAmong returns the endpoint's origin, as far as that matters for telling it from those of a recording.
func (r *Recorder) originAmong(recorded []Origin) Origin {
	own := Origin{Service: r.endpoint.service()}
	at := slices.IndexFunc(recorded, func(o Origin) bool { return o.Service == own.Service && o.Instance != "" })
	switch {
	case at < 0:
	case r.client == nil:
		// A dry run asks nothing, so it takes the server to be the one that answered last.
		own = recorded[at]
	default:
		own.Instance = r.client.describeServer(context.Background()).Instance
	}
	return own
}

// Close releases the recording.
func (r *Recorder) Close() error {
	if r.journal == nil {
		return nil
	}
	return r.journal.Close()
}

// Ask pays only for the questions that the recording has no answer to.
func (r *Recorder) Ask(ctx context.Context, request *jev.Request) (*jev.Reply, error) {
	model := cmp.Or(r.endpoint.Model, request.Model)
	wanted := blankEntry(request, model)
	// The same request may come twice at once, and the second can wait for the first's answers.
	lock, _ := r.inFlight.LoadOrStore(digest.Of(fmt.Sprint(wanted.Model, wanted.State, wanted.Answers)), &sync.Mutex{})
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()

	reply, missing, _ := r.lookUp(request, wanted)
	if len(missing) == 0 {
		reply.Reused = true
		reply.Usage.Cost = new(0.0)
		return reply, nil
	}
	entry, outgoing := *wanted, &jev.Request{Model: model, State: request.State, Uncut: request.Uncut}
	entry.Route, entry.Answers = r.endpoint.Route, nil
	for _, i := range missing {
		entry.Answers, outgoing.Questions = append(entry.Answers, wanted.Answers[i]), append(outgoing.Questions, request.Questions[i])
	}
	entry.Sent = mask(ctx, outgoing, r.outlet.Secrets)
	if r.outlet.DryRun != nil {
		r.outlet.DryRun.Add(r.plan(outgoing, entry.Sent))
		return pretend(reply, outgoing.Questions), nil
	}
	if err := r.askAndRecord(ctx, outgoing, &entry); err != nil {
		return nil, err
	}
	// Reading the answers back makes this run's figures those of its replay.
	reply, _, _ = r.lookUp(request, wanted)
	return reply, nil
}

func pretend(reply *jev.Reply, questions []jev.Question) *jev.Reply {
	for _, q := range questions {
		if q.Options == nil {
			reply.Answers[q.Key] = 0
		} else {
			reply.Choices[q.Key] = jev.Choice{Probabilities: slices.Repeat([]float64{1 / float64(len(q.Options))}, len(q.Options))}
		}
	}
	return reply
}

func (r *Recorder) askAndRecord(ctx context.Context, request *jev.Request, entry *Entry) error {
	var reply *jev.Reply
	var askErr error
	err := r.outlet.Gate.Do(ctx, r.mostCost(ctx, entry.Sent), func() (float64, error) {
		timeOuts := 0
		reply, askErr = r.client.Ask(remote.CountingTimeOuts(ctx, &timeOuts), request)
		return r.cost(ctx, entry.Sent, timeOuts, reply, askErr), askErr
	})
	failed, isFailure := errors.AsType[*jev.Error](askErr)
	switch {
	case err != nil:
		return err
	case askErr != nil && !isFailure:
		return askErr
	case isFailure:
		entry.Failure = failed.Failure
	default:
		entry.fill(reply, request.Questions)
	}
	entry.Origin = Origin{r.endpoint.service(), r.client.lastServer().Instance}
	if r.borrowed != nil && r.isOfAnotherVersion(entry) {
		// Under an origin of its own, this one answer would hide all the others from a replay.
		entry.Origin = *r.borrowed
	}
	if err := r.journal.Append(entry); err != nil {
		return err
	}
	receipt := entry.receipt()
	receipt.Reused = reply != nil && reply.Reused
	if version := r.add(entry, receipt); askErr == nil && version != entry.Version {
		return fatal.Errorf("%s has answers from %s, but %s has now answered, and versions are never pooled; "+
			"name a new file with --record, or pin the old version with --model", r.path, version, entry.Version)
	}
	return askErr
}

func (e *Entry) fill(reply *jev.Reply, questions []jev.Question) {
	e.Version = publicVersion(reply.Model)
	e.Usage = reply.Usage
	e.LatencyMs = float64(reply.Latency.Round(10*time.Microsecond).Microseconds()) / 1000
	for i, q := range questions {
		if q.Options != nil {
			e.Answers[i].Choice = new(reply.Choices[q.Key])
		} else {
			e.Answers[i].Noul = new(reply.Answers[q.Key])
		}
	}
}

// mask hides the secrets in a request that is about to be sent, and describes what is left.
func mask(ctx context.Context, request *jev.Request, finder *redact.Finder) Sent {
	texts := request.Uncut
	if texts == nil {
		texts = slices.Values([]string{redact.Fields(jevjson.Request(request))})
	}
	redactor, found := finder.ForRequest(ctx, texts), map[int]bool{}
	maskJSON := func(text string) string {
		return jstext.Replace(text, slices.Collect(jstext.Strings(text)), func(s string) string { return redactor.Mask(s, found) })
	}
	request.State = maskJSON(request.State)
	for i := range request.Questions {
		request.Questions[i].Raw = maskJSON(string(jevjson.AppendQuestion(nil, &request.Questions[i])))
	}
	sent := request.State + jevjson.Questions(request.Questions)
	return Sent{estimator.Heuristic(sent), len(sent), estimator.O200k(sent), len(found)}
}
