package redact

import "strings"

// A walker goes through the words of a text once, and looks at what follows each word that can introduce a secret.
// Its visit methods look at a word, and its take methods add a value if that is a secret. Both report whether they found one.
type walker struct {
	*scanner
	line span
	// margin is where the line's content starts, or -1 until that is needed.
	margin int
	// quotes are the open quotes, with the innermost last.
	quotes []byte
	// program is what the current command runs, if that is known.
	program *program
	// taken is the end of the last secret. Names inside a secret introduce nothing.
	taken int
}

// maxName is the length of the longest name that can introduce a secret.
const maxName = 128

// findNamed finds the values that a name, a flag or a phrase introduces.
func (s *scanner) findNamed() {
	w := &walker{scanner: s}
	for line := range lines(s.text) {
		if !w.continuesCommand() {
			w.program = nil
		}
		w.line = line
		w.margin = -1
		w.quotes = w.quotes[:0]
		w.walkLine()
	}
}

// continuesCommand reports whether the line ends as a shell's does when there is more, or as an item of a list.
func (w *walker) continuesCommand() bool {
	line := strings.TrimRight(w.textOf(w.line), " \r")
	return line != "" && strings.IndexByte("\\`^,", line[len(line)-1]) >= 0
}

func (w *walker) walkLine() {
	for i := w.line.start; i < w.line.end; i++ {
		b := w.text[i]
		switch {
		case i < w.taken:
			continue
		case isNameByte(b):
			name := span{i, skip(w.text, i, isNameByte)}
			w.visit(name)
			i = name.end - 1
		case b == '\\' && isQuote(byteAt(w.text, i+1)):
			i++
		case isQuote(b):
			w.passQuote(i)
		case (b == '|' || b == '&' || b == ';') && isSpace(byteAt(w.text, i+1)):
			w.program = nil
		}
	}
}

// passQuote opens or closes a quote. An apostrophe in a word does neither.
func (w *walker) passQuote(i int) {
	const maxNesting = 4
	if w.enclosing() == w.text[i] {
		w.quotes = w.quotes[:len(w.quotes)-1]
	} else if !isAlnum(byteAt(w.text, i-1)) && len(w.quotes) < maxNesting {
		w.quotes = append(w.quotes, w.text[i])
	}
}

// enclosing returns the innermost open quote, or 0.
func (w *walker) enclosing() byte {
	if len(w.quotes) == 0 {
		return 0
	}
	return w.quotes[len(w.quotes)-1]
}

func (w *walker) visit(name span) {
	if w.visitCommand(name) || name.end-name.start > maxName {
		return
	}
	lower := w.lower[name.start:name.end]
	if w.visitHeader(name, lower) || w.visitParameter(name, lower) || !hasStem(lower) {
		return
	}
	l, ok := w.labelAt(name)
	if !ok || w.visitSetting(name, l) {
		return
	}
	// What follows a variable such as $TOKEN is not its value.
	if byteAt(w.text, name.start-1) == '$' || w.visitPair(name, l) {
		return
	}
	w.visitProse(name, l)
}

// labelAt returns the label of a name. In prose the word before it counts too, as in "API key".
func (w *walker) labelAt(name span) (_ label, ok bool) {
	if l, ok := labelOf(w.textOf(name)); ok {
		if w.textOf(name) == "pass" && byteAt(w.text, name.start-1) == ' ' && isLetter(byteAt(w.text, name.start-2)) {
			// In a sentence it is mostly a verb.
			l.least = randomValue
		}
		// In an ARN, "secret:" is followed by the secret's name, not by its value.
		return l, w.textOf(name) != "secret" || !strings.Contains(w.before(name.start, 60), "arn:")
	}
	if !strings.HasPrefix(w.lower[name.start:], "key") || byteAt(w.text, name.start-1) != ' ' {
		return label{}, false
	}
	before := w.before(name.start-1, 16)
	previous := before[strings.LastIndexAny(before, " \t")+1:]
	if l, ok := labelOf(previous + " " + w.textOf(name)); ok {
		return l, true
	}
	return label{key, randomValue}, w.lower[name.start:name.end] == "key" && strings.HasPrefix(w.text[name.end:], " is ")
}

// before returns at most n bytes of the line that come before an offset.
func (w *walker) before(offset, n int) string { return w.text[max(w.line.start, offset-n):offset] }

// after returns at most n bytes of the line, from an offset on.
func (w *walker) after(offset, n int) string { return head(w.text[offset:w.line.end], n) }

// peek returns the value at an offset of the line, cut to the length that is judged. Reading no further
// until a value is taken keeps the time linear on a line that has many names and no spaces.
func (w *walker) peek(start int, form syntax) value {
	return valueAt(w.text[:min(w.line.end, start+maxJudged)], start, form, w.enclosingAt(start))
}

// wholeValue is [walker.peek] with no limit on the length.
func (w *walker) wholeValue(start int, form syntax) value {
	return valueAt(w.text[:w.line.end], start, form, w.enclosingAt(start))
}

// enclosingAt returns the quote that is open at the start of a value. A quote that closed after the name does not count.
func (w *walker) enclosingAt(start int) byte {
	between := strings.TrimRight(w.before(start, 8), " :=]")
	if strings.HasSuffix(between, string(w.enclosing())) {
		return 0
	}
	return w.enclosing()
}

// take adds the value at an offset of the line if it is a secret, and reports whether it is.
func (w *walker) take(start int, form syntax, kind Kind, need evidence) bool {
	v := w.peek(start, form)
	text := w.textOf(v.span)
	// In a place for passwords, a bracket among letters and digits is more likely a part of one than a call.
	mayBeCode := !v.quoted && (need != anyValue || !hasAny(text, isDigit) || strings.ContainsAny(text, `."'_`))
	if !need.isMetBy(text) || mayBeCode && isCode(text) || v.quoted && isConstant(text) {
		return false
	}
	w.keep(w.wholeValue(start, form).span, kind)
	return true
}

func (w *walker) keep(at span, kind Kind) {
	w.add(at, kind)
	w.taken = at.end
}
