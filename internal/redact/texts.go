package redact

import (
	"iter"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/transcript"
)

// Texts yields every piece of messages, in the form in which to search it.
func Texts(messages []transcript.Message) iter.Seq[string] {
	return func(yield func(string) bool) {
		for piece := range transcript.Pieces(messages) {
			text := piece.Text
			if piece.Part == transcript.Input {
				text = Fields(text)
			}
			if !yield(text) {
				return
			}
		}
	}
}

// AllTexts yields every text of a transcript as [Texts] does, including what the host put in place of cleared messages.
func AllTexts(t *transcript.Transcript) iter.Seq[string] {
	var all []transcript.Message
	for _, stretch := range t.Stretches {
		all = append(all, stretch.Messages...)
		for _, clearing := range stretch.Clearings {
			for _, replacement := range clearing.Replacements {
				all = append(all, replacement.With...)
			}
		}
	}
	return Texts(all)
}

// phraseKeys name no secret themselves, but are needed to understand a value of several words.
var phraseKeys = setOf("authorization proxy-authorization cookie element label name selector")

// Fields lays out the strings of a JSON text for the search, without their escapes. A single word follows its key, which may
// be all that shows it to be a secret. The words of a list share a line, as those of a command do. A longer string,
// such as a command or a file, starts a line of its own.
func Fields(json string) string {
	var text strings.Builder
	followsWord := false
	previousKey := ""
	for value := range jstext.Strings(json) {
		isWord := !strings.ContainsAny(value.Text, " \t\n\"\\")
		_, isLabelled := labelOf(value.Key)
		isLabelled = isLabelled || phraseKeys[strings.ToLower(value.Key)]
		switch {
		case isWord && followsWord && value.Key == previousKey:
			text.WriteString(` "` + value.Text + `"`)
		case isWord || isLabelled && !strings.Contains(value.Text, "\n"):
			text.WriteString("\n" + value.Key + ": " + string(jstext.AppendQuote(nil, value.Text)))
		default:
			text.WriteString("\n" + value.Key + ":\n" + value.Text)
		}
		followsWord = isWord
		previousKey = value.Key
	}
	return text.String()
}
