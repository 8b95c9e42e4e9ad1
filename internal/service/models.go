package service

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jevbench/jevbench/internal/chat"
	"github.com/jevbench/jevbench/internal/child"
	"github.com/jevbench/jevbench/internal/price"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/internal/spec"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
)

// A liveModel is a model that is asked, with the evidence that the labels of its arms point to.
type liveModel struct {
	recorder *chat.Recorder
	evidence *jev.Evidence
}

// modelOptions are those of the summary strategy and of --reader.
type modelOptions struct {
	name, url, replay string
	words             []string
	timeout           time.Duration
	rate              *price.Rate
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
// That changes from live to reused once a run has reused a reply.
func (s *Services) OpenModel(sp spec.Spec) (chat.Model, *jev.Evidence, error) {
	o, line := modelOptions{timeout: 5 * time.Minute}, ""
	err := spec.Setters{
		"model": spec.SetText(&o.name), "url": spec.SetText(&o.url), "replay": spec.SetText(&o.replay), "cmd": spec.SetText(&line),
		"timeout": spec.SetDuration(&o.timeout), "price": o.setPrice,
	}.Apply(sp)
	switch {
	case err != nil:
	case o.name != "" && line != "" || o.name+line+o.replay == "":
		err = errors.New("give one of model=NAME and cmd=COMMAND, or replay=FILE")
	case o.replay != "":
		replayer, err := s.replayer(&o, line)
		return replayer, new(jev.Replayed), err
	case line != "":
		o.words, err = child.Parse(line)
	}
	if err != nil {
		return nil, nil, err
	}
	recorder, err := s.recorder(&o)
	if err != nil {
		return nil, nil, err
	}
	model := liveModel{recorder, new(jev.Live)}
	s.models = append(s.models, model)
	return recorder, model.evidence, nil
}

func (s *Services) replayer(o *modelOptions, line string) (chat.Model, error) {
	// The program need not be installed to replay it.
	words, err := child.Split(line)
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
	replayer.Recording, err = s.chat(s.files.Locate(o.replay), false)
	return replayer, err
}

func (s *Services) recorder(o *modelOptions) (*chat.Recorder, error) {
	recorder := &chat.Recorder{Outlet: s.outlet}
	if o.words != nil {
		recorder.Service = &chat.Command{Words: o.words, Timeout: o.timeout, Hidden: systemone.Keys(s.access.Getenv)}
	} else {
		endpoint, err := chat.NewEndpoint(o.name, o.url, o.timeout, s.access.Rate, s.access.Getenv)
		if err != nil {
			return nil, err
		}
		recorder.Service = endpoint
		recorder.Rate = s.outlet.Prices.Hosted(o.name)
		if remote.IsLoopback(endpoint.URL.Hostname()) {
			recorder.Rate = s.outlet.Prices.Local(o.name)
		}
	}
	if o.rate != nil {
		recorder.Rate = *o.rate
	}
	var err error
	recorder.Recording, err = s.chat(s.access.privateRecord(), true)
	return recorder, err
}

// chat opens a recording of what models said, once for reading and once for writing.
func (s *Services) chat(path string, writable bool) (*chat.Recording, error) {
	key := fmt.Sprint(path, writable)
	if s.chats[key] == nil {
		recording, err := chat.Open(path, writable, s.access.DryRun)
		if err != nil {
			return nil, err
		}
		s.chats[key], s.closers = recording, append(s.closers, recording)
	}
	return s.chats[key], nil
}
