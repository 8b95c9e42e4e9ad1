package redact

import (
	"regexp"
	"strings"
)

// keyHeader matches the rest of the line that opens a private key, in PEM, OpenPGP or PuTTY form.
var keyHeader = regexp.MustCompile(`^(?:private key(?: block)? ?-{4,5}|private-lines: \d+)`)

const (
	privateKeyKeyword = "private"
	// minKeyLine is the length from which a run of base64 is taken for a line of a key.
	minKeyLine = 24
	// maxKeyGap is the most that lies between two lines of a key: a gutter, quotes, or the headers of an encrypted one.
	maxKeyGap = 160
)

// findPrivateKeys finds the body of each private key, also if it is cut short or has line numbers.
func (s *scanner) findPrivateKeys() {
	done := 0
	for _, offset := range s.offsets[privateKeyKeyword] {
		header := keyHeader.FindString(head(s.lower[offset:], 32))
		if header == "" || offset < done {
			continue
		}
		var body []string
		done = offset + len(header)
		for {
			line, ok := s.nextKeyLine(done, body != nil)
			if !ok {
				break
			}
			body = append(body, s.textOf(line))
			done = line.end
		}
		if body != nil {
			s.keys = append(s.keys, Secret{Value: strings.Join(body, "\n"), Kind: privateKey})
		}
	}
}

// nextKeyLine returns the next line of a key's body, from an offset on. The last line may be short.
func (s *scanner) nextKeyLine(from int, mayBeLast bool) (line span, ok bool) {
	gap, _, isClosed := strings.Cut(head(s.text[from:], maxKeyGap), "----")
	for run := range runs(gap, isStandardBase64Byte) {
		at := span{from + run.start, skip(s.text, from+run.start, isStandardBase64Byte)}
		if byteAt(s.text, at.start-1) == '\\' {
			at.start++
		}
		text := s.textOf(at)
		if len(text) >= minKeyLine && looksRandom(head(text, maxJudged)) {
			return at, true
		}
		if mayBeLast && isClosed && len(text)%4 == 0 && hasAny(text, isLetter) {
			return at, true
		}
	}
	return span{}, false
}
