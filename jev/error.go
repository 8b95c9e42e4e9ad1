package jev

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/remote"
)

// A Failure is a way in which a request gets no answers.
type Failure string

// The failures. Auth and Billing end a run.
const (
	TooManyTokens Failure = "too_many_tokens"
	Blocked       Failure = "blocked"
	BadReply      Failure = "bad_reply"
	Rejected      Failure = "rejected"
	RateLimited   Failure = "rate_limited"
	Unavailable   Failure = "unavailable"
	Auth          Failure = "auth"
	Billing       Failure = "billing"
)

var failureWords = map[Failure]string{
	TooManyTokens: "the request has too many tokens",
	Blocked:       "the firewall refused the request's content",
	BadReply:      "the reply is malformed",
	Rejected:      "the request was rejected",
	RateLimited:   "the rate limit held through every retry; lower --concurrency or --rate",
	Unavailable:   "the service failed through every retry",
	Auth:          "the key was refused",
	Billing:       "there is no credit left",
}

// An Error is a request's failure. It never quotes the request.
type Error struct {
	Failure Failure
	Detail  string
}

// IsKnown reports whether f is one of the failures above.
func (f Failure) IsKnown() bool { return failureWords[f] != "" }

func (e *Error) Error() string {
	if e.Detail == "" {
		return failureWords[e.Failure]
	}
	return failureWords[e.Failure] + ": " + e.Detail
}

// statusError classifies a reply whose status is not a success.
func statusError(status int, body []byte, key string) error {
	kind, message := errorDetail(body)
	e := &Error{Rejected, strings.TrimSpace(fmt.Sprintf("status %d %s", status, remote.Scrub(message, key)))}
	switch {
	case kind == "max_tokens_exceeded" || status == http.StatusRequestEntityTooLarge:
		e.Failure = TooManyTokens
	case status == http.StatusForbidden && !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")):
		e.Failure = Blocked
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		// A service may quote part of the key that it refused.
		return remote.Fatal(&Error{Auth, fmt.Sprint("status ", status)})
	case status == http.StatusPaymentRequired:
		e.Failure = Billing
		return remote.Fatal(e)
	case status == http.StatusTooManyRequests:
		e.Failure = RateLimited
	case remote.IsRetried(status):
		e.Failure = Unavailable
	case status/100 == 3:
		e.Detail += "; it is a redirect, which is never followed, so give the final URL"
		return remote.Fatal(e)
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || strings.HasPrefix(message, "Unknown model"):
		e.Detail += "; check the URL and the model"
		return remote.Fatal(e)
	}
	return e
}

// errorDetail reads the forms that an error's body takes. Of a validation problem
// it keeps only the place and the message, since the rest can echo the request.
func errorDetail(body []byte) (kind, message string) {
	var envelope struct {
		Detail  jsontext.Value `json:"detail"`
		Error   jsontext.Value `json:"error"`
		Message string         `json:"message"`
	}
	var object struct {
		Kind    string `json:"error_type"`
		Message string `json:"message"`
	}
	var problems []struct {
		Loc []jsontext.Value `json:"loc"`
		Msg string           `json:"msg"`
	}
	if json.Unmarshal(body, &envelope) != nil {
		return "", ""
	}
	detail := envelope.Detail
	if detail == nil {
		detail = envelope.Error
	}
	switch {
	case json.Unmarshal(detail, &object) == nil:
		return object.Kind, cmp.Or(object.Message, object.Kind)
	case json.Unmarshal(detail, &problems) == nil && len(problems) > 0:
		return "", fmt.Sprintf("%s at %s", problems[0].Msg, problems[0].Loc)
	case json.Unmarshal(detail, &message) == nil:
		return "", message
	}
	return "", envelope.Message
}
