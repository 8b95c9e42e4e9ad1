package passage

import (
	"regexp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/transcript"
)

// mostLines is the length up to which a statement stays whole. The lines of a longer one, such as a table, stand alone.
const mostLines = 12

// shortestWrapped is the length from which a line may have been broken only because it was full.
const shortestWrapped = 50

// end returns the line after the shortest passage from line start on that can be read by itself. That is one line of a
// listing, a log or a search. In code it is a statement, or a signature up to the brace that opens its body. In wrapped text it is a sentence.
func (t *Text) end(start int) int {
	if t.isMatch(start) {
		return start + 1
	}
	if t.Role == Prose {
		return t.paragraphEnd(start)
	}
	if t.isProse() {
		return t.sentenceEnd(start)
	}
	depth := 0
	isImport := opensBody(t.Line(start)) && startsWithAny(t.content(start), importStarts) != ""
	for i := start; i < min(start+mostLines, t.Len()); i++ {
		line := t.content(i)
		depth = max(depth+openBrackets(line), 0)
		// The braces of an import hold a list, and no body.
		if isImport && !strings.Contains(line, "}") {
			continue
		}
		isLast := i+1 == t.Len()
		if opensBody(line) || depth == 0 && (isLast || !continues(line, t.content(i+1))) {
			return i + 1
		}
	}
	return start + 1
}

// isMatch reports whether a line is one that a search found.
func (t *Text) isMatch(line int) bool {
	if t.Role != Result || t.File != "" {
		return false
	}
	_, hasPlace := fact.CutPlace(t.Line(line))
	return hasPlace || t.Call.Use.Kind == transcript.Search
}

// paragraphEnd returns the line after a paragraph or a block of code in a message. A sentence alone would lose what it refers to.
func (t *Text) paragraphEnd(start int) int {
	inCode := false
	for i := start; i < min(start+2*mostLines, t.Len()); i++ {
		inCode = inCode != strings.HasPrefix(t.Line(i), "```")
		if !inCode && (t.Line(i) == "" || i+1 == t.Len()) {
			return i + 1
		}
	}
	return start + 1
}

// startsItem matches a line of Markdown that does not continue the one before.
var startsItem = regexp.MustCompile("^([-*+>] |#|\\||```|\\d+[.)] |\\*\\*|$)")

// sentenceEnd returns the line after the first from start on that ends with a sentence, a paragraph or an item of a list.
func (t *Text) sentenceEnd(start int) int {
	end := start + 1
	for ; end < min(start+mostLines, t.Len()); end++ {
		line := strings.TrimRight(t.Line(end-1), "*_)")
		if len(line) < shortestWrapped || line[0] == '#' || strings.ContainsAny(line[len(line)-1:], ".!?:;{}|") || startsItem.MatchString(t.Line(end)) {
			break
		}
	}
	return end
}

// openBrackets returns the round and square brackets that a line opens, less those that it closes. It passes over strings.
func openBrackets(line string) (open int) {
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '(', '[':
			open++
		case ')', ']':
			open--
		case '"', '`':
			i += 1 + strings.IndexByte(line[i+1:], line[i])
		}
	}
	return open
}

func opensBody(line string) bool { return strings.HasSuffix(line, "{") }

var (
	unfinishedEndings = []string{" &&", " ||", " +", " =", " =>", " ->", " ?", " \\", " |", " |>"}
	continuingStarts  = []string{"&& ", "|| ", "? ", ": ", "|> "}
	importStarts      = []string{"import ", "export {", "use "}
	commentStarts     = []string{"// ", "/// ", "# ", "* ", "-- "}
)

// continues reports whether a statement or a sentence goes on from one normalised line to the next.
func continues(line, next string) bool {
	if line == "" || next == "" {
		return false
	}
	isRow := line[0] == '|'
	isUnfinished := !isRow && slices.ContainsFunc(unfinishedEndings, func(ending string) bool { return strings.HasSuffix(line, ending) })
	isChained := len(next) > 1 && next[0] == '.' && isLower(next[1]) && !strings.Contains(next[:min(len(next), 20)], "/") && strings.Contains(next, "(")
	return isUnfinished || isChained || startsWithAny(next, continuingStarts) != "" || wraps(line, next)
}

// wraps reports whether a line of a comment ends in the middle of a sentence.
func wraps(line, next string) bool {
	mark := startsWithAny(line, commentStarts)
	return mark != "" && strings.HasPrefix(next, mark) && len(line) >= shortestWrapped && !strings.ContainsAny(line[len(line)-1:], ".!?:;-=")
}

// startsWithAny returns the first of some prefixes that a line has, or "".
func startsWithAny(line string, prefixes []string) string {
	for _, prefix := range prefixes {
		if strings.HasPrefix(line, prefix) {
			return prefix
		}
	}
	return ""
}

func isLower(b byte) bool { return 'a' <= b && b <= 'z' }
