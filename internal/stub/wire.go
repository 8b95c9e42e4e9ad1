package stub

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/digest"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/jev"
)

// A response is what the server sends back.
type response struct {
	status int
	body   string
}

func refuse(status int, kind, message string) *response {
	detail := []jstext.Member{{Key: "error_type", Value: jstext.Quote(kind)}}
	if message != "" {
		detail = append(detail, jstext.Member{Key: "message", Value: jstext.Quote(message)})
	}
	return &response{status, `{"detail":` + jstext.Object(detail...) + `}`}
}

func misuse(message string) *response {
	return refuse(http.StatusBadRequest, "api_usage_error", message)
}

// invalid returns the response for a fault in the member of the body that path leads to.
func invalid(kind, message string, path ...string) *response {
	place := `"body"`
	for _, name := range path {
		place += "," + jstext.Quote(name)
	}
	return &response{http.StatusUnprocessableEntity, fmt.Sprintf(`{"detail":[{"type":%q,"loc":[%s],"msg":%q}]}`, kind, place, message)}
}

var (
	invalidRequest = misuse("Invalid request.")
	noKey          = refuse(http.StatusForbidden, "authentication_error", "The request has no API key.")
	wrongKey       = refuse(http.StatusUnauthorized, "authentication_error", "The API key is not the one that this server wants.")
	notFound       = &response{http.StatusNotFound, `{"detail":"Not Found"}`}
)

const firewallPage = "<!DOCTYPE html><html><head><title>Blocked</title></head><body>The firewall refused this request.</body></html>"

// refusals has the response that stands for each failure.
var refusals = map[jev.Failure]*response{
	jev.TooManyTokens: refuse(http.StatusBadRequest, "max_tokens_exceeded", ""),
	jev.Blocked:       {http.StatusForbidden, firewallPage},
	jev.BadReply:      {http.StatusOK, `{"model":"broken","answers":{}}`},
	jev.Rejected:      invalidRequest,
	jev.RateLimited:   {http.StatusTooManyRequests, ""},
	jev.Unavailable:   refuse(529, "system_overloaded", ""),
	jev.Auth:          wrongKey,
	jev.Billing:       refuse(http.StatusPaymentRequired, "billing_error", "There is no credit left."),
}

// fields returns the members of a JSON object, or nil if it has any that are not allowed.
func fields(object string, allowed ...string) map[string]string {
	members := map[string]string{}
	for _, m := range jstext.Members(object) {
		if !slices.Contains(allowed, m.Key) {
			return nil
		}
		members[m.Key] = m.Value
	}
	return members
}

// parseRequest checks a request's body as the API does.
func parseRequest(body []byte) (*jev.Request, *response) {
	var text jstext.JSON
	if json.Unmarshal(body, &text, jstext.Lenient) != nil || text[0] != '{' {
		return nil, invalid("json_invalid", "The body is not a JSON object")
	}
	top := fields(string(text), "model", "state", "questions")
	if top == nil {
		return nil, invalidRequest
	}
	// A value's first character shows its type.
	for _, field := range []struct{ name, firstChars string }{{"model", `"`}, {"state", `"{[`}, {"questions", "{"}} {
		value := top[field.name]
		if value == "" {
			return nil, invalid("missing", "Field required", field.name)
		}
		if !strings.Contains(field.firstChars, value[:1]) || value == "{}" && field.name == "questions" {
			return nil, invalid("value_error", "The value is empty or of the wrong type", field.name)
		}
	}
	if jstext.EscapedSurrogates(string(text)) > 0 {
		return nil, misuse("Request contains invalid Unicode text.")
	}
	request := &jev.Request{Model: jstext.Unquote([]byte(top["model"])), State: top["state"], Session: digest.Of(top["state"])}
	for _, m := range jstext.Members(top["questions"]) {
		q, refused := parseQuestion(m)
		if refused != nil {
			return nil, refused
		}
		request.Questions = append(request.Questions, q)
	}
	return request, nil
}

func parseQuestion(m jstext.Member) (jev.Question, *response) {
	const mostOptions = 255
	// A request does not say which call a question is about, but the plugin's keys tell call_t7 from result_t7.
	about := jev.Subject{CallID: m.Key + m.Value, WholeResult: strings.HasPrefix(m.Key, "result")}
	q := jev.Question{Key: m.Key, Raw: m.Value, About: about}
	f := fields(m.Value, "type", "instructions", "criteria")
	criteria := jstext.Members(f["criteria"])
	switch f["type"] {
	case `"noul"`:
		described := slices.ContainsFunc(criteria, func(c jstext.Member) bool { return c.Value != "null" })
		if !described && (f["instructions"] == "" || f["instructions"] == "null") {
			return q, invalid("value_error", "A noul question needs instructions or a criterion", "questions", m.Key)
		}
	case `"choice"`:
		if len(criteria) == 0 || len(criteria) > mostOptions {
			return q, invalid("value_error", "A choice needs from 1 to 255 options", "questions", m.Key, "criteria")
		}
		for _, c := range criteria {
			q.Options = append(q.Options, c.Key)
		}
	default:
		return q, invalidRequest
	}
	return q, nil
}
