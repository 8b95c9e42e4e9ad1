package stub

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/jev"
)

// The API's limits on the state with its longest question, and with all of them.
const (
	maxWithOne, maxWithAll = 32_000, 64_000
	maxLongContext         = 262_000
)

// count imitates Jev's way of billing a request, and reports whether it is within the limits.
func count(request *jev.Request, longContext bool) (usage jev.Usage, fits bool) {
	const perRequest, perQuestion, perAnswer = 259, 7, 15
	state := perRequest + valueTokens(request.State)
	input, longest, output := state, 0, 4
	for _, q := range request.Questions {
		tokens := perQuestion
		for _, m := range jstext.Members(q.Raw) {
			if m.Key != "type" {
				tokens += valueTokens(m.Value)
			}
		}
		input, longest, output = input+tokens, max(longest, tokens), output+perAnswer+textTokens(q.Key)
	}
	fits = state+longest <= maxWithOne && input <= maxWithAll || longContext && input <= maxLongContext
	return jev.Usage{InputTokens: &input, OutputTokens: &output}, fits
}

// valueTokens charges a structured value by its parts, not as JSON text.
func valueTokens(value string) (tokens int) {
	dec := jsontext.NewDecoder(bytes.NewBufferString(value), jstext.Lenient)
	for {
		nested := dec.StackDepth() > 0
		container, before := dec.StackIndex(dec.StackDepth())
		token, err := dec.ReadToken()
		if err != nil {
			return tokens
		}
		kind, isKey := token.Kind(), container == '{' && before%2 == 0
		if kind == '}' || kind == ']' {
			continue
		}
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
	}
}

// textTokens is o200k with each digit a token of its own, as in Jev. Jev splits rare words finer still.
func textTokens(text string) int {
	tokens, run := estimator.O200k(text), 0
	for _, b := range []byte(text) {
		if run++; b < '0' || b > '9' {
			run = 0
		} else if run%3 != 1 {
			tokens++
		}
	}
	return tokens
}
