// Package sends says what each plugin, as shipped, would send to Jev. It sends nothing to find out.
package sends

import (
	"context"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/adviser"
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/origin"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/scan"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/transcript"
)

// A Report has the requests of each system, and the secrets among them.
type Report struct {
	Corpus  origin.Origin `json:"corpus"`
	Systems []System      `json:"systems"`
	// MaskedShare is the share of all the systems' bytes that a live run would mask, or nil if they send nothing.
	MaskedShare *float64 `json:"masked_share"`
	// Secrets has each secret in the pasts of the cases, once for each transcript that holds it.
	Secrets []Secret `json:"secrets"`
}

// A System totals one plugin's requests over the cases.
type System struct {
	Name string `json:"system"`
	// Cases counts those in which it sends anything, and TooLarge those in which it gives up.
	Cases    int `json:"cases"`
	TooLarge int `json:"too_large"`
	Requests int `json:"requests"`
	// MostAtOnce is the most requests of one case, which all start together.
	MostAtOnce int `json:"most_at_once"`
	Bytes      int `json:"bytes"`
	// MessageBytes, InputBytes and ResultBytes are the parts of Bytes that quote the transcript.
	MessageBytes int `json:"message_bytes"`
	InputBytes   int `json:"input_bytes"`
	ResultBytes  int `json:"result_bytes"`
	// Tokens are by the plugins' heuristic, and Price is in dollars.
	Tokens int     `json:"tokens"`
	Price  float64 `json:"price"`
	// Secrets sums the distinct secrets of each case that it would send, whole or in part. Leaks counts those cases.
	Secrets int `json:"secrets"`
	Leaks   int `json:"cases_with_secrets"`
	// MaskedBytes is the part of Bytes that a live run would mask.
	MaskedBytes int `json:"masked_bytes"`
}

func (s *System) add(other System) {
	s.Name = other.Name
	s.Cases += other.Cases
	s.TooLarge += other.TooLarge
	s.Requests += other.Requests
	s.MostAtOnce = max(s.MostAtOnce, other.MostAtOnce)
	s.Bytes += other.Bytes
	s.MessageBytes += other.MessageBytes
	s.InputBytes += other.InputBytes
	s.ResultBytes += other.ResultBytes
	s.Tokens += other.Tokens
	s.Secrets += other.Secrets
	s.Leaks += other.Leaks
	s.MaskedBytes += other.MaskedBytes
}

// A finding is what the systems would send in one case.
type finding struct {
	systems []System
	// secrets are those of the past, by their numbers in its redactor.
	secrets []Secret
}

// Run builds every system's requests for each case. It assumes that the adviser finds each case large enough to ask about.
func Run(ctx context.Context, s *scan.Scanner, sources []corpus.Source) (*Report, error) {
	found, err := scan.Cases(ctx, s, sources, (*scan.Session).Cut, func(ctx context.Context, c *scan.Case) *finding {
		return examine(c.Past.Messages, s.Services.Secrets().ForRequest(ctx, redact.Texts(c.Past.Messages)))
	})
	if err != nil {
		return nil, err
	}
	r := &Report{Corpus: origin.Of(found.Run), Systems: make([]System, len(engine.Variants)+1)}
	for _, t := range found.Run.Transcripts {
		var secrets []Secret
		for _, f := range found.Of(t) {
			for i, system := range f.systems {
				r.Systems[i].add(system)
			}
			secrets = append(secrets, f.secrets...)
		}
		r.Secrets = append(r.Secrets, distinctSecrets(t, secrets, s.Public)...)
	}
	var all System
	for i, system := range r.Systems {
		r.Systems[i].Price = s.Services.JevCost(system.Tokens)
		all.add(system)
	}
	if all.Bytes > 0 {
		r.MaskedShare = new(float64(all.MaskedBytes) / float64(all.Bytes))
	}
	return r, nil
}

func examine(messages []transcript.Message, redactor *redact.Redactor) *finding {
	f := &finding{secrets: locateSecrets(messages, redactor)}
	for _, variant := range engine.Variants {
		system := System{Name: string(variant), TooLarge: 1}
		if plan, err := prune.Prepare(messages, variant.Options().AskOptions); err == nil {
			system = f.total(system.Name, plan.Requests, redactor)
			system.ResultBytes += plan.PreviewBytes
		}
		f.systems = append(f.systems, system)
	}
	a := adviser.New()
	system := System{Name: "adviser", TooLarge: 1}
	if request, err := a.Request(a.Snapshot(adviser.WithMirrors(messages))); err == nil {
		system = f.total(system.Name, []*jev.Request{request}, redactor)
	}
	f.systems = append(f.systems, system)
	return f
}

// total adds up a system's requests, and notes which of the case's secrets they hold.
func (f *finding) total(name string, requests []*jev.Request, redactor *redact.Redactor) System {
	s := System{Name: name, Cases: min(len(requests), 1), Requests: len(requests), MostAtOnce: len(requests)}
	sent := map[int]bool{}
	for _, request := range requests {
		body := jevjson.Request(request)
		s.Bytes += len(body)
		s.Tokens += request.Tokens
		for value := range jstext.Strings(body) {
			s.MaskedBytes += redactor.MaskedBytes(value.Text, sent)
			switch value.Key {
			case "text", "goal", "previousSummary":
				s.MessageBytes += len(value.Text)
			case "input", "tool_calls", "savedArtifacts":
				s.InputBytes += len(value.Text)
			case "excerpt":
				s.ResultBytes += len(value.Text)
			}
		}
	}
	s.Secrets = len(sent)
	s.Leaks = min(len(sent), 1)
	for number := range f.secrets {
		if sent[number] {
			f.secrets[number].SentBy = append(f.secrets[number].SentBy, name)
		}
	}
	return s
}
