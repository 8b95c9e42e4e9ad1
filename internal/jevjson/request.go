// Package jevjson has the JSON forms of requests to Jev, and of its replies.
package jevjson

import (
	"github.com/jevbench/jevbench/internal/jstext"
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
