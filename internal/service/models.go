package service

import (
	"cmp"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/jevbench/jevbench/internal/chat"
	"github.com/jevbench/jevbench/internal/child"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/jev"
)

// modelOptions are those of the summary strategy and of --reader.
type modelOptions struct {
	name, url, replay, command string
	timeout                    time.Duration
	maxTokens                  int
	rate                       *price.Rate
}

// setPrice reads INPUT or INPUT/OUTPUT. Output costs five times as much as input unless it is given.
func (o *modelOptions) setPrice(value string) error {
	inputText, outputText, hasOutput := strings.Cut(value, "/")
	input, err := strconv.ParseFloat(inputText, 64)
	output := 5 * input
	if hasOutput && err == nil {
		output, err = strconv.ParseFloat(outputText, 64)
	}
	if err != nil || !price.IsAmount(input) || !price.IsAmount(output) {
		return errors.New("want dollars for a million tokens of input, or of input and output as in 3/15")
	}
	o.rate = &price.Rate{Input: input, Output: output}
	return nil
}

// OpenModel opens the model that a spec's options name, and says where its replies come from.
// [Services.LabelReuse] changes that from live to reused once a reply has been reused.
func (s *Services) OpenModel(sp spec.Spec) (chat.Model, *jev.Evidence, error) {
	o := &modelOptions{timeout: 5 * time.Minute}
	err := spec.Setters{
		"model": spec.SetText(&o.name), "url": spec.SetText(&o.url), "replay": spec.SetText(&o.replay), "cmd": spec.SetText(&o.command),
		"timeout": spec.SetDuration(&o.timeout), "price": o.setPrice, "maxTokens": spec.SetCount(&o.maxTokens),
	}.Apply(sp)
	switch {
	case err != nil:
		return nil, nil, err
	case o.name != "" && o.command != "" || o.name+o.command+o.replay == "":
		return nil, nil, errors.New("give one of model=NAME and cmd=COMMAND, or replay=FILE")
	case o.maxTokens > 0 && o.command != "":
		return nil, nil, errors.New("maxTokens is for model=NAME; a command sets its own limit")
	case o.replay != "":
		replayer, err := s.replayer(o)
		return replayer, new(jev.Replayed), err
	}
	service, rate, err := s.chatService(o)
	if err != nil {
		return nil, nil, err
	}
	if s.replies == nil {
		if s.replies, err = chat.Open(s.access.privateRecord(), s.options); err != nil {
			return nil, nil, err
		}
		s.recordings[s.replies] = ""
	}
	model := chat.NewRecorder(s.replies, service, *cmp.Or(o.rate, &rate), s.options)
	live := liveService{model.HasReused, new(jev.Live)}
	s.live = append(s.live, live)
	return model, live.evidence, nil
}

// chatService returns the command or the endpoint that the options name, and its listed price.
func (s *Services) chatService(o *modelOptions) (chat.Service, price.Rate, error) {
	if o.command != "" {
		words, err := child.Parse(o.command)
		return &chat.Command{Words: words, Timeout: o.timeout, Hidden: s.JevKeys()}, price.Rate{}, err
	}
	endpoint, err := chat.NewEndpoint(o.name, o.url, o.timeout, s.access.Rate, s.access.Getenv)
	if err != nil {
		return nil, price.Rate{}, err
	}
	endpoint.MaxTokens = o.maxTokens
	// A summariser and a reader may share a server.
	endpoint.Queue = cmp.Or(s.queues[endpoint.URL.Host], endpoint.Queue)
	s.queues[endpoint.URL.Host] = endpoint.Queue
	if remote.IsLoopback(endpoint.URL.Hostname()) {
		return endpoint, s.options.Prices.Local(o.name), nil
	}
	return endpoint, s.options.Prices.Hosted(o.name), nil
}

func (s *Services) replayer(o *modelOptions) (chat.Model, error) {
	// The program need not be installed to replay it.
	words, err := child.Split(o.command)
	if err != nil {
		return nil, err
	}
	replayer := chat.Replayer{Name: cmp.Or(o.name, strings.Join(words, " "))}
	if o.url != "" {
		noVariables := func(string) string { return "" }
		replayer.Endpoint, err = chat.NewEndpoint(o.name, o.url, o.timeout, s.access.Rate, noVariables)
		if err != nil {
			return nil, err
		}
	}
	path := s.files.Locate(o.replay)
	if s.replays[path] == nil {
		if s.replays[path], err = chat.Read(path); err != nil {
			return nil, err
		}
		s.recordings[s.replays[path]] = ""
	}
	replayer.Recording = s.replays[path]
	return replayer, nil
}
