package toolinput

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
)

// freeTextStart opens the input of a tool that takes free text in place of JSON.
const freeTextStart = `{"input":"`

var (
	// scriptSign matches a call of a tool or, since a cut may have removed every call, a declaration.
	scriptSign = regexp.MustCompile(`\btools\.\w+\(|^\s*(//.*\n\s*)*((const|let|var) (\w+ ?=|[\[{])|text\()`)
	// shellTools are those with which a script runs a command.
	shellTools = []string{"exec_command", "shell_command", "shell", "write_stdin"}
)

// IsScript reports whether value, a string of the JSON text input, is a script.
func IsScript(input string, value jstext.StringValue) bool {
	isFreeText := strings.HasPrefix(input, freeTextStart) && value.Start == len(freeTextStart)-1
	return isFreeText && !isPatch(value.Text) && scriptSign.MatchString(value.Text)
}

// Unescaped returns a script with its escapes decoded, so that its strings read as they would in a direct call.
func Unescaped(script string) string {
	var text strings.Builder
	done := 0
	// Code is decoded too: after a cut, the end of a string looks like code.
	for _, l := range scan(script).literals {
		if l.raw {
			text.WriteString(unescape(script[done:l.start]))
			text.WriteString(script[l.start:l.end])
			done = l.end
		}
	}
	text.WriteString(unescape(script[done:]))
	return text.String()
}

// addScript adds the string literals of a script, each as the tool that it is meant for would take it.
func (c *Contents) addScript(script string) {
	c.IsScript = true
	s := scan(script)
	hasPatchTool := slices.Contains(s.tools, "apply_patch")
	hasShellTool := slices.ContainsFunc(s.tools, isShellTool)
	patchCalls := 0
	for rest := s.literals; len(rest) > 0; {
		first := rest[0]
		text, used := join(script, rest)
		rest = rest[used:]
		// A string outside any call reaches its tool through a variable.
		isCommand := isShellTool(first.tool) || first.tool == "" && hasShellTool
		field := Field{Key: first.key, Text: text, IsCommand: isCommand}
		switch {
		case hasPatchTool && isPatch(text):
			c.addPatch(text)
		case isCommand && appliesPatch(text):
			c.addPatchCommand(field)
			patchCalls++
		default:
			c.Fields = append(c.Fields, field)
		}
	}
	shellCalls := len(slices.DeleteFunc(s.tools, func(tool string) bool { return !isShellTool(tool) }))
	if shellCalls > patchCalls {
		c.RunsCommand = true
	}
}

func isShellTool(tool string) bool { return slices.Contains(shellTools, tool) }

// join returns the string that starts with the first of literals, and how many of them make it up.
// Strings are joined by +, and a patch may also be an array of its lines.
func join(script string, literals []literal) (string, int) {
	var text strings.Builder
	part := literals[0].text(script)
	text.WriteString(part)
	inPatch := isPatch(part)
	for i := 1; i < len(literals); i++ {
		inPatch = inPatch && !strings.HasSuffix(strings.TrimSpace(part), endPatch)
		between := strings.TrimSpace(script[literals[i-1].end:literals[i].start])
		switch {
		case between == "+":
		case !inPatch:
			return text.String(), i
		case strings.HasPrefix(between, ","):
			text.WriteByte('\n')
		}
		part = literals[i].text(script)
		text.WriteString(part)
	}
	return text.String(), len(literals)
}

// A literal is a string or a template in a script.
type literal struct {
	// start and end bound it in the script, quotes included.
	start, end int
	// closed is clear if its closing quote is missing.
	closed bool
	// raw is set for a template of String.raw, in which a backslash stands for itself.
	raw bool
	// key is the property that it is the value of, and tool the one whose call it stands in. Either may be empty.
	key, tool string
}

// text returns the value of the literal. A template's ${...} stays as it is written.
func (l literal) text(script string) string {
	body := script[l.start+1 : l.end]
	if l.closed {
		body = body[:len(body)-1]
	}
	if l.raw {
		return body
	}
	return unescape(body)
}

// A scanner finds the literals and the tool calls of a script. It knows only
// enough JavaScript for that, and so does not fail on a script that is cut or wrong.
type scanner struct {
	literals []literal
	// tools has the name of the tool in each call.
	tools []string

	script string
	at     int
	// previous is the last token, and key the last property name that still applies.
	previous, key string
	// enclosing has, for each open parenthesis, the tool whose call it lies in.
	enclosing []string
}

