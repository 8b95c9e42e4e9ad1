package program

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/apiform"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// request returns the line that gives the program a past.
func (p *Program) request(past *strategy.Past) ([]byte, error) {
	line := struct {
		Messages  any `json:"messages"`
		MaxTokens int `json:"max_tokens,omitzero"`
	}{past.Messages, past.MaxTokens}
	if p.Form != nil {
		line.Messages = apiform.Write(p.Form, past.Messages)
	}
	return json.Marshal(line, transcript.JSONOptions)
}

// A reply is one line of a program's output.
type reply struct {
	Messages []jsontext.Value `json:"messages"`
	Summary  jstext.String    `json:"summary"`
	Error    jstext.String    `json:"error"`
	// ReplyTo is optional. It counts the lines that the process has read.
	ReplyTo *int `json:"reply_to"`

	// kept is what Messages say.
	kept []transcript.Message
}

func (p *Program) parse(line []byte, past *strategy.Past) (*reply, error) {
	var r reply
	if err := json.Unmarshal(line, &r, transcript.JSONOptions); err != nil {
		return nil, fmt.Errorf("%w: %s; logs belong on stderr", errBadOutput, p.quote(textfile.Describe(err).Error(), past))
	}
	if want := p.process.replies + 1; r.ReplyTo != nil && *r.ReplyTo != want {
		return nil, fmt.Errorf(`%w: "reply_to" is %d, but this is past %d of the process`, errBadOutput, *r.ReplyTo, want)
	}
	hasSummary := !jstext.IsBlank(string(r.Summary))
	if r.Error == "" && !hasSummary && r.Messages == nil {
		return nil, fmt.Errorf(`%w: it needs "messages", "summary" or "error"`, errBadOutput)
	}
	var err error
	if r.kept, err = p.read(r.Messages, past); err != nil {
		return nil, fmt.Errorf("%w: %s", errBadOutput, p.quote(err.Error(), past))
	}
	return &r, nil
}

// read returns the messages of a reply, in the program's form.
func (p *Program) read(raw []jsontext.Value, past *strategy.Past) ([]transcript.Message, error) {
	if p.Form != nil {
		return apiform.Read(p.Form, raw, past.Messages)
	}
	messages := make([]transcript.Message, len(raw))
	for i := range raw {
		if err := json.Unmarshal(raw[i], &messages[i], transcript.JSONOptions); err != nil {
			return nil, fmt.Errorf("message %d: %w", i+1, textfile.Describe(err))
		}
	}
	return messages, nil
}

// restore puts back the fields of messages that their JSON form leaves out.
func restore(past *strategy.Past, messages []transcript.Message) []transcript.Message {
	for i, source := range past.Compare(messages).Source {
		m := &messages[i]
		if source < 0 {
			m.Continues = m.Role == transcript.Assistant
			continue
		}
		m.Origin = past.Messages[source].Origin
		m.Continues = past.Messages[source].Continues
		m.Line = past.Messages[source].Line
	}
	return messages
}
