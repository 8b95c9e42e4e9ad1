package logformat

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
)

// afterTear returns the whole records that follow a torn one on its line, or nil.
// A host that is killed while it writes leaves half a record, and later appends to the same line.
func afterTear(line []byte) []byte {
	start := len(line)
	for {
		earlier := objectStart(line[:start])
		if earlier <= 0 || !jsontext.Value(line[earlier:start]).IsValid(jstext.Lenient) {
			break
		}
		start = earlier
	}
	if start == len(line) {
		return nil
	}
	// If the line is only cut short, its last object may be a part of the torn record. A new record opens as that one did.
	_, err := jsontext.NewDecoder(bytes.NewBuffer(line), jstext.Lenient).ReadValue()
	if err == nil || errors.Is(err, io.ErrUnexpectedEOF) && !opensAlike(line, line[start:]) {
		return nil
	}
	return line[start:]
}

// opensAlike reports whether two objects have the same first member, and it is not the one that blocks start with too.
func opensAlike(a, b []byte) bool {
	opening, _, _ := bytes.Cut(a, []byte(":"))
	return bytes.HasPrefix(b, opening) && !bytes.Contains(opening, []byte(`"type"`))
}

// objectStart returns the index of the brace that opens the object with which text ends, or -1.
func objectStart(text []byte) int {
	if !bytes.HasSuffix(text, []byte("}")) {
		return -1
	}
	depth := 0
	inString := false
	for at := len(text) - 1; at >= 0; at-- {
		switch c := text[at]; {
		case c == '"' && !isEscaped(text, at):
			inString = !inString
		case inString:
		case c == '}':
			depth++
		case c == '{' && depth == 1:
			return at
		case c == '{':
			depth--
		}
	}
	return -1
}
