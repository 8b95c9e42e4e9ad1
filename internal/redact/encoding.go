package redact

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/terminal"
)

func isStandardBase64Byte(b byte) bool { return isAlnum(b) || b == '+' || b == '/' || b == '=' }
func isBase64Byte(b byte) bool         { return isAlnum(b) || b == '+' || b == '/' || b == '-' || b == '_' }

// decodeBase64 returns the text that encoded stands for, or "" if it is not base64 or not of a text.
func decodeBase64(encoded string) string {
	encoding := base64.RawStdEncoding
	if strings.ContainsAny(encoded, "-_") {
		encoding = base64.RawURLEncoding
	}
	data, err := encoding.DecodeString(strings.TrimRight(encoded, "="))
	if err != nil || !utf8.Valid(data) {
		return ""
	}
	text := string(data)
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) && !unicode.IsSpace(r) }) {
		return ""
	}
	return text
}

const (
	// minEncoded is the length from which a run of base64 is decoded and searched.
	minEncoded = 20
	// minWrapped is the least width at which programs wrap base64.
	minWrapped = 60
)

// findInBase64 finds runs of base64 whose text has a secret. The whole run is masked.
func (s *scanner) findInBase64(depth int) {
	done := 0
	for run := range runs(s.text, isBase64Byte) {
		if run.start < done || run.end-run.start < minEncoded {
			continue
		}
		// A line of full width may go on in the next one.
		width := run.end - run.start
		for width >= minWrapped && width%4 == 0 && strings.HasPrefix(s.text[run.end:], "\n") {
			next := skip(s.text, run.end+1, isBase64Byte)
			width = next - run.end - 1
			if decodeBase64(s.text[run.end+1:next]) == "" {
				break
			}
			run.end = next
		}
		done = run.end
		text := decodeBase64(s.textOf(run))
		if text == "" {
			continue
		}
		if inner := scanLayers(text, depth, true); len(inner) > 0 {
			run.end = skip(s.text, run.end, func(b byte) bool { return b == '=' })
			s.found = append(s.found, finding{run, Secret{s.textOf(run), inner[0].Kind, inner[0].Value}})
		}
	}
}

var (
	// unescaper also starts each string of a JSON object on a line of its own, as the file in it would start.
	unescaper = strings.NewReplacer(
		`":"`, "\":\n", `": "`, "\":\n",
		`\\`, `\`, `\"`, `"`, `\n`, "\n", `\r`, "\r", `\t`, "\t", `\/`, "/",
		`\u0026`, "&", `\u003c`, "<", `\u003e`, ">", `\u003d`, "=", `\u0027`, "'",
		"&quot;", `"`, "&amp;", "&", "&lt;", "<", "&gt;", ">",
		"%3D", "=", "%26", "&", "%3F", "?", "%22", `"`, "%3A", ":", "%2F%2F", "//",
	)
	// escapes are the signs of a line that hides its syntax under a layer of escapes.
	escapes = []string{`\"`, `\n`, `\/`, `\u00`, "&quot;", "&amp;", "&lt;", "%3D", "%3A", "\x1b["}
)

// unescapedLines returns the lines of text that have escapes or colours, with one layer of those taken off.
// That uncovers a file inside a JSON string, or a URL inside another.
func unescapedLines(text string) string {
	if !containsAny(text, escapes) {
		return ""
	}
	var unescaped strings.Builder
	for line := range strings.Lines(text) {
		if containsAny(line, escapes) {
			unescaped.WriteString(unescaper.Replace(terminal.Plain(line)))
		}
	}
	return unescaped.String()
}

// spellings returns the forms in which a secret may occur: as it was found, decoded, and inside JSON strings.
func (s Secret) spellings() []string {
	forms := []string{s.Value}
	add := func(form string) {
		if !slices.Contains(forms, form) && notWords.isMetBy(form) {
			forms = append(forms, form)
		}
	}
	add(s.decoded)
	if plain, err := url.PathUnescape(s.Value); err == nil {
		add(plain)
	}
	// Basic authentication has a user before the password.
	basic := strings.TrimSpace(decodeBase64(s.Value))
	if s.decoded == "" && !containsAny(basic, []string{" ", "\n", "://"}) {
		add(basic[strings.IndexByte(basic, ':')+1:])
	}
	for _, form := range forms {
		for range maxDepth {
			quoted := jstext.AppendQuote(nil, form)
			if len(quoted) == len(form)+2 {
				break
			}
			form = string(quoted[1 : len(quoted)-1])
			forms = append(forms, form)
		}
	}
	return forms
}
