package bench

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/jevbench/jevbench/internal/chat"
	"github.com/jevbench/jevbench/internal/child"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/jev"
)

// hostedPrice is assumed of a model that is not on this machine, in dollars for a million tokens of input.
const hostedPrice = 3

// modelOptions are those of the summary strategy and of --reader.
type modelOptions struct {
	name, url, replay string
	words             []string
	timeout           time.Duration
	price             *float64
}

// openModel opens the model that a spec's options name, and says where its replies come from.
func (s *Services) openModel(sp spec) (chat.Model, jev.Evidence, error) {
	o, line := modelOptions{timeout: 5 * time.Minute}, ""
	err := setters{
		"model": setText(&o.name), "url": setText(&o.url), "replay": setText(&o.replay), "cmd": setText(&line), "timeout": setDuration(&o.timeout),
		"price": func(value string) error {
			price, err := strconv.ParseFloat(value, 64)
			if o.price = &price; err != nil || !(price >= 0) {
				return errors.New("want dollars for a million tokens of input")
			}
			return nil
		},
	}.apply(sp)
	switch {
	case err != nil:
	case o.name != "" && line != "" || o.name+line+o.replay == "":
		err = errors.New("give one of model=NAME and cmd=COMMAND, or replay=FILE")
	case o.replay != "":
		// The program need not be installed to replay it.
		o.words, err = child.Split(line)
		recording, openErr := s.chat(s.access.locate(o.replay), false)
		return chat.Replayer{Recording: recording, Name: cmp.Or(o.name, strings.Join(o.words, " "))}, jev.Replayed, cmp.Or(err, openErr)
	case line != "":
		o.words, err = child.Parse(line)
	}
	if err != nil {
		return nil, "", err
	}
	model, err := s.liveModel(&o)
	return model, jev.Live, err
}

func (s *Services) liveModel(o *modelOptions) (chat.Model, error) {
	recorder := chat.Recorder{Outlet: s.outlet}
	if o.words != nil {
		recorder.Service = &chat.Command{Words: o.words, Timeout: o.timeout, Hidden: jev.Keys(s.access.Getenv)}
	} else {
		endpoint, err := chat.NewEndpoint(o.name, o.url, o.timeout, s.access.Rate, s.access.Getenv)
		if err != nil {
			return nil, err
		}
		if recorder.Service = endpoint; !remote.IsLoopback(endpoint.URL.Hostname()) {
			recorder.Price = hostedPrice
		}
	}
	var err error
	recorder.Price = *cmp.Or(o.price, &recorder.Price)
	recorder.Recording, err = s.chat(s.access.PrivateRecord(), true)
	s.live, s.writesPrivately = true, true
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

// readerSpec reads the value of --reader: a model's name, or the options of a model.
func readerSpec(text string) (spec, error) {
	if !strings.Contains(text, "=") {
		text = "model=" + text
	}
	return parseSpec("reader:" + text)
}
