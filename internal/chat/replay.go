package chat

import (
	"context"

	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/fatal"
)

// A Replayer gives recorded replies, and asks nothing.
type Replayer struct {
	Recording *Recording
	// Name may be empty if the recording has one model's replies to each prompt.
	Name string
	// Endpoint, if set, chooses among the services that have replied for a model. By default it is the one that was asked last.
	Endpoint *Endpoint
}

// Complete ends the run if the prompt was never recorded.
func (p Replayer) Complete(_ context.Context, prompt Prompt) (*Reply, error) {
	e, err := p.find(digest.Of(prompt.Text))
	if err != nil {
		return nil, err
	}
	reply, err := e.answer(prompt)
	if err != nil {
		return nil, err
	}
	p.Recording.MarkUsed(e)
	return reply, nil
}

func (p Replayer) find(prompt string) (*entry, error) {
	r := p.Recording
	model, err := p.model(prompt)
	if err != nil {
		return nil, err
	}
	var found *entry
	for _, e := range r.byPrompt[prompt] {
		isChosen := p.Endpoint != nil && e.Service == p.Endpoint.serviceID() && e.Model == model
		if isChosen && (found == nil || found.Reply == nil) {
			found = e
		}
	}
	if found != nil {
		return found, nil
	}
	found = r.replayed(model, prompt)
	// An entry of the first release names no service, so it may be the chosen one's.
	if found == nil || p.Endpoint != nil && found.Service != "" {
		return nil, fatal.Errorf("%s has no reply to a prompt: the model, its URL, the corpus, the cases or a strategy changed", r.Path)
	}
	return found, nil
}

// model returns the hash of the model that is named, or else of the only one that was given the prompt.
func (p Replayer) model(prompt string) (string, error) {
	if p.Name != "" {
		return digest.Of(p.Name), nil
	}
	model := ""
	for _, e := range p.Recording.byPrompt[prompt] {
		if model != "" && e.Model != model {
			return "", fatal.Errorf("%s has replies from several models; name one beside replay=", p.Recording.Path)
		}
		model = e.Model
	}
	return model, nil
}
