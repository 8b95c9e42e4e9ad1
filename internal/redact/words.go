package redact

import (
	"slices"
	"strings"
)

// wordsOf splits an identifier or a phrase into its words and numbers, in lower case:
// "myAPIKey_2" has my, api, key and 2.
func wordsOf(text string) []string {
	var words []string
	for run := range runs(text, isAlnum) {
		start := run.start
		for i := start + 1; i <= run.end; i++ {
			if i == run.end || startsWord(text, i) {
				words = append(words, strings.ToLower(text[start:i]))
				start = i
			}
		}
	}
	return words
}

// startsWord reports whether a word starts at i, inside a run of letters and digits.
func startsWord(text string, i int) bool {
	before, b := text[i-1], text[i]
	if isDigit(before) != isDigit(b) {
		return true
	}
	return isUpper(b) && (isLower(before) || isLower(byteAt(text, i+1)))
}

// followers has, for each letter from a to z, the letters that often follow it in English words.
var followers = [26]string{
	"bcdfgiklmnprstuvwxy", "aeijlorsuy", "acehiklorstuy", "adegilorsuy", "abcdefgilmnopqrstuvwxy", "aefilortuy", "aeghilnorsu",
	"aeiortu", "abcdefglmnoprstvxz", "aeosu", "aeisn", "adefilostuy", "abeimopsuy", "acdefgiklnopstuvy", "abcdfgiklmnoprstuvwx",
	"aehiloprstuy", "u", "acdegiklmnorstuvy", "acehiklmopqstuwy", "acehiloprstuy", "abcdegilmnprst", "aeio", "aehinors", "aceipt",
	"eimnops", "aeio",
}

// looksRandom reports whether text reads like the output of a generator rather than like words.
func looksRandom(text string) bool {
	oddness, pairs := oddnessOf(text)
	return oddness >= 4 && 2*oddness >= pairs
}

// oddnessOf looks at each pair of adjacent letters and digits, except two digits and the xx of a blanked value.
// A change of case or between letters and digits counts 1, and a pair of letters that English seldom has counts 2.
func oddnessOf(text string) (oddness, pairs int) {
	for i := 1; i < len(text); i++ {
		before, b := text[i-1], text[i]
		if !isAlnum(before) || !isAlnum(b) || isDigit(before) && isDigit(b) || before == 'x' && b == 'x' {
			continue
		}
		pairs++
		if startsWord(text, i) {
			oddness++
		} else if strings.IndexByte(followers[toLower(before)-'a'], toLower(b)) < 0 {
			oddness += 2
		}
	}
	return oddness, pairs
}

// looksGenerated reports whether text has a long run that looks random or is hexadecimal.
// A run with symbols must also change case far more often than a path or an identifier does.
func looksGenerated(text string) bool {
	for at := range runs(text, isGeneratedByte) {
		run := text[at.start:at.end]
		if len(run) >= minRandom && looksRandom(run) && caseChanges(run)*5 >= len(run) && !isNameOfSecret(run) {
			return true
		}
	}
	for at := range runs(text, isAlnum) {
		run := text[at.start:at.end]
		isHex := len(run) >= 14 && strings.Trim(run, "0123456789abcdefABCDEF") == ""
		if isHex || len(run) >= minRandom && looksRandom(run) && !isNameOfSecret(run) {
			return true
		}
	}
	return false
}

func isGeneratedByte(b byte) bool { return isAlnum(b) || strings.IndexByte("_-+/!@#$%^&*", b) >= 0 }

// caseChanges counts the capitals that follow a small letter or a digit, and the small letters that end several capitals.
func caseChanges(text string) (n int) {
	for i := 1; i < len(text); i++ {
		endsCapitals := isLower(text[i]) && isUpper(text[i-1]) && isAlnum(byteAt(text, i-2)) && !isLower(text[i-2])
		if endsCapitals || isUpper(text[i]) && (isLower(text[i-1]) || isDigit(text[i-1])) {
			n++
		}
	}
	return n
}

var secretWords = setOf("password passwd pass pwd token secret key auth credential credentials hash jwt")

// isNameOfSecret reports whether text is an identifier such as newPwdHash, whose short words can look random.
func isNameOfSecret(text string) bool {
	words := wordsOf(text)
	return len(text) >= 3*len(words) && hasWordOf(words, secretWords)
}

func hasWordOf(words []string, set map[string]bool) bool {
	return slices.ContainsFunc(words, func(word string) bool { return set[word] })
}
