package redact

import (
	"regexp"
	"slices"
	"strings"
)

// evidence is how much a value must look like a secret. A place that proves less asks for more.
type evidence int

const (
	// anyValue is for a place that holds nothing but secrets, such as the password of a URL.
	anyValue evidence = iota
	// notWords takes a value that mixes letters with digits or symbols, or that looks random.
	notWords
	// randomValue takes only what looks generated.
	randomValue
)

// unsureEvidence returns what a value needs in a place that often holds other things, such as a cell of a table.
func (k Kind) unsureEvidence() evidence {
	if k == password {
		return notWords
	}
	return randomValue
}

// Values below these lengths would mask too much ordinary text, since they are masked wherever they occur.
const (
	minMixed  = 5
	minWord   = 6
	minRandom = 12
)

// maxJudged is how many bytes, from the start of a value, decide whether it is a secret.
const maxJudged = 256

// isMetBy reports whether a value is a secret, in a place that needs this evidence.
func (e evidence) isMetBy(value string) bool {
	value = head(value, maxJudged)
	if len(value) < minMixed || isSpace(value[0]) || location.MatchString(value) || isElided(value) {
		return false
	}
	// Where the context leaves doubt, several words are a sentence or a command.
	spaces := strings.Count(value, " ")
	if e != anyValue && spaces > 0 && (spaces > 2 || strings.Contains(value, "/") || isSentence(value)) {
		return false
	}
	if looksGenerated(value) {
		return true
	}
	if isPlaceholder(value) || isSentence(value) || reference.MatchString(value) || quantity.MatchString(value) {
		return false
	}
	switch e {
	case anyValue:
		return isMixed(value) || len(value) >= minWord && hasAny(value, isAlnum)
	case notWords:
		return isMixed(value) || isLongWord(value)
	default:
		isVaried := hasAny(value, isDigit) || !strings.ContainsAny(value, " _./:-")
		return len(value) >= minRandom && (isVaried && looksRandom(value) && !isNameOfSecret(value) || isLongWord(value))
	}
}

var (
	// location matches a URL, a path, a file's name or a pointer into a vault, which only say where a secret is.
	location = regexp.MustCompile(`^(?:[a-z][a-z0-9+]*://|arn:|(?:file|env|vault|ref|sha\d+):` +
		`|(?:~|\.\.?|[A-Z]:)[/\\]|/\.?[A-Za-z][a-z_-]{2,}(?:/|$)|projects/|\$\{?[A-Z_]+\}?/)` +
		`|^[\w./@-]+\.(?:json|ya?ml|toml|txt|pem|key|crt|env|md|[jt]sx?|py|go|rs|rb|sh|sql|html|css)(?:$|:\d)`)
	// reference matches a variable, a template or a format verb anywhere in a value.
	reference = regexp.MustCompile(`^\$\w+$|^\$[A-Za-z_]+\b[^\d]*$|\$[A-Z_]{3}|\$env:|[$#%]\{[\w ]|^\$\(|\$\([a-zA-Z]{2}` +
		`|\{\{|<%|^%\w+%$|%\(\w+\)|%[sdvq]\b|\{!?[a-zA-Z_][a-zA-Z_.]+[}(\[]|_<[A-Z_]+>|^<[\pL\d _./|-]+(?:>|$)` +
		`|^\[[\pL _:-]+\]$|^[:@?!*&][a-zA-Z_]+$|^__\w+__$|^--?[a-z-]+$|^[,;)\]}+.] `)
	// quantity matches a date, a version, a colour, or a number with a unit.
	quantity = regexp.MustCompile(`^(?:\d{4}-\d\d-\d\d.*|[v^~<>=]*\d+(?:[.,_/:-]\d+)+\S{0,8}|[~<>$+-]*[\d.]+-?[a-zA-Z%]{1,5}|#[\da-fA-F]{3,8})$`)
	// elision matches a value that was already cut or blanked, as in sk-...wxyz.
	elision = regexp.MustCompile(`\*\*\*|[xX]{5}|[_-]xxx+$|•|^\S{0,20}(?:\.\.\.|…)\w{0,6}$`)
)

func isElided(value string) bool { return elision.MatchString(value) && !looksGenerated(value) }

// isMixed reports whether value has letters, and digits or the symbols that people put in passwords.
func isMixed(value string) bool {
	inner := strings.Trim(value, "*?")
	return hasAny(value, isLetter) && (hasAny(value, isDigit) || strings.ContainsAny(inner, "!@#$%^&*?~"))
}

