package stub

import (
	"bytes"
	"iter"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/jevjson"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/jev"
)

// The API's limits, in tokens.
const (
	maxWithOne     = 32_000  // the state and the longest question
	maxWithAll     = 64_000  // the state and all questions
	maxLongContext = 262_000 // the same, if the request asks for a long context
)

// The tokens that Jev adds for framing.
const (
	perRequest  = 259
	perQuestion = 7
	perReply    = 4
	perAnswer   = 15
)

// count imitates Jev's way of billing a request, and reports whether it is within the limits.
func count(request *jev.Request, longContext bool) (usage jev.Usage, fits bool) {
	state := perRequest + valueTokens(request.State)
	input, output := state, perReply
	longest := 0
	for _, q := range request.Questions {
		tokens := perQuestion
		for _, m := range jstext.Members(string(jevjson.AppendQuestion(nil, &q))) {
			if m.Key != "type" {
				tokens += valueTokens(m.Value)
			}
		}
		input += tokens
		output += perAnswer + textTokens(q.Key)
		longest = max(longest, tokens)
	}
	fits = state+longest <= maxWithOne && input <= maxWithAll || longContext && input <= maxLongContext
	return jev.Usage{InputTokens: &input, OutputTokens: &output}, fits
}

// valueTokens charges a structured value by its parts, not as JSON text.
func valueTokens(value string) (tokens int) {
	for soFar := range runningTokens(value) {
		tokens = soFar
	}
	return tokens
}

// runningTokens yields, after each part of a value, the tokens so far and the bytes that are left.
func runningTokens(value string) iter.Seq2[int, int] {
	return func(yield func(tokens, bytesLeft int) bool) {
		dec := jsontext.NewDecoder(bytes.NewBufferString(value), jstext.Lenient)
		tokens := 0
		for {
			part, err := nextPartTokens(dec)
			tokens += part
			if err != nil || !yield(tokens, len(value)-int(dec.InputOffset())) {
				return
			}
		}
	}
}

// nextPartTokens reads a key, a simple value or a bracket, and returns its charge.
func nextPartTokens(dec *jsontext.Decoder) (tokens int, _ error) {
	nested := dec.StackDepth() > 0
	container, before := dec.StackIndex(dec.StackDepth())
	token, err := dec.ReadToken()
	kind := token.Kind()
	if err != nil || kind == '}' || kind == ']' {
		return 0, err
	}
	isKey := container == '{' && before%2 == 0
	if before > 0 && (isKey || container == '[') {
		tokens++
	}
	if kind != '{' && kind != '[' {
		tokens += textTokens(token.String())
	}
	switch {
	case isKey:
		tokens += 3
	case nested && (kind == '"' || kind == '{' || kind == '['):
		tokens += 2
	}
	return tokens, nil
}

// textTokens counts as o200k does, except that each digit is a token, as in Jev. o200k has a token for up to three digits.
func textTokens(text string) int {
	tokens := estimator.O200k(text)
	digits := 0
	for _, b := range []byte(text) {
		if b < '0' || b > '9' {
			digits = 0
			continue
		}
		digits++
		if digits%3 != 1 {
			tokens++
		}
	}
	return tokens
}
