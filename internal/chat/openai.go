package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/sashabaranov/go-openai"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/remote"
)

// The variables that OpenAI's own clients read.
const (
	KeyVariable = "OPENAI_API_KEY"
	URLVariable = "OPENAI_BASE_URL"
)

// An Endpoint is a model behind the chat completions API.
type Endpoint struct {
	URL *url.URL
	// Queue may be replaced before the first prompt, by one that every endpoint at the same server shares.
	Queue *Queue
	// MaxTokens, if set before the first prompt, is sent as the limit on a reply.
	MaxTokens int

	model, key string
	http       *http.Client
	client     *openai.Client
}

// NewEndpoint returns the model at baseURL or, if that is empty, where the environment says.
func NewEndpoint(model, baseURL string, timeout time.Duration, perSecond float64, getenv func(string) string) (*Endpoint, error) {
	u, err := remote.ParseURL(cmp.Or(baseURL, strings.TrimSpace(getenv(URLVariable)), "https://api.openai.com/v1"))
	if err != nil {
		return nil, err
	}
	u.Path = cmp.Or(strings.TrimSuffix(u.Path, "/chat/completions"), "/v1")
	key := strings.TrimSpace(getenv(KeyVariable))
	config := openai.DefaultConfig(key)
	config.BaseURL = u.String()
	e := &Endpoint{URL: u, Queue: &Queue{}, model: model, key: key, http: remote.NewClient(timeout, perSecond)}
	config.HTTPClient = e.http
	e.client = openai.NewClientWithConfig(config)
	return e, remote.CheckKey(u, key)
}

// Name is the model's.
func (e *Endpoint) Name() string { return e.model }

// Address is the URL that is posted to.
func (e *Endpoint) Address() string { return e.URL.String() + "/chat/completions" }

func (e *Endpoint) serviceID() string { return digest.Of(e.Address()) }

func (e *Endpoint) request(text string) openai.ChatCompletionRequest {
	messages := []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleUser, Content: text}}
	//nolint:staticcheck // Local servers read max_tokens, and not all of them its successor.
	return openai.ChatCompletionRequest{Model: e.model, Messages: messages, MaxTokens: e.MaxTokens}
}

// Payload is the request's body.
func (e *Endpoint) Payload(text string) string {
	body, _ := json.Marshal(e.request(text)) // Strings always marshal.
	return string(body)
}

// Send asks for one completion.
func (e *Endpoint) Send(ctx context.Context, text string) (*Reply, error) {
	return e.Queue.send(func() (*Reply, error) { return e.send(ctx, text) })
}

func (e *Endpoint) send(ctx context.Context, text string) (*Reply, error) {
	ctx, trace := remote.WithTrace(ctx)
	response, err := e.client.CreateChatCompletion(ctx, e.request(text))
	if err != nil {
		return nil, e.explain(ctx, err)
	}
	extra := readGatewayUsage(response.Header(), trace.Body)
	version := remote.ScrubModel(cmp.Or(response.Model, e.model), e.key)
	reply := &Reply{Version: version, LatencyMs: trace.Latency.Milliseconds(), Cost: extra.Cost}
	reply.InputTokens, reply.OutputTokens = countTokens(response.Usage, extra)
	if len(response.Choices) == 0 {
		return reply, errors.New("its reply has no choice")
	}
	choice := &response.Choices[0]
	reply.Text = choice.Message.Content
	if reply.OutputTokens == 0 && choice.Message.ReasoningContent != "" {
		reply.OutputTokens = estimator.O200k(choice.Message.ReasoningContent + reply.Text)
	}
	if response.SystemFingerprint == ollamaFingerprint {
		if err := e.checkOllamaContext(ctx, reply); err != nil {
			return reply, err
		}
	}
	return reply, checkFinished(choice)
}

// checkFinished returns an error unless the model wrote its whole answer.
func checkFinished(choice *openai.ChatCompletionChoice) error {
	switch reason := strings.ToLower(string(choice.FinishReason)); {
	case reason == "length", reason == "model_length", reason == "max_tokens":
		return errors.New("its reply was cut off at its limit on output, or at the end of its context")
	case strings.HasPrefix(reason, "content_filter"):
		return errors.New("its reply was stopped by a content filter")
	case reason == "error", reason == "abort", reason == "tool_calls", reason == "function_call":
		return fmt.Errorf("its reply is unfinished, and ended in %q", reason)
	case choice.Message.Refusal != "":
		return errors.New("it refused to answer")
	}
	return nil
}

func (e *Endpoint) explain(ctx context.Context, err error) error {
	status, message := 0, ""
	isTooLong := false
	if api, ok := errors.AsType[*openai.APIError](err); ok {
		status = api.HTTPStatusCode
		message = remote.Scrub(api.Message, e.key)
		// The first is llama.cpp's word for it, and the second OpenAI's.
		isTooLong = api.Type == "exceed_context_size_error" || api.Code == "context_length_exceeded"
		if api.Code == "insufficient_quota" {
			status = http.StatusPaymentRequired
		}
	} else if request, ok := errors.AsType[*openai.RequestError](err); ok {
		status = request.HTTPStatusCode
	}
	switch {
	case fatal.Is(err):
		return err
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("%s gave no reply in time; raise timeout=, or give --concurrency 1 if it works on one prompt at a time", e.URL.Host)
	case isTooLong:
		return tooLong(fmt.Errorf("the prompt does not fit in its context at %s: %s", e.URL.Host, message))
	case strings.HasPrefix(message, contextFullMessage):
		return tooLong(fmt.Errorf("%w; start %s with a larger one", errContextFull, e.URL.Host))
	case status == 0:
		return fmt.Errorf("%s gave no usable reply: %s", e.URL.Host, remote.Scrub(err.Error(), e.key))
	case status == http.StatusUnauthorized:
		return fatal.Errorf("%s refused the key in %s", e.URL.Host, KeyVariable)
	case status == http.StatusPaymentRequired, status == http.StatusNotFound, status/100 == 3:
		return fatal.Errorf("%s answered status %d, so check the URL, the model and the credit: %s", e.URL.Host, status, message)
	}
	return fmt.Errorf("%s answered status %d: %s", e.URL.Host, status, message)
}