// isLongWord reports whether value is letters that look random. A long run of one case needs fewer odd pairs.
func isLongWord(value string) bool {
	if skip(value, 0, isLetter) < len(value) || isNameOfSecret(value) {
		return false
	}
	if len(value) >= 14 && len(wordsOf(value)) == 1 {
		oddness, _ := oddnessOf(value)
		return oddness >= 4
	}
	return len(value) >= 10 && looksRandom(value)
}

var (
	// exampleWords mark a value as an example, whatever else it has.
	exampleWords = setOf("your example placeholder dummy fake mock sample redacted changeme replace todo here invalid wrong")
	// plainWords make a value an example, a type or a keyword if it has no others. The numbers are from names such as sha256.
	plainWords = setOf(`password passwd passphrase pass pwd secret secrets token tokens key keys api access refresh auth bearer basic client
		credential credentials user username admin root postgres postgresql mysql redis db database test testing my the a new old current
		some change me this it in value default demo dev local foo bar baz abc xyz xxx none null nil undefined true false yes no not set unset
		empty required optional hidden masked missing string str text bytes int uint varchar char number boolean bool object any unknown
		input field hash hashed encrypted include omit same origin write read enabled disabled valid expired reset confirm prompt stdin env
		name id jwt oauth session x sha utf base argon bcrypt md ask 1 2 5 8 16 32 64 128 255 256 512`)
	// sentenceWords are those that a label or a message has, and a passphrase seldom does.
	sentenceWords = setOf(`password passwords token secret key the a an is are was be must should not no your you to for of or and in
		with from if please enter required invalid`)
)

// isPlaceholder recognises the values of examples, which would mask ordinary words wherever they occur.
func isPlaceholder(value string) bool {
	words := wordsOf(value)
	if strings.HasPrefix(lowerASCII(value), "your") || hasWordOf(words, exampleWords) {
		return true
	}
	if strings.ContainsAny(value, "!@#$%^&") {
		return false
	}
	isTest := slices.Contains(words, "test")
	isUnusual := func(word string) bool { return !plainWords[word] && (!isTest || !isDigit(word[0])) }
	return !slices.ContainsFunc(words, isUnusual)
}

// isSentence reports whether value is a label, a message or a command, such as "Enter a password".
func isSentence(value string) bool {
	if !strings.Contains(value, " ") {
		return false
	}
	if isUpper(value[0]) && !hasAny(value, isDigit) && !looksGenerated(value) {
		return true
	}
	return slices.ContainsFunc(strings.Fields(lowerASCII(value)), func(word string) bool {
		isFlag := len(word) > 1 && word[0] == '-'
		return isFlag || sentenceWords[word]
	})
}

// expression matches the start of a member access, a call, an index or a generic type, or an operator.
var expression = regexp.MustCompile(`^[*&!@(\[{.]*[A-Za-z_$][\w$]*` +
	`(?:(?:[?!]?\.|->|::)[A-Za-z_$#]|!?[(\[<](?:$|[^\d]|\d+[\])>,])|[!?]?(?:\|\||&&|\?\?)|\|[a-z])` +
	`|^[(\[{]+(?:$|["'\[{(\])}])|^\([a-z]|^/[\^\[(\\]`)

// isCode reports whether a value without quotes is an expression, such as request.form["password"].
func isCode(value string) bool {
	if !expression.MatchString(value) {
		return false
	}
	// A string argument may look random, as in lookup("x7Kq2Lm9"), so only what comes before it is judged.
	code, _, _ := strings.Cut(strings.ReplaceAll(value, `('`, `("`), `("`)
	return !looksGenerated(code) && (!hasAny(code, isDigit) || !looksRandom(code))
}

// variable matches an identifier of several words, such as hashed_pw2 or DB_PASSWORD.
var variable = regexp.MustCompile(`^_*(?:[a-z]+\d{0,2}(?:(?:_[a-z]+|[A-Z]+[a-z]*)\d{0,2})+|[A-Z]+\d?(?:_[A-Z\d]+)+)$`)

func isVariable(value string) bool { return variable.MatchString(value) && !looksGenerated(value) }

// isConstant reports whether value is an identifier in capitals, such as DB_PASSWORD.
func isConstant(value string) bool { return isVariable(value) && !hasAny(value, isLower) }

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
