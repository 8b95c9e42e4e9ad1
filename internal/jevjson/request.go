// Package jevjson has the JSON forms of requests to Jev, and of its replies.
package jevjson

import (
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/jev"
)

// Request returns the body of a request, byte for byte as the plugin would write it.
func Request(r *jev.Request) string {
	return `{"model":` + jstext.Quote(r.Model) + `,"state":` + r.State + `,"questions":` + Questions(r.Questions) + "}"
}

// Questions returns the "questions" object of a request.
func Questions(questions []jev.Question) string {
	object := make([]byte, 0, 512)
	object = append(object, '{')
	for i := range questions {
		if i > 0 {
			object = append(object, ',')
		}
		object = jstext.AppendQuote(object, questions[i].Key)
		object = append(object, ':')
		object = AppendQuestion(object, &questions[i])
	}
	return string(append(object, '}'))
}

// AppendQuestion appends one question, without its key.
func AppendQuestion(dst []byte, q *jev.Question) []byte {
	if q.Raw != "" {
		return append(dst, q.Raw...)
	}
	dst = append(dst, `{"type":"noul","instructions":`...)
	dst = jstext.AppendQuote(dst, q.Instructions)
	return append(dst, '}')
}

// A Criterion says what one answer to a question means.
type Criterion struct{ Answer, Meaning string }

// RawQuestion returns the JSON of a question that has criteria.
func RawQuestion(kind, instructions string, criteria ...Criterion) string {
	members := list.Map(criteria, func(c Criterion) jstext.Member { return jstext.Member{Key: c.Answer, Value: jstext.Quote(c.Meaning)} })
	return jstext.Object(
		jstext.Member{Key: "type", Value: jstext.Quote(kind)},
		jstext.Member{Key: "instructions", Value: jstext.Quote(instructions)},
		jstext.Member{Key: "criteria", Value: jstext.Object(members...)},
	)
}
