package sampling

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/jevbench/jevbench/transcript"
)

// Content is a kind of text on which an estimator errs in its own way.
type Content string

// The kinds of content. State is the JSON that the engine sends to Jev.
const (
	Prose   Content = "prose"
	Code    Content = "code"
	JSON    Content = "JSON"
	Logs    Content = "logs"
	CJK     Content = "CJK"
	Encoded Content = "hex and base64"
	State   Content = "engine states"
)

// Contents lists the kinds in the order that reports use.
var Contents = []Content{Prose, Code, JSON, Logs, CJK, Encoded, State}

// Classify names the content of a piece, from where it stands and from a sample
// of its middle. tool is the kind of the call that it belongs to.
func Classify(piece transcript.Piece, tool transcript.ToolKind) Content {
	const sampleBytes = 256
	start := max(0, (len(piece.Text)-sampleBytes)/2)
	sample := piece.Text[start:min(len(piece.Text), start+sampleBytes)]
	makeup := makeupOf(sample)
	switch share := func(n int) float64 { return float64(n) / float64(len(sample)) }; {
	case share(makeup.cjk) >= 0.5:
		return CJK
	case share(makeup.encoded) >= 0.5:
		return Encoded
	case piece.Part == transcript.Input || looksLikeJSON(piece.Text):
		return JSON
	case piece.Part == transcript.Prose || share(makeup.words) >= 0.8:
		return Prose
	case tool == transcript.Read || tool == transcript.Search || tool == transcript.Edit:
		return Code
	}
	return Logs
}

func looksLikeJSON(text string) bool {
	text = strings.TrimSpace(text)
	opening := strings.TrimLeft(text, "[{ \t\r\n")
	return len(opening) < len(text) && strings.HasPrefix(opening, `"`) && strings.ContainsAny(text[len(text)-1:], "}]")
}

// A makeup counts the bytes of a text that are Chinese, Japanese or Korean, that
// lie in hashes and the like, and that lie in plain words followed by a space.
type makeup struct{ cjk, encoded, words int }

func makeupOf(text string) makeup {
	var m makeup
	run, digits := 0, 0
	for _, r := range text + "\n" {
		switch {
		case '0' <= r && r <= '9':
			run++
			digits++
			continue
		case 'a' <= r && r <= 'z', 'A' <= r && r <= 'Z', r == '+', r == '-', r == '/':
			run++
			continue
		case run >= 16 && digits*10 >= run:
			m.encoded += run
		case run > 0 && run < 16 && digits == 0 && (r == ' ' || r == ','):
			m.words += run + 1
		}
		run, digits = 0, 0
		if r >= 0x1100 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) {
			m.cjk += utf8.RuneLen(r)
		}
	}
	return m
}
