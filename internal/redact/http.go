package redact

import (
	"regexp"
	"strings"
)

var (
	// headerLead matches what leads from a header's name to its value, in a request or in code.
	headerLead = regexp.MustCompile(`^["'\]]{0,2}[ \t]*(?:=>|[:=,]|[ \t])[ \t]*["'\x60]?`)
	scheme     = regexp.MustCompile(`^[A-Za-z][\w-]{1,19} +`)
	cookiePair = regexp.MustCompile(`^;? *([^\s=;"']+)="?`)
	// signedParameters are the parameters of a URL that grant access although their names do not say so.
	signedParameters = setOf("key sig signature x-amz-signature x-goog-signature code sid session ticket otp appid hmac sas")
	cookieAttributes = setOf("path domain expires max-age samesite")
)

// visitHeader looks behind the name of a header or a scheme that carries credentials.
func (w *walker) visitHeader(name span, lower string) bool {
	switch {
	case lower == "bearer" && byteAt(w.text, name.end) == ' ':
		return w.takeCredentials(name.end+1, randomValue)
	case lower == "basic" && byteAt(w.text, name.end) == ' ':
		v := w.peek(name.end+1, sentence)
		return strings.Contains(decodeBase64(w.textOf(v.span)), ":") && w.takeCredentials(name.end+1, notWords)
	case strings.HasSuffix(lower, "authorization"):
		lead := headerLead.FindString(w.after(name.end, 40))
		start := name.end + len(lead)
		need := randomValue
		if word := scheme.FindString(w.after(start, 40)); word != "" && strings.Contains(lead, ":") {
			start += len(word)
			need = notWords
		}
		return lead != "" && w.takeCredentials(start, need)
	case strings.HasSuffix(lower, "cookie"), lower == "-b" && w.program == programs["curl"]:
		lead := headerLead.FindString(w.after(name.end, 40))
		return lead != "" && w.takeCookies(name.end+len(lead))
	}
	return false
}

// takeCredentials takes the value of an Authorization header, from behind its scheme.
func (w *walker) takeCredentials(start int, need evidence) bool {
	if w.peek(start, sentence).quoted {
		return w.takeWord(start, token, need)
	}
	at := span{start, skip(w.text[:min(w.line.end, start+maxJudged)], start, isCredentialByte)}
	if isTerm(w.textOf(at)) || !need.isMetBy(w.textOf(at)) {
		return false
	}
	at.end = skip(w.text, at.end, isCredentialByte)
	w.keep(span{start, start + len(withoutClosers(w.textOf(at), sentence))}, token)
	return true
}

func isCredentialByte(b byte) bool {
	return b > ' ' && b < 0x7f && !isQuote(b) && b != '\\' && b != '<'
}

// takeCookies takes the values that look random from a list such as "theme=dark; sid=...".
func (w *walker) takeCookies(start int) (found bool) {
	for {
		match := cookiePair.FindStringSubmatch(w.after(start, maxName))
		if match == nil {
			return found
		}
		at := span{start: start + len(match[0])}
		at.end = skip(w.text, at.start, func(b byte) bool { return isCredentialByte(b) && b != ';' })
		if !cookieAttributes[strings.ToLower(match[1])] && !isCode(head(w.textOf(at), maxJudged)) && w.addIf(at, cookie, randomValue) {
			found = true
		}
		start = at.end
		w.taken = at.end
	}
}

// visitParameter looks at a parameter of a URL, such as ?key= or &sig=.
func (w *walker) visitParameter(name span, lower string) bool {
	before := byteAt(w.text, name.start-1)
	if before != '?' && before != '&' || byteAt(w.text, name.end) != '=' || !signedParameters[lower] {
		return false
	}
	return w.take(name.end+1, query, token, randomValue)
}

const urlKeyword = "://"

// port matches what follows the colon of a host, as opposed to that of a user.
var port = regexp.MustCompile(`^(?:\d{1,5}|\$\{?\w+\}?)(?:[/?#,]|$)`)

// passwordRest matches from the first @ of a URL to the one that ends its password. That is the
// last one before the path. A slash does not start the path unless what it follows is like a host.
var passwordRest = regexp.MustCompile(`^@(?:[^/,'\x60]*@|[^/.:,'\x60]*/[^@.,'\x60]*[^/@.,'\x60]@)?`)

// findInURLs finds the password of a URL, and a token that stands in the place of its user.
func (s *scanner) findInURLs() {
	for _, offset := range s.offsets[urlKeyword] {
		start := offset + len(urlKeyword)
		rest, _, _ := strings.Cut(head(s.text[start:], maxFieldValue), urlKeyword)
		rest = rest[:skip(rest, 0, func(b byte) bool { return b > ' ' && b != '"' })]
		end := strings.IndexByte(rest, '@')
		if end < 0 {
			continue
		}
		end += len(passwordRest.FindString(rest[end:])) - 1
		user, secret, hasPassword := strings.Cut(rest[:end], ":")
		if strings.ContainsAny(user, "/?#,'[") || port.MatchString(secret) && strings.ContainsAny(secret, "/?#,") {
			continue
		}
		if hasPassword && secret != "x-oauth-basic" && s.addIf(span{start + len(user) + 1, start + end}, password, anyValue) {
			continue
		}
		s.addIf(span{start, start + len(user)}, token, randomValue)
	}
}
