package logformat

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

// isMessageArray accepts an array of objects, or an object that has one under "messages".
func isMessageArray(head []byte) bool {
	dec := jsontext.NewDecoder(bytes.NewBuffer(head), transcript.JSONOptions)
	return seekMessages(dec) == nil && (dec.PeekKind() == '{' || dec.PeekKind() == ']')
}

// seekMessages moves dec to just inside the array of messages.
func seekMessages(dec *jsontext.Decoder) error {
	for wanted := true; ; {
		token, err := dec.ReadToken()
		if err != nil || dec.StackDepth() == 0 {
			return ErrNotTranscript
		}
		if wanted && token.Kind() == '[' {
			return nil
		}
		_, length := dec.StackIndex(1)
		wanted = dec.StackDepth() == 1 && length%2 == 1 && token.String() == "messages"
	}
}

// readMessageArray reads the messages that a plugin is handed, bare or under
// "messages", as `compact` and `corpus synth` write them. Ids stay as given.
func readMessageArray(data []byte, f *File) error {
	dec := jsontext.NewDecoder(bytes.NewBuffer(data), transcript.JSONOptions)
	if err := seekMessages(dec); err != nil {
		return err
	}
	wrapped := dec.StackDepth() > 1
	messages, err := f.readMessages(dec, data)
	if len(messages) == 0 && !bytes.Contains(data, []byte(`"toolUses"`)) && (err != nil || f.BadLines > 0) {
		return ErrNotTranscript
	}
	if err != nil {
		return err
	}
	if len(messages) == 0 && f.BadLines > 0 {
		return f.Problems[0]
	}
	f.Format = "message-array"
	f.Sessions = []*transcript.Transcript{{Stretches: []transcript.Stretch{{Messages: messages}}}}
	if wrapped && bytes.Contains(data, []byte(`"jevbench_synthetic"`)) {
		return f.readSyntheticHeader(data)
	}
	return nil
}

// readMessages reads from inside the array to the end of data. A message of the
// wrong shape is skipped, but nothing after a fault of syntax can be trusted.
func (f *File) readMessages(dec *jsontext.Decoder, data []byte) ([]transcript.Message, error) {
	var messages []transcript.Message
	lines := &lineCounter{data: data}
	located := func(err error) error {
		return &textfile.LineError{File: f.Name, Line: lines.at(faultOffset(dec, err)), Err: textfile.Describe(err)}
	}
	for n := 1; dec.PeekKind() != ']'; n++ {
		raw, err := dec.ReadValue()
		if err != nil {
			return messages, located(err)
		}
		start := lines.at(int(dec.InputOffset()) - len(raw))
		var m transcript.Message
		if err := json.Unmarshal(raw, &m, transcript.JSONOptions); err != nil {
			f.badLine(start, fmt.Errorf("message %d: %w", n, textfile.Describe(err)))
			continue
		}
		if name := foreignExtra(&m); name != "" {
			return messages, &textfile.LineError{File: f.Name, Line: start, Err: errDialect(raw, "the member "+quoteName(name))}
		}
		m.Line = start
		for i := range m.Uses {
			m.Uses[i].Kind = kindOfUse(m.Uses[i].Tool, m.Uses[i].Input)
		}
		messages = append(messages, m)
	}
	for dec.StackDepth() > 0 {
		if _, err := dec.ReadToken(); err != nil {
			return messages, located(err)
		}
	}
	if _, err := dec.ReadToken(); !errors.Is(err, io.EOF) {
		return messages, located(errors.New("more text follows the messages; put each transcript in a file of its own"))
	}
	return messages, nil
}

// foreignExtra returns the name of a member in which a message without calls or results has another dialect's, or "".
func foreignExtra(m *transcript.Message) string {
	if m.Extra == "" || len(m.Uses) > 0 || len(m.Results) > 0 {
		return ""
	}
	var members map[string]jsontext.Value
	_ = json.Unmarshal([]byte(m.Extra), &members, transcript.JSONOptions) // It has been read as an object before.
	return foreignMemberOf(members)
}

// syntheticVersion is the version of the file that WriteSynthetic writes.
const syntheticVersion = 1

// A syntheticFile is the file of a synthetic transcript. Its reader decodes the messages apart from the rest.
type syntheticFile[Messages any] struct {
	Version  int                  `json:"jevbench_synthetic"`
	Project  string               `json:"project"`
	Messages Messages             `json:"messages"`
	Planted  []transcript.Planted `json:"planted"`
}

// WriteSynthetic writes a generated transcript in a form that [Read] reads back whole.
func WriteSynthetic(w io.Writer, t *transcript.Transcript) error {
	file := syntheticFile[[]transcript.Message]{syntheticVersion, t.Project, t.Stretches[0].Messages, t.Planted}
	return json.MarshalWrite(w, file, transcript.JSONOptions, jsontext.WithIndent(" "))
}

func (f *File) readSyntheticHeader(data []byte) error {
	var header syntheticFile[jsontext.Value]
	if err := json.Unmarshal(data, &header, transcript.JSONOptions); err != nil {
		return textfile.Describe(err)
	}
	switch {
	case header.Version == 0:
		return nil
	case header.Version != syntheticVersion:
		return fmt.Errorf("synthetic format version %d is unknown; use a newer jevbench", header.Version)
	case f.BadLines > 0:
		// Planted facts are located by message index, which a skipped message shifts.
		return f.Problems[0]
	}
	t := f.Sessions[0]
	for i, fact := range header.Planted {
		isPlaced := 0 <= fact.Message && fact.Message < len(t.Stretches[0].Messages)
		if !slices.Contains(transcript.PlantedKinds, fact.Kind) || fact.Answer == "" || !isPlaced {
			return fmt.Errorf("planted fact %d needs a known kind, an answer and the index of a message", i+1)
		}
	}
	f.Format = "synthetic"
	t.Synthetic = true
	t.Project = header.Project
	t.Planted = header.Planted
	return nil
}
