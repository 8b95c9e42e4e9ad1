package systemone

import (
	"context"
	"fmt"
	"maps"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/jev"
)

// Limits are the most that a server takes in one request. 0 is no limit.
type Limits struct {
	Questions int
	// Bytes is for the whole body, as it is sent.
	Bytes int
}

func (l Limits) allow(questions, bytes int) bool {
	return (l.Questions == 0 || questions <= l.Questions) && (l.Bytes == 0 || bytes <= l.Bytes)
}

// divide returns the number of questions in each part of a request. A question that fits in no part has one to itself.
func (l Limits) divide(request *jev.Request) (sizes []int) {
	empty := emptyBytes(request)
	questions := 0
	bytes := empty
	for i := range request.Questions {
		added := len(jevjson.Questions(request.Questions[i:i+1])) - len("{}")
		commas := questions
		if questions > 0 && !l.allow(questions+1, bytes+added+commas) {
			sizes = append(sizes, questions)
			questions = 0
			bytes = empty
		}
		questions++
		bytes += added
	}
	return append(sizes, questions)
}

// emptyBytes is the size of a request without its questions.
func emptyBytes(request *jev.Request) int {
	return len(jevjson.Request(&jev.Request{Model: request.Model, State: request.State}))
}

// check returns the failure of a part that is too large although it cannot be divided.
func (l Limits) check(part *jev.Request) error {
	if l.Bytes == 0 {
		return nil
	}
	bytes := len(jevjson.Request(part))
	if bytes <= l.Bytes {
		return nil
	}
	stateBytes := emptyBytes(part)
	problem := fmt.Sprintf("its state alone takes %s bytes", prose.Count(stateBytes))
	if stateBytes <= l.Bytes {
		problem = fmt.Sprintf("its state and one question take %s bytes", prose.Count(bytes))
	}
	// The advice leaves a quarter of each request for questions, in whole hundreds of the plugin's tokens.
	advised := estimator.Heuristic(part.State) * (l.Bytes * 3 / 4) / stateBytes / 100 * 100
	remedy := "raise that if the server takes more"
	if advised > 0 && stateBytes > l.Bytes*3/4 {
		remedy = fmt.Sprintf("a state cannot be split, so shorten it, as with --strategy fast-jev:maxStateTokens=%d", advised)
	}
	detail := fmt.Sprintf("%s, and --max-request-bytes is %s; %s", problem, prose.Count(l.Bytes), remedy)
	return &jev.Error{Failure: jev.TooManyTokens, Detail: detail}
}

// split returns requests with the same state, which have the questions of request between them.
func (r *Recorder) split(ctx context.Context, request *jev.Request) (parts []*jev.Request) {
	measured := request
	if r.Limits.Bytes > 0 {
		// A mask may be longer than the secret that it hides.
		redactor := r.Options.Secrets.ForRequest(ctx, textsOf(request))
		secrets := map[int]bool{}
		measured = masked(request, func(text string) string { return redactor.Mask(text, secrets) })
	}
	rest := request.Questions
	for _, size := range r.Limits.divide(measured) {
		part := *request
		part.Questions = rest[:size]
		rest = rest[size:]
		parts = append(parts, &part)
	}
	return parts
}

// askInParts sends one part at a time, since a server with such limits seldom works on more, and can then reuse its work on the state.
func (r *Recorder) askInParts(ctx context.Context, request *jev.Request) (*jev.Reply, error) {
	var whole *jev.Reply
	for _, part := range r.split(ctx, request) {
		c := r.newCall(part, request)
		if whole != nil {
			c.waited = whole.Latency
		}
		reply, err := r.Do(ctx, c)
		if err != nil {
			return nil, err
		}
		whole = join(whole, reply)
	}
	return whole, nil
}

// join adds the reply to a part to that of the parts before it, which is nil for the first.
func join(whole, part *jev.Reply) *jev.Reply {
	if whole == nil {
		return part
	}
	maps.Copy(whole.Answers, part.Answers)
	maps.Copy(whole.Choices, part.Choices)
	whole.Usage = jev.Usage{
		InputTokens:  sum(whole.Usage.InputTokens, part.Usage.InputTokens),
		OutputTokens: sum(whole.Usage.OutputTokens, part.Usage.OutputTokens),
		Cost:         sum(whole.Usage.Cost, part.Usage.Cost),
	}
	// A part's latency includes its wait for those before it.
	whole.Latency = max(whole.Latency, part.Latency)
	whole.Reused = whole.Reused || part.Reused
	return whole
}

// sum is unknown if either of its terms is.
func sum[T int | float64](a, b *T) *T {
	if a == nil || b == nil {
		return nil
	}
	return new(*a + *b)
}