func scan(script string) *scanner {
	s := &scanner{script: script}
	for s.at < len(script) {
		rest := script[s.at:]
		switch {
		case rest[0] <= ' ':
			s.at++
		case strings.HasPrefix(rest, "//"):
			s.skipPast("\n")
		case strings.HasPrefix(rest, "/*"):
			s.skipPast("*/")
		case rest[0] == '/' && s.expectsValue():
			s.skipRegexp()
		case rest[0] == '"' || rest[0] == '\'' || rest[0] == '`':
			s.readLiteral()
		case isNameByte(rest[0]):
			s.readName()
		default:
			s.readPunctuation()
		}
	}
	return s
}

func (s *scanner) skipPast(end string) {
	_, rest, _ := strings.Cut(s.script[s.at:], end)
	s.at = len(s.script) - len(rest)
}

// expectsValue tells the slash that opens a regular expression from one that divides.
func (s *scanner) expectsValue() bool {
	switch s.previous {
	case "", "return", "(", "[", "{", ",", ";", ":", "=", ">", "!", "&", "|", "?":
		return true
	}
	return false
}

func (s *scanner) skipRegexp() {
	inClass := false
	for s.at++; s.at < len(s.script); s.at++ {
		b := s.script[s.at]
		if b == '\n' || b == '/' && !inClass {
			break
		}
		switch b {
		case '\\':
			s.at++
		case '[', ']':
			inClass = b == '['
		}
	}
	s.at++
	s.previous = "/"
}

func isNameByte(b byte) bool {
	return b == '_' || b == '$' || b == '.' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}

// readName reads a name with all its qualifiers, such as tools.exec_command.
func (s *scanner) readName() {
	start := s.at
	for s.at < len(s.script) && isNameByte(s.script[s.at]) {
		s.at++
	}
	s.previous = s.script[start:s.at]
}

func (s *scanner) readPunctuation() {
	token := s.script[s.at : s.at+1]
	switch token {
	case ":":
		s.key = s.previous
	case ";", "}", "=":
		s.key = ""
	case "(":
		tool, isCall := strings.CutPrefix(s.previous, "tools.")
		if isCall {
			s.tools = append(s.tools, tool)
		} else {
			tool = s.tool()
		}
		s.enclosing = append(s.enclosing, tool)
	case ")":
		s.enclosing = s.enclosing[:max(len(s.enclosing)-1, 0)]
	}
	s.previous = token
	s.at++
}

// tool returns the tool whose call the scanner is in, or "".
func (s *scanner) tool() string {
	if len(s.enclosing) == 0 {
		return ""
	}
	return s.enclosing[len(s.enclosing)-1]
}

func (s *scanner) readLiteral() {
	length, closed := literalLength(s.script[s.at:])
	l := literal{start: s.at, end: s.at + length, closed: closed, raw: s.previous == "String.raw", key: s.key, tool: s.tool()}
	s.at = l.end
	isKey := (s.previous == "{" || s.previous == ",") && strings.HasPrefix(s.script[s.at:], ":")
	if isKey {
		s.previous = l.text(s.script)
		return
	}
	s.literals = append(s.literals, l)
	s.previous = s.script[l.start:l.end]
}

// literalLength measures the literal that text starts with. A string that is not closed ends with its line.
func literalLength(text string) (length int, closed bool) {
	quote := text[0]
	// depth counts the open braces of a template's ${...}, in which a quote does not end it.
	depth := 0
	for i := 1; i < len(text); i++ {
		switch b := text[i]; {
		case b == '\\':
			i++
		case b == quote && depth == 0:
			return i + 1, true
		case b == '\n' && quote != '`':
			return i, false
		case quote == '`' && strings.HasPrefix(text[i:], "${"):
			depth++
			i++
		case b == '{' && depth > 0:
			depth++
		case b == '}' && depth > 0:
			depth--
		}
	}
	return len(text), false
}

// escape takes \u escapes a run at a time, since two of them may make one character.
var escape = regexp.MustCompile(`(?s)\\(u[[:xdigit:]]{4}(\\u[[:xdigit:]]{4})*|u\{[[:xdigit:]]{1,6}\}|x[[:xdigit:]]{2}|.)`)

// shortEscapes has the characters that do not stand for themselves after a backslash.
var shortEscapes = map[string]string{"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f", "v": "\v", "0": "\x00", "\n": ""}

// unescape decodes JavaScript's escapes.
func unescape(text string) string {
	return escape.ReplaceAllStringFunc(text, func(match string) string {
		body := match[1:]
		if decoded, known := shortEscapes[body]; known {
			return decoded
		}
		switch {
		case len(body) == 1 || body[0] != 'u' && body[0] != 'x':
			return body
		case body[0] == 'u' && body[1] != '{':
			return jstext.Unquote([]byte(`"` + match + `"`))
		}
		// The pattern allows only hex digits here.
		code, _ := strconv.ParseInt(strings.Trim(body[1:], "{}"), 16, 32)
		return string(rune(code))
	})
}
