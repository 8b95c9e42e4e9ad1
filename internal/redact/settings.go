package redact

import (
	"regexp"
	"strings"
)

var (
	// assignment matches what stands between a name and its value: the end of the name's quotes,
	// brackets or emphasis, perhaps a type, and an operator.
	assignment = regexp.MustCompile("^(?:[\"'`*]{1,3}\\]?)?(?:\\[\\d*\\]|:? +[&\\w.<>?\\[\\]]{2,20} )?" +
		"[ \t]*(=>|[:?]?=|:-?|：)(?:\\*\\*[ \t]|[ \t]*)[ \t]*")
	// lineOpening matches what may come before a name that starts its line.
	lineOpening = regexp.MustCompile(`^(?:[-+>#;$]\s*|//\s*|(?:export|set|setx|ENV|ARG|declare -x|readonly|local)\s+)*$`)
	// blockScalar matches what YAML or a shell has in place of a value that is on the next line.
	blockScalar = regexp.MustCompile(`^(?:[|>][+-]?|\\|\(|"""|''')?\s*$`)
	// wrapper matches the start of a call whose first argument is a string, as in SecretStr("...").
	wrapper = regexp.MustCompile(`^(?:new )?[\w.:]{1,40}\(b?["']`)
)

// visitSetting looks for a value that is assigned to a name.
func (w *walker) visitSetting(name span, l label) bool {
	match := assignment.FindStringSubmatch(w.after(name.end, 80))
	if match == nil {
		return false
	}
	start := name.end + len(match[0])
	operator := match[1]
	rest := w.after(start, maxJudged)
	if blockScalar.MatchString(rest) {
		return w.takeNextLine(l.kind, max(l.least, notWords))
	}
	if call := wrapper.FindString(rest); call != "" {
		return w.take(start+len(call)-1, inline, l.kind, randomValue)
	}
	// "::" and "==" assign nothing.
	if operator == ":" && rest[0] == ':' || operator == "=" && strings.HasPrefix(rest, "= ") {
		return false
	}
	return w.takeAssigned(name, l, operator, start)
}

// takeAssigned takes the value that an operator assigns to a name. How the setting is written decides what evidence it needs.
func (w *walker) takeAssigned(name span, l label, operator string, start int) bool {
	isTight := w.text[name.end:start] == "="
	before := byteAt(w.text, name.start-1)
	form := inline
	switch {
	case isTight && (before == '?' || before == '&'):
		form = query
	case w.startsLine(name):
		form = wholeLine
	case operator == ":" && w.enclosing() == 0:
		form = sentence
	}
	v := w.peek(start, form)
	text := w.textOf(v.span)
	isEnvironment := isTight && !hasAny(w.textOf(name), isLower) || operator == ":-"
	isAlone := form == wholeLine && isEmptyOrComment(w.after(v.end, 8))

	need := l.least
	switch {
	case isEnvironment:
		if l.least == notWords && l.kind != password {
			need = anyValue
		}
	case v.quoted:
		if l.kind != password && strings.Contains(text, " ") {
			need = max(need, notWords)
		}
	case isVariable(text) && (!isAlone || !hasAny(text, isDigit) || isNameOfSecret(text) && operator != ":"):
		return false
	case isTight && (w.text[name.start] == '-' || form == query || before == ';'):
		// A flag, a URL or a connection string needs no more than the name asks for.
	case isAlone && l.kind == password && (operator == ":" || isTight) && !isCapitalised(text):
		// Nor does a password that has its line to itself, as in YAML.
	case form == wholeLine && l.kind == password && w.takePassphrase(start):
		return true
	default:
		need = max(need, notWords)
	}
	if !w.take(start, form, l.kind, need) {
		return form == wholeLine && l.kind == password && !v.quoted && !isCode(text) && w.takePassphrase(start)
	}
	if form == wholeLine && !v.quoted {
		w.extendOverSpaces()
	}
	return true
}

// isCapitalised reports whether text has the form of a type's name, such as SecretString.
func isCapitalised(text string) bool {
	return isUpper(byteAt(text, 0)) && skip(text, 0, isLetter) == len(text)
}

// isAssignment reports whether a word has an equals sign other than the padding of base64.
func isAssignment(word string) bool { return strings.Contains(strings.TrimRight(word, "="), "=") }

func isEmptyOrComment(rest string) bool {
	rest = strings.TrimSpace(rest)
	return rest == "" || rest[0] == '#'
}

// startsLine reports whether only a gutter, a bullet or a word such as export comes before a name.
func (w *walker) startsLine(name span) bool {
	if w.margin < 0 {
		content, _ := w.content(w.line)
		w.margin = content.start
	}
	if name.start <= w.margin {
		return true
	}
	return name.start-w.margin < 24 && lineOpening.MatchString(w.text[w.margin:name.start])
}

var (
	// passphrase matches three or more plain words that end a line.
	passphrase = regexp.MustCompile(`^([a-z]{3,}(?: [a-z]{3,}){2,})\s*$`)
	// laterPart matches more of a value that has spaces: words that are no flag, setting or comment, up to the line's end.
	laterPart = regexp.MustCompile(`^((?: [^\s#(/|&<>$=:-][^\s=:]*){1,4})\s*(?:$|\s#)`)
)

func (w *walker) takePassphrase(start int) bool {
	match := passphrase.FindStringSubmatch(w.after(start, maxJudged))
	if match == nil || !anyValue.isMetBy(match[1]) {
		return false
	}
	w.keep(span{start, start + len(match[1])}, password)
	return true
}

// extendOverSpaces adds the rest of the line to the last secret, if its end looks like a part of one.
func (w *walker) extendOverSpaces() {
	match := laterPart.FindStringSubmatch(w.after(w.taken, maxJudged))
	if match == nil {
		return
	}
	last := match[1][strings.LastIndexByte(match[1], ' ')+1:]
	if looksGenerated(last) || strings.Count(match[1], " ") == 1 && notWords.isMetBy(last) && !isCode(last) {
		w.keep(span{w.taken - 1, w.taken + len(match[1])}, password)
	}
}

// takeNextLine takes the next line with content as a secret, if that is a single word.
func (w *walker) takeNextLine(kind Kind, need evidence) bool {
	const maxLinesBetween = 2
	line := w.line
	for range maxLinesBetween + 1 {
		if line.end == len(w.text) {
			break
		}
		line = lineAt(w.text, line.end+1)
		content, _ := w.content(line)
		text := w.textOf(content)
		if text == "" || strings.HasPrefix(text, "```") {
			continue
		}
		if strings.HasPrefix(text, "- ") {
			content.start += len("- ")
		}
		v := valueAt(w.text[:content.end], content.start, wholeLine, 0)
		text = w.textOf(v.span)
		isAlone := strings.Trim(w.text[v.end:content.end], "\"'`,;") == ""
		isSetting := strings.HasSuffix(text, ":") || isAssignment(text)
		isOther := isSetting || isCode(head(text, maxJudged)) || isVariable(head(text, maxJudged))
		return isAlone && (v.quoted || !isOther) && w.addIf(v.span, kind, need)
	}
	return false
}
