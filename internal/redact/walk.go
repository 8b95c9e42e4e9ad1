package redact

import (
	"slices"
	"strings"
)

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

func isNameByte(b byte) bool { return isAlnum(b) || b == '_' || b == '-' || b == '.' }

// A label is what a name says of the value that follows it.
type label struct {
	kind Kind
	// least is the evidence that the value needs even in the clearest place.
	least evidence
}

// Every name that has a label contains one of the stems, so most words are quick to pass over.
var stems = new(keywordSet).add(strings.Fields("pass pw secret token key auth cred psk jwt pat salt pepper sess mnemonic seed senha contrase"))

var (
	// qualifiers may follow the word that says what a name holds, as in DB_PASSWORD_PROD.
	qualifiers = setOf(`prod production staging stage dev development test live local old new current backup primary secondary
		admin root user value val plain plaintext text raw hex base b data str string encoded confirmation confirm v wo`)
	passwordWords = setOf(`pass pwd pw pword passcode psk passwort senha contrasena mnemonic sshpass requirepass masterauth storepass keypass
		srcstorepass deststorepass rootpw bindpw dbpass dbpwd dbpw pgpass userpass adminpass rootpass smtppass ftppass authpass`)
	tokenWords = setOf("auth jwt pat salt pepper tokens secrets")
	// otherPasses come before "pass" in names that hold no password.
	otherPasses = setOf("proxy fastcgi uwsgi grpc first second last next single multi render low high by tests all must should")
	// secretKeys come before "key" in the name of a secret, as they do not in cache_key.
	secretKeys = setOf(`api secret access private priv signing sign encryption encrypt enc crypto master license licence account shared
		subscription app application auth client service role admin deploy hmac aes jwt session webhook functions consumer unseal
		recovery preshared write`)
	// openWords come before "key" or "token" in the name of something that is no secret.
	openWords = setOf(`public pub publishable page next continuation cancellation cursor idempotency cache storage partition sort
		primary foreign gpg design`)
)

// labelOf returns the label of a name such as DB_PASS, apiKey or --auth-token, if it has one.
func labelOf(name string) (_ label, ok bool) {
	words := wordsOf(name)
	for len(words) > 1 && (qualifiers[words[len(words)-1]] || isDigit(words[len(words)-1][0])) {
		words = words[:len(words)-1]
	}
	// A word that the name lacks counts as empty.
	words = append([]string{"", ""}, words...)
	last := words[len(words)-1]
	previous := words[len(words)-2]
	endsIn := func(ends ...string) bool {
		return slices.ContainsFunc(ends, func(end string) bool { return strings.HasSuffix(last, end) })
	}
	switch {
	case endsIn("password", "passwd", "passphrase"), last == "phrase" && (previous == "pass" || previous == "seed"):
		return label{password, anyValue}, true
	case last == "pass" && previous == "":
		return label{password, notWords}, name != "PASS" && name != "Pass"
	case passwordWords[last]:
		return label{password, anyValue}, last != "pass" || !otherPasses[previous]
	case endsIn("secret"):
		return label{genericSecret, anyValue}, true
	case endsIn("token"):
		return label{token, notWords}, !openWords[previous]
	case endsIn("key", "keys"):
		return keyLabel(name, previous, last)
	case last == "auth" && previous != "":
		return label{password, notWords}, true
	case endsIn("credential", "credentials", "creds", "sessionid", "sessid"), tokenWords[last]:
		return label{token, randomValue}, true
	}
	return label{}, false
}

// keyLabel returns the label of a name whose last word ends in "key" or "keys". previous is the word before that.
func keyLabel(name, previous, last string) (_ label, ok bool) {
	prefix := strings.TrimSuffix(strings.TrimSuffix(last, "s"), "key")
	switch {
	case secretKeys[prefix], prefix == "" && secretKeys[previous]:
		return label{key, notWords}, true
	case prefix == "" && previous != "" && !openWords[previous]:
		return label{key, randomValue}, !hasAny(name, isLower) || strings.Contains(name, "_")
	}
	return label{}, false
}

func hasStem(lower string) bool { return len(stems.offsetsIn(lower)) > 0 }
