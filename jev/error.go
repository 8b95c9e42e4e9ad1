package jev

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
