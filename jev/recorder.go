package jev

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
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/remote"
)

// A Recorder is the live asker. It answers from its recording where it can, and
// otherwise masks secrets, asks within the limits, and records before it returns.
type Recorder struct {
	*Recording
	endpoint *Endpoint
	client   Asker
	outlet   *remote.Outlet
	journal  *remote.Journal[Entry]

	inFlight sync.Map // the hash of a request → *sync.Mutex
}

// NewRecorder opens the recording at path, to go on with it or to start it. In
// a dry run it writes and sends nothing, and every missing answer is 0.
// Outside this module, name the asker "live" in a bench.Config, which supplies the outlet.
func NewRecorder(path string, endpoint *Endpoint, outlet *remote.Outlet) (*Recorder, error) {
	r := &Recorder{Recording: newRecording(path), endpoint: endpoint, outlet: outlet}
	var err error
	if outlet.DryRun != nil {
		if err = recordingFormat.Read(path, r.load); errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
	} else if r.client, err = NewClient(endpoint, outlet.Timeout, outlet.Rate); err == nil {
		r.journal, err = recordingFormat.Open(path, r.load)
	}
	if err != nil {
		return nil, err
	}
	for route := range r.routes {
		if route != endpoint.Route {
			err := fmt.Errorf("%s was recorded from another service (%s, not %s); name a new file with --record", path, route, endpoint.Route)
			return nil, errors.Join(err, r.Close())
		}
	}
	return r, nil
}

// Close releases the recording.
func (r *Recorder) Close() error {
	if r.journal == nil {
		return nil
	}
	return r.journal.Close()
}

// Ask pays only for the questions that the recording has no answer to.
func (r *Recorder) Ask(ctx context.Context, request *Request) (*Reply, error) {
	model := cmp.Or(r.endpoint.Model, request.Model)
	wanted := blankEntry(request, model)
	// The same request may come twice at once, and the second can wait for the first's answers.
	lock, _ := r.inFlight.LoadOrStore(remote.Hash(fmt.Sprint(wanted.Model, wanted.State, wanted.Answers)), &sync.Mutex{})
	lock.(*sync.Mutex).Lock()
	defer lock.(*sync.Mutex).Unlock()

	reply, missing, _ := r.lookUp(request, wanted)
	if len(missing) == 0 {
		return reply, nil
	}
	entry, outgoing := *wanted, &Request{Model: model, State: request.State, Uncut: request.Uncut}
	entry.Route, entry.Answers = r.endpoint.Route, nil
	for _, i := range missing {
		entry.Answers, outgoing.Questions = append(entry.Answers, wanted.Answers[i]), append(outgoing.Questions, request.Questions[i])
	}
	entry.Sent = mask(outgoing, r.outlet.Secrets)
	if r.outlet.DryRun != nil {
		r.outlet.DryRun.Add(remote.Planned{
			To: r.endpoint.String(), Payload: outgoing.Body(), Tokens: entry.Sent.Heuristic, Cost: Price(entry.Sent.Heuristic), Secrets: entry.Sent.Secrets,
		})
		return pretend(reply, outgoing.Questions), nil
	}
	if err := r.askAndRecord(ctx, outgoing, &entry); err != nil {
		return nil, err
	}
	// Reading the answers back makes this run's figures those of its replay.
	reply, _, _ = r.lookUp(request, wanted)
	return reply, nil
}

func pretend(reply *Reply, questions []Question) *Reply {
	for _, q := range questions {
		if q.Options == nil {
			reply.Answers[q.Key] = 0
		} else {
			reply.Choices[q.Key] = Choice{Probabilities: slices.Repeat([]float64{1 / float64(len(q.Options))}, len(q.Options))}
		}
	}
	return reply
}

func (r *Recorder) askAndRecord(ctx context.Context, request *Request, entry *Entry) error {
	// No token is shorter than a byte, and the framing of a request is under 300.
	mostTokens := entry.Sent.Bytes + 300
	var reply *Reply
	var askErr error
	err := r.outlet.Gate.Do(ctx, Price(mostTokens), func() (float64, error) {
		timeOuts := 0
		reply, askErr = r.client.Ask(remote.CountingTimeOuts(ctx, &timeOuts), request)
		cost := Price(timeOuts * entry.Sent.Heuristic)
		switch failed, ok := errors.AsType[*Error](askErr); {
		case reply != nil && reply.Usage.InputTokens != nil:
			cost += max(Price(*reply.Usage.InputTokens), *cmp.Or(reply.Usage.Cost, new(0.0)), 0)
		case askErr == nil || ok && failed.Failure == BadReply:
			cost += Price(mostTokens)
		}
		return cost, askErr
	})
	failed, isFailure := errors.AsType[*Error](askErr)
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
	if err := r.journal.Append(entry); err != nil {
		return err
	}
	if version := r.add(entry); askErr == nil && version != entry.Version {
		return remote.Fatalf("%s has answers from %s, but %s has now answered, and versions are never pooled; "+
			"name a new file with --record, or pin the old version with --model", r.path, version, entry.Version)
	}
	return askErr
}

func (e *Entry) fill(reply *Reply, questions []Question) {
	e.Version, e.Usage = reply.Model, reply.Usage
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
func mask(request *Request, finder *redact.Finder) Sent {
	texts := request.Uncut
	if texts == nil {
		texts = slices.Values([]string{redact.Fields(request.Body())})
	}
	redactor, found := finder.For(texts), map[int]bool{}
	maskJSON := func(text string) string {
		return jstext.Replace(text, slices.Collect(jstext.Strings(text)), func(s string) string { return redactor.Mask(s, found) })
	}
	request.State = maskJSON(request.State)
	for i := range request.Questions {
		request.Questions[i].Raw = maskJSON(string(request.Questions[i].appendJSON(nil)))
	}
	sent := request.State + QuestionsJSON(request.Questions)
	return Sent{estimator.Heuristic(sent), len(sent), estimator.O200k(sent), len(found)}
}
