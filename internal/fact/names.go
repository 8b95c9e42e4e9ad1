package fact

import (
	"slices"
	"strings"

	"github.com/jevbench/jevbench/estimator"
)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

var (
	fileExtensions = set(`go mod sum py pyi ipynb js jsx mjs cjs ts tsx mts vue svelte astro rs c h cc cpp hpp cs csproj java kt
		kts scala swift rb php ex exs heex erl hs ml lua zig dart sh bash zsh fish ps1 bat sql proto graphql html css scss
		md mdx rst txt json jsonl yaml yml toml xml ini cfg conf csv tsv lock tf gradle tmpl svg png jpg gif pdf wasm
		patch diff output log db`)

	// wellKnownFiles are names that a model would write without having seen them.
	wellKnownFiles = set(`readme.md changelog.md contributing.md license.md claude.md agents.md skill.md package.json
		package-lock.json pnpm-lock.yaml yarn.lock tsconfig.json go.mod go.sum main.go cargo.toml cargo.lock main.rs lib.rs
		mod.rs setup.py setup.cfg pyproject.toml requirements.txt __init__.py conftest.py main.py mix.exs index.js index.ts
		index.tsx index.html pom.xml docker-compose.yml golangci.yml golangci.yaml eslintrc.json vite.config.ts vitest.config.ts
		app.js node.js next.js vue.js console.log`)
)

// A term is a run of word characters, dots and hyphens, without the dots and hyphens at its ends.
var (
	inTerm        = byteSet(wordBytes + ".-")
	isDotOrHyphen = byteSet(".-")
)

// appendNames adds the names in text.
func appendNames(candidates []Candidate, text string) []Candidate {
	for end := 0; end < len(text); end++ {
		start := end
		for end < len(text) && inTerm[text[end]] {
			end++
		}
		term := trim(text[start:end], &isDotOrHyphen)
		isFolder := end+1 < len(text) && (text[end] == '/' || text[end] == '\\') && inTerm[text[end+1]]
		isGlob := start > 0 && text[start-1] == '*' && (start < 2 || text[start-2] != '*')
		switch {
		case start > 0 && text[start-1] == '#' && isIssueNumber(term):
			candidates = append(candidates, Candidate{Kind: Number, Text: "#" + term})
		case len(term) < 4 || hasOnly(term[1:], &isLower) && !isDigit[term[0]] || isRedacted(term):
			// An ordinary word is no name.
		case isFileName(term):
			if !isFolder && !isGlob && !wellKnownFiles[strings.ToLower(term)] {
				candidates = append(candidates, Candidate{Kind: File, Text: term})
			}
		case isFolder:
		case isUUID(term), isTicket(term):
			candidates = append(candidates, Candidate{Kind: Hash, Text: term})
		default:
			candidates = appendWords(candidates, term)
		}
	}
	return candidates
}

// minTwoTokens is the length from which a name of two tokens is no longer one that anyone would guess.
const minTwoTokens = 10

func appendWords(candidates []Candidate, term string) []Candidate {
	for word := range strings.FieldsFuncSeq(term, func(r rune) bool { return r == '.' || r == '-' }) {
		switch {
		case isLongNumber(word):
			candidates = append(candidates, Candidate{Kind: Number, Text: word})
		case isHash(word):
			candidates = append(candidates, Candidate{Kind: Hash, Text: word})
		case isCompound(word) && (len(word) >= minTwoTokens || estimator.O200k(word) >= 3):
			candidates = append(candidates, Candidate{Kind: Identifier, Text: word})
		}
	}
	return candidates
}

func isFileName(term string) bool {
	dot := strings.LastIndexByte(term, '.')
	return dot > 0 && fileExtensions[term[dot+1:]] && !strings.Contains(term, " ")
}

func isLongNumber(word string) bool {
	return len(word) >= 5 && isArbitraryNumber(word)
}

func isIssueNumber(word string) bool {
	return 2 <= len(word) && len(word) <= 4 && isArbitraryNumber(word)
}

// isArbitraryNumber leaves out the numbers that anyone might pick, such as 40000, 12345 and 77777.
func isArbitraryNumber(word string) bool {
	const counting = digits + "0"
	return hasOnly(word, &isDigit) && !strings.HasSuffix(word, "000") && !strings.Contains(counting, word) && strings.Trim(word, word[:1]) != ""
}

var standards = set("SHA UTF ISO RFC AES PEP GPT CVE IEEE")

// isTicket recognises a tracker's id, such as BILL-4172.
func isTicket(term string) bool {
	project, number, _ := strings.Cut(term, "-")
	return len(project) >= 2 && len(number) >= 2 && isArbitraryNumber(number) && !standards[project] &&
		!strings.ContainsFunc(project, func(r rune) bool { return r < 'A' || r > 'Z' })
}

// minHash is the length to which git shortens a hash.
const minHash = 7

// isHash leaves out made-up examples such as abc1234.
func isHash(word string) bool {
	return len(word) >= minHash && hasOnly(word, &isHex) &&
		strings.ContainsAny(word, digits) && strings.ContainsAny(word, "abcdef") &&
		!strings.Contains(word, "abc12") && !strings.Contains(word, "a1b2c") && !strings.Contains(word, "12345")
}

func isUUID(term string) bool {
	return len(term) == 36 && strings.Count(term, "-") == 4 && isHash(strings.ReplaceAll(term, "-", ""))
}

func hasOnly(word string, set *[256]bool) bool {
	for i := range len(word) {
		if !set[word[i]] {
			return false
		}
	}
	return true
}

// isCompound reports whether word joins several, by case or by underscores.
func isCompound(word string) bool {
	for i := 1; i < len(word)-1; i++ {
		if word[i] == '_' && word[i-1] != '_' && word[i+1] != '_' || 'A' <= word[i] && word[i] <= 'Z' && word[i-1] >= 'a' {
			return true
		}
	}
	return false
}

// isDigitOrDot marks the bytes without which a term is no file name, hash or number.
var isDigitOrDot = byteSet(digits + ".")

// citations returns the file names, hashes and long numbers in text.
func citations(text string) (names []string) {
	for at := 0; at < len(text); at++ {
		if !isDigitOrDot[text[at]] {
			continue
		}
		start := at
		for start > 0 && inTerm[text[start-1]] {
			start--
		}
		for at < len(text) && inTerm[text[at]] {
			at++
		}
		if at-start < 5 {
			continue
		}
		if term := trim(text[start:at], &isDotOrHyphen); isFileName(term) || isLongNumber(term) || isHash(term) || isUUID(term) {
			names = append(names, term)
		}
	}
	return slices.Compact(names)
}
