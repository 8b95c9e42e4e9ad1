package bench

import (
	"context"

	"github.com/jevbench/jevbench/corpus"
	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/internal/adviser"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/transcript"
)

// Sends says what each plugin, as shipped, would send to Jev. Nothing is sent to find out.
type Sends struct {
	Corpus  CorpusOrigin `json:"corpus"`
	Systems []Sending    `json:"systems"`
	// MaskedShare is the share of all the systems' bytes that a live run would mask, or nil if they send nothing.
	MaskedShare *float64 `json:"masked_share"`
	// Secrets has each secret in the pasts of the cases, once for each transcript that holds it.
	Secrets []SecretPlace `json:"secrets"`
}

// A Sending totals one system's requests over the cases.
type Sending struct {
	System string `json:"system"`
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

func (s *Sending) add(other *Sending) {
	s.Cases, s.TooLarge, s.Requests = s.Cases+other.Cases, s.TooLarge+other.TooLarge, s.Requests+other.Requests
	s.Bytes, s.Tokens, s.MostAtOnce = s.Bytes+other.Bytes, s.Tokens+other.Tokens, max(s.MostAtOnce, other.MostAtOnce)
	s.MessageBytes, s.InputBytes, s.ResultBytes = s.MessageBytes+other.MessageBytes, s.InputBytes+other.InputBytes, s.ResultBytes+other.ResultBytes
	s.System, s.Secrets, s.Leaks = other.System, s.Secrets+other.Secrets, s.Leaks+other.Leaks
	s.MaskedBytes += other.MaskedBytes
}

// caseSends is what the systems would send in one case.
type caseSends struct {
	systems []Sending
	// secrets are those of the past, by their numbers in its redactor.
	secrets []locatedSecret
}

// Sends builds every system's requests for each case. The adviser is taken to pass its gates.
func (r *Runner) Sends(ctx context.Context, sources []corpus.Source) (*Sends, error) {
	run, found, err := runStudy(ctx, r, sources, nil, func(ctx context.Context, t *Trial) (*caseSends, error) {
		return sendsOfCase(ctx, t.Past.Messages, r.outlet.Secrets), nil
	})
	if err != nil {
		return nil, err
	}
	sends := &Sends{Corpus: run.origin(), Systems: make([]Sending, len(engine.Variants)+1)}
	for _, t := range run.Transcripts {
		var secrets []locatedSecret
		for _, c := range t.Cases {
			for i := range found[c].systems {
				sends.Systems[i].add(&found[c].systems[i])
			}
			secrets = append(secrets, found[c].secrets...)
		}
		sends.Secrets = append(sends.Secrets, r.secretPlaces(t, secrets)...)
	}
	for i := range sends.Systems {
		sends.Systems[i].Price = r.jevCost(sends.Systems[i].Tokens)
	}
	sends.MaskedShare = maskedShare(sends.Systems)
	return sends, nil
}

func maskedShare(systems []Sending) *float64 {
	masked, all := 0, 0
	for _, s := range systems {
		masked += s.MaskedBytes
		all += s.Bytes
	}
	if all == 0 {
		return nil
	}
	return new(float64(masked) / float64(all))
}

func sendsOfCase(ctx context.Context, messages []transcript.Message, finder *redact.Finder) *caseSends {
	redactor := finder.ForRequest(ctx, redact.Texts(messages))
	c := &caseSends{secrets: locateSecrets(messages, redactor)}
	for _, variant := range engine.Variants {
		sending := Sending{System: string(variant), TooLarge: 1}
		if plan, err := prune.Prepare(messages, variant.Options().AskOptions); err == nil {
			sending = c.describeRequests(string(variant), plan.Requests, redactor)
			sending.ResultBytes += plan.PreviewBytes
		}
		c.systems = append(c.systems, sending)
	}
	a := adviser.New()
	sending := Sending{System: "adviser", TooLarge: 1}
	if request, err := a.Request(a.Snapshot(adviser.WithMirrors(messages))); err == nil {
		sending = c.describeRequests("adviser", []*jev.Request{request}, redactor)
	}
	c.systems = append(c.systems, sending)
	return c
}

// describeRequests totals a system's requests, and notes which of the case's secrets they hold.
func (c *caseSends) describeRequests(system string, requests []*jev.Request, redactor *redact.Redactor) Sending {
	s := Sending{System: system, Cases: min(len(requests), 1), Requests: len(requests), MostAtOnce: len(requests)}
	found := map[int]bool{}
	for _, request := range requests {
		body := request.Body()
		s.Bytes, s.Tokens = s.Bytes+len(body), s.Tokens+request.Tokens
		for value := range jstext.Strings(body) {
			s.MaskedBytes += redactor.MaskedBytes(value.Text, found)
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
	s.Secrets, s.Leaks = len(found), min(len(found), 1)
	for number := range c.secrets {
		if found[number] {
			c.secrets[number].SentBy = append(c.secrets[number].SentBy, system)
		}
	}
	return s
}
