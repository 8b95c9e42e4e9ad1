package redact

import (
	"regexp"
	"strings"
)

var (
	// elementBody matches the rest of an opening tag and the text behind it.
	elementBody = regexp.MustCompile(`^["']?(?: [^<>]*)?>\s*(?:<!\[CDATA\[(.*?)\]\]>|(?:<[Vv]alue>)?([^<\s][^\n]*?)\s*</)`)
	// literalArgument matches what leads from a name to a string in code: setPassword("..."), define("PASSWORD", "..."),
	// getenv("PASSWORD") || "..." or password == "...".
	literalArgument = regexp.MustCompile(`^(?:\(|["']\s*,\s*|["']?[\])]*\s*(?:\|\||\?\?|\?:|or|[=!]==?)\s*` +
		`|["'] ?\}?\)\.(?:fill|type|send_?[kK]eys)\()["']`)
	// valueField matches the field that holds the value, in a record whose other field is the name.
	valueField = regexp.MustCompile(`(?i)\b(?:(?:parameter)?value|default|text|content)["']?[ \t]*[:=][ \t]*` +
		`|<(?:value|string)>| --(?:value|body|secret-string)[ =]`)
	// recordEnd matches what shows that a later field belongs to another record.
	recordEnd = regexp.MustCompile(`(?i)[})]|/>|[^/\w](?:name|key)["']?\s*[:=>]|\n.*\n.*\n.*\n.*\n`)
	// nameField matches what comes before a name that is itself the value of a field.
	nameField = regexp.MustCompile(`(?i)(?:(?:name|key|id|type|selector|element|label|field)["']?\s*[:=>]\s*` +
		`|variable |--name |secret set )["']?[#/\w ]*$`)
)

// visitPair looks for a value that is tied to a name without an operator: by XML, by a call, or as another field of one record.
func (w *walker) visitPair(name span, l label) bool {
	following := head(w.text[name.end:], maxJudged)
	before := w.before(name.start, 40)
	isElement := strings.HasSuffix(strings.TrimRight(before, "abcdefghijklmnopqrstuvwxyz:"), "<")
	isField := nameField.MatchString(before)
	if isElement && w.takeElementBody(name.end, l.kind, l.least) {
		return true
	}
	if !isElement && isField && isQuote(byteAt(following, 0)) && w.takeElementBody(name.end, l.kind, max(l.least, notWords)) {
		return true
	}
	if lead := literalArgument.FindString(w.after(name.end, 40)); lead != "" {
		start := name.end + len(lead) - 1
		need := max(l.least, l.kind.unsureEvidence())
		return !isVariable(w.textOf(w.peek(start, inline).span)) && w.take(start, inline, l.kind, need)
	}
	if !isField {
		return false
	}
	field := valueField.FindStringIndex(following)
	if field == nil || recordEnd.MatchString(following[:field[0]]) {
		return false
	}
	start := name.end + field[1]
	line, _, _ := strings.Cut(head(w.text[start:], maxFieldValue), "\n")
	v := valueAt(w.text[:start+len(line)], start, inline, 0)
	text := head(w.textOf(v.span), maxJudged)
	return (v.quoted || !isCode(text) && !isVariable(text)) && w.addIf(v.span, l.kind, max(l.least, notWords))
}

// maxFieldValue is the most that is read of a value that lies apart from its name.
const maxFieldValue = 4096

// takeElementBody takes the text of the XML element whose opening tag goes on at start.
func (w *walker) takeElementBody(start int, kind Kind, need evidence) bool {
	following := head(w.text[start:], maxFieldValue)
	// Without a closing tag there is nothing to match, and this is far quicker to find out.
	closing := strings.Index(following, "</")
	if closing < 0 || strings.Count(following[:closing], "<") > 2 {
		return false
	}
	match := elementBody.FindStringSubmatchIndex(following[:closing+len("</")])
	if match == nil {
		return false
	}
	body := span{start + max(match[2], match[4]), start + max(match[3], match[5])}
	return w.addIf(body, kind, need)
}
