package systemone

import (
	"bytes"
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/remote"
	"github.com/jevbench/jevbench/jev"
)

// statusError classifies a reply whose status is not a success.
func statusError(status int, body []byte, key string) error {
	kind, message := errorDetail(body)
	e := &jev.Error{Failure: jev.Rejected, Detail: strings.TrimSpace(fmt.Sprintf("status %d %s", status, remote.Scrub(message, key)))}
	switch {
	case kind == "max_tokens_exceeded":
		e.Failure = jev.TooManyTokens
	case status == http.StatusRequestEntityTooLarge:
		e.Failure = jev.TooManyTokens
		e.Detail += "; give the server's limit as --max-request-bytes"
	case status == http.StatusForbidden && !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")):
		e.Failure = jev.Blocked
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		// A service may quote part of the key that it refused.
		return fatal.Wrap(&jev.Error{Failure: jev.Auth, Detail: fmt.Sprint("status ", status)})
	case status == http.StatusPaymentRequired:
		e.Failure = jev.Billing
		return fatal.Wrap(e)
	case status == http.StatusTooManyRequests:
		e.Failure = jev.RateLimited
	case remote.IsRetried(status):
		e.Failure = jev.Unavailable
	case status/100 == 3:
		e.Detail += "; it is a redirect, which is never followed, so give the final URL"
		return fatal.Wrap(e)
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed || strings.HasPrefix(message, "Unknown model"):
		e.Detail += "; check the URL and the model, and that the server has the System One API"
		return fatal.Wrap(e)
	case strings.HasPrefix(message, "questions must contain"):
		e.Detail += "; give the server's limit as --max-questions"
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
