// Package excerpt writes the passages of old tool calls that foresight expects to be needed as one readable text, to follow a summary.
package excerpt

import (
	"context"
	"path"
	"slices"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/foresight"
	"github.com/jevbench/jevbench/internal/parallel"
	"github.com/jevbench/jevbench/internal/passage"
	"github.com/jevbench/jevbench/internal/pick"
	"github.com/jevbench/jevbench/internal/quotation"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

const (
	// HookTokens is the size of what a hook adds.
	HookTokens = 2400
	// bytesPerToken also limits a text in bytes, as hosts limit what a hook may add.
	bytesPerToken = 4
)

// ForHook returns the excerpts that a hook adds when a host compacts a past. The secrets that any part of whole gives away are masked.
func ForHook(whole *transcript.Transcript, past []transcript.Message) string {
	var forecast *foresight.Forecast
	var secrets *redact.Redactor
	steps := []func(){
		func() { forecast = foresight.Default().Forecast(strategy.NewPast(past, &estimator.Meter{})) },
		func() { secrets = (&redact.Finder{}).For(redact.AllTexts(whole)) },
	}
	parallel.Each(len(steps), func(i int) { steps[i]() })
	return Write(forecast, HookTokens, secrets)
}

// After returns the strategy whose output is a summary, and then the excerpts. The summary has no part in choosing them.
func After(summary []transcript.Message, forecast *foresight.Forecast, tokens int, secrets *redact.Finder) strategy.Strategy {
	return strategy.Func(func(ctx context.Context, past *strategy.Past) (*strategy.Result, error) {
		result := &strategy.Result{Messages: slices.Clip(summary)}
		if text := Write(forecast, tokens, secrets.ForRequest(ctx, redact.Texts(past.Messages))); text != "" {
			result.Messages = append(result.Messages, transcript.Message{Role: transcript.User, Origin: transcript.Host, Text: text})
		}
		return result, nil
	})
}

// Write returns framed excerpts of at most so many tokens, and four bytes for each. It returns "" if there is nothing to quote.
func Write(forecast *foresight.Forecast, tokens int, secrets *redact.Redactor) string {
	w := &writer{forecast: forecast, secrets: secrets, sections: sectionsOf(forecast.History), layout: pick.NewLayout(forecast.History)}
	w.root = rootOf(w.sections)
	var edited []int
	for i := range w.sections {
		w.addSection(&w.sections[i])
		if w.sections[i].edited {
			edited = append(edited, i)
		}
	}
	slices.Reverse(edited)
	choice := w.layout.Choose(pick.Terms{
		Worth: slices.Clone(forecast.Worth), Tokens: tokens, Required: edited, RequiredTokens: tokens / 3,
		Size:   func(choice *pick.Choice) int { return sizeOf(w.write(choice)) },
		Usable: w.isUsable,
	})
	return w.write(choice)
}

func sizeOf(text string) int {
	return max(estimator.O200k(text), (len(text)+bytesPerToken-1)/bytesPerToken)
}

// A writer quotes the sections of one past. Each section is one group of the layout.
type writer struct {
	forecast *foresight.Forecast
	secrets  *redact.Redactor
	sections []section
	layout   *pick.Layout
	// root is the folder, with its final slash, that paths are shown relative to. It may be empty.
	root string
}

// fenceTokens is about what the two fences of a section cost.
const fenceTokens = 4

func (w *writer) addSection(s *section) {
	index := w.forecast.Past.Texts
	var mentions []fact.Mention
	if n := index.Item(path.Base(s.path)); n >= 0 && int(n) < len(w.forecast.Worth) {
		mentions = append(mentions, fact.Mention{Item: n})
	}
	for _, text := range s.texts {
		for _, line := range text.Essential() {
			mentions = append(mentions, text.Mentions(line, line+1)...)
		}
	}
	w.layout.AddGroup(float32(len(w.title(s))/bytesPerToken+fenceTokens), mentions)
	for _, text := range s.texts {
		for p := range quotable(text) {
			w.layout.Add(p, w.forecast.Prior(p))
		}
	}
}

func (w *writer) isUsable(p passage.Passage) bool {
	return !quotation.Escapes(p.String()) && !w.forecast.History.Replaced(p)
}
