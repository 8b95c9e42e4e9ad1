package chat

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"
)

// This file has what is peculiar to the servers that people run on their own machines.

// errContextFull is llama.cpp's error when the prompts in hand, which share one context, do not fit in it together.
var errContextFull = errors.New("the server's context is full")

const contextFullMessage = "Context size has been exceeded"

// A Queue lets prompts go to one server together until they overfill its context, and one at a time from then on.
// The zero value is ready for use.
type Queue struct {
	mu       sync.RWMutex
	isSerial atomic.Bool
}

// send calls request, and calls it again alone if it may have failed because of the others.
func (q *Queue) send(request func() (*Reply, error)) (*Reply, error) {
	if !q.isSerial.Load() {
		q.mu.RLock()
		reply, err := request()
		q.mu.RUnlock()
		if !errors.Is(err, errContextFull) {
			return reply, err
		}
		q.isSerial.Store(true)
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	return request()
}

// ollamaFingerprint is the system_fingerprint of every reply of Ollama's.
const ollamaFingerprint = "fp_ollama"

// checkOllamaContext returns an error if a prompt and its reply did not fit in the model's context.
// Ollama then drops the start of the prompt, and reports success.
func (e *Endpoint) checkOllamaContext(ctx context.Context, reply *Reply) error {
	size := e.ollamaContext(ctx)
	if size == 0 || reply.InputTokens+reply.OutputTokens <= size {
		return nil
	}
	return tooLong(fmt.Errorf("the prompt and its reply overran Ollama's context of %d tokens, so it dropped part of the prompt; "+
		"start it with a larger OLLAMA_CONTEXT_LENGTH", size))
}

// ollamaContext returns the size of the loaded model's context, or 0 if the server does not say.
func (e *Endpoint) ollamaContext(ctx context.Context) int {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.URL.JoinPath("../api/ps").String(), nil)
	if err != nil {
		return 0
	}
	response, err := e.http.Do(request)
	if err != nil {
		return 0
	}
	var loaded struct {
		Models []struct {
			Name    string `json:"name"`
			Context int    `json:"context_length"`
		} `json:"models"`
	}
	if json.UnmarshalRead(response.Body, &loaded) != nil {
		return 0
	}
	for _, model := range loaded.Models {
		if strings.EqualFold(model.Name, e.model) || strings.EqualFold(model.Name, e.model+":latest") {
			return model.Context
		}
	}
	return 0
}
