package fact

import (
	"regexp"
	"strings"
)

// isOwn reports whether the name at line[at:end] looks like the project's own,
// and not a library's, which a model knows without having seen it. It does if
// the line declares it, or if it is long and stands without a qualifier.
func isOwn(line string, at, end int) bool {
	const long = 12
	qualified := at > 0 && (line[at-1] == '.' || line[at-1] == '/')
	return end-at >= long && !qualified || declares(line[:at], line[end:])
}

var declaringWords = set(`func function fn fun def defp defmodule class type struct enum interface trait mod
	const var let val mut static define`)

// declaredFirst matches the rest of a line that starts with the name that it declares.
var declaredFirst = regexp.MustCompile(`^(` +
	` :?= |, \w+ := ` + // a variable
	`| [*\[a-z][\w.*\[\]]*( [\x60/=]|$)| [A-Z]\w*( [\x60/=]|$)` + // a Go field or constant
	`|\??: (string|number|boolean|str|int|bool|float|[A-Z][a-z]\w*(\[\]|<.*>)?)( \|.*)?[;,]?$` + // a typed field
	`| (TEXT|INTEGER|REAL|BOOLEAN|VARCHAR)\b` + // a column
	`|\(\w+ [\w*\[].*\)` + // a Go interface's method
	`)`)

// declares judges from the text before and after a name whether the line defines it.
func declares(before, after string) bool {
	const reach = 120
	before = before[max(0, len(before)-reach):]
	after = after[:min(len(after), reach)]
	switch {
	case before == "":
		return declaredFirst.MatchString(after)
	case strings.HasPrefix(after, " :="), strings.HasSuffix(before, `json:"`):
		return true
	case before == ".":
		return strings.HasPrefix(after, " {") // a CSS class
	case strings.HasSuffix(before, ") "):
		return strings.HasPrefix(after, "(") && strings.Contains(before, "func (") // a Go method
	case strings.HasPrefix(before, "const ["):
		return !strings.Contains(before, "]")
	case strings.HasPrefix(before, "defmodule "), before == "attribute :", before == "field :":
		return true
	}
	before, spaced := strings.CutSuffix(before, " ")
	lastWord := before[len(strings.TrimRight(before, wordBytes)):]
	return spaced && declaringWords[lastWord]
}
