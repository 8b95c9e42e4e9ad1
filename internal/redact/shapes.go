package redact

import (
	"maps"
	"math"
	"regexp"
	resyntax "regexp/syntax"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"
)

// A ruleSet has the rules of gitleaks. Most of them know a token by a shape that names its service.
type ruleSet struct {
	// Allowlist applies to every rule.
	Allowlist allowlist
	Rules     []*rule
	keywords  keywordSet
}

type rule struct {
	ID Kind
	// Path is set if the rule applies only to some files.
	Path string
	// Keywords are in lower case. The rule is tried only on a chunk that has one of them.
	Keywords    []string
	Regex       string
	SecretGroup int
	// Entropy, if not 0, is what a secret must exceed, in bits for each character.
	Entropy    float64
	Allowlists []allowlist

	search func() ruleSearch
}

// A ruleSearch is a rule's expression, compiled. If every match starts with a keyword, it is anchored:
// it is then tried only at those, and begins with the byte before the keyword so that \b works.
type ruleSearch struct {
	*regexp.Regexp
	anchored bool
}

// An allowlist describes the matches that are no secrets.
type allowlist struct {
	// Condition is "AND" if a file's path has to match too.
	Condition string
	// RegexTarget says what Regexes are tried on: the "match", its "line", or else the secret.
	RegexTarget string
	Regexes     []string
	// Stopwords are in lower case, and are sought in the secret.
	Stopwords []string

	expression lazyRegexp
}

// rules returns those that apply to a text without a path.
var rules = sync.OnceValue(func() *ruleSet {
	set := new(ruleSet)
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), set); err != nil {
		panic(err) // The rules are part of the program.
	}
	// The rule for private keys takes their frame and line numbers too. Our own search takes the body alone.
	set.Rules = slices.DeleteFunc(set.Rules, func(r *rule) bool { return r.Path != "" || r.ID == "private-key" })
	set.Allowlist.prepare()
	for _, r := range set.Rules {
		r.search = sync.OnceValue(r.compile)
		r.Allowlists = slices.DeleteFunc(r.Allowlists, func(a allowlist) bool { return a.Condition == "AND" || a.Regexes == nil })
		for i := range r.Allowlists {
			r.Allowlists[i].prepare()
		}
		set.keywords.add(r.Keywords)
	}
	return set
})

func (a *allowlist) prepare() { a.expression = compileLazily(strings.Join(a.Regexes, "|")) }

func (r *rule) compile() ruleSearch {
	// Many rules start with the part of a name that comes before their keyword. That is most of their cost, and decides nothing.
	expression := strings.ReplaceAll(r.Regex, `[\w.-]{0,50}?`, "")
	tree, err := resyntax.Parse(expression, resyntax.Perl)
	// A rule that can read a whole line would read it again for each keyword, so it is not anchored.
	if err == nil && !strings.Contains(expression, ".*") && r.startsWithKeyword("", tree) {
		return ruleSearch{regexp.MustCompile(`^(?s:.)(?:` + expression + `)`), true}
	}
	return ruleSearch{regexp.MustCompile(expression), false}
}

// startsWithKeyword reports whether a keyword starts every text that consists of prefix and a match of each node in turn.
func (r *rule) startsWithKeyword(prefix string, nodes ...*resyntax.Regexp) bool {
	if slices.ContainsFunc(r.Keywords, func(keyword string) bool { return strings.HasPrefix(strings.ToLower(prefix), keyword) }) {
		return true
	}
	if len(nodes) == 0 {
		return false
	}
	node, rest := nodes[0], nodes[1:]
	fails := func(branch *resyntax.Regexp) bool {
		return !r.startsWithKeyword(prefix, slices.Insert(slices.Clone(rest), 0, branch)...)
	}
	switch node.Op {
	case resyntax.OpWordBoundary, resyntax.OpEmptyMatch:
		return r.startsWithKeyword(prefix, rest...)
	case resyntax.OpLiteral:
		return r.startsWithKeyword(prefix+string(node.Rune), rest...)
	case resyntax.OpConcat, resyntax.OpCapture:
		return r.startsWithKeyword(prefix, slices.Concat(node.Sub, rest)...)
	case resyntax.OpAlternate:
		return !slices.ContainsFunc(node.Sub, fails)
	case resyntax.OpQuest:
		return r.startsWithKeyword(prefix, rest...) && !fails(node.Sub[0])
	case resyntax.OpCharClass:
		for bounds := range slices.Chunk(node.Rune, 2) {
			if bounds[0] != bounds[1] || !r.startsWithKeyword(prefix+string(bounds[0]), rest...) {
				return false
			}
		}
		return true
	}
	return false
}

// A match is what a rule matched in a chunk of text.
type match struct {
	span
	rule   *rule
	secret string
}

// findShapes finds what the rules of gitleaks match.
func (s *scanner) findShapes() {
	for chunk := range chunks(s.text) {
		text := s.textOf(chunk)
		offsets := rules().keywords.offsetsIn(s.lower[chunk.start:chunk.end])
		var matches []match
		for _, r := range rules().Rules {
			matches = append(matches, r.matches(text, offsets)...)
		}
		matches = slices.DeleteFunc(matches, func(m match) bool { return !m.isSecret(text) })
		for _, m := range matches {
			if slices.ContainsFunc(matches, func(other match) bool { return m.losesTo(other, text) }) {
				continue
			}
			start := chunk.start + strings.Index(text, m.secret)
			at := span{start, start + len(m.secret)}
			if m.rule.ID == "jwt" {
				// A chunk may end inside a long token.
				at.end = skip(s.text, at.end, isNameByte)
			}
			s.add(at, m.rule.ID)
		}
	}
}

// matches returns the rule's matches in text. offsets says where the keywords are.
func (r *rule) matches(text string, offsets map[string][]int) (matches []match) {
	var starts []int
	for _, keyword := range r.Keywords {
		starts = append(starts, offsets[keyword]...)
	}
	if starts == nil {
		return nil
	}
	search := r.search()
	if !search.anchored {
		for _, at := range search.FindAllStringIndex(text, -1) {
			matches = append(matches, match{span{at[0], at[1]}, r, r.secretIn(text[at[0]:at[1]])})
		}
		return matches
	}
	slices.Sort(starts)
	padded := "\n" + text
	done := 0
	for _, start := range starts {
		if start < done {
			continue
		}
		if found := search.FindString(padded[start:]); found != "" {
			end := start + len(found) - 1
			matches = append(matches, match{span{nameStart(text, start, done), end}, r, r.secretIn(text[start:end])})
			done = end
		}
	}
	return matches
}

// nameStart returns the start of the name that a keyword is in, as "key" is in "primary_key". It is not less than limit.
func nameStart(text string, keyword, limit int) int {
	const maxBeforeKeyword = 50
	start := keyword
	for start > max(limit, keyword-maxBeforeKeyword) && isNameByte(text[start-1]) {
		start--
	}
	return start
}

// secretIn returns the first group of a match that is not empty, from SecretGroup on, or else the whole match.
func (r *rule) secretIn(matched string) string {
	matched = strings.Trim(matched, "\n")
	for i, group := range r.search().FindStringSubmatch("\n" + matched) {
		if i >= max(1, r.SecretGroup) && group != "" {
			return group
		}
	}
	return matched
}

// isSecret reports whether a match in text is random enough, and on no allowlist.
func (m match) isSecret(text string) bool {
	if m.rule.Entropy > 0 && entropy(m.secret) <= m.rule.Entropy {
		return false
	}
	allows := func(a allowlist) bool { return a.allows(m, text) }
	return !allows(rules().Allowlist) && !slices.ContainsFunc(m.rule.Allowlists, allows)
}

func (a allowlist) allows(m match, text string) bool {
	target := m.secret
	switch a.RegexTarget {
	case "match":
		target = strings.Trim(text[m.start:m.end], "\n")
	case "line":
		line := span{m.lineStart(text), lineAt(text, m.end-1).end}
		// As in gitleaks, a last line with no line break is judged together with all the lines before it.
		if !strings.Contains(text[m.start:], "\n") {
			line.start = 0
		}
		target = text[line.start:line.end]
	}
	return a.expression().MatchString(target) || containsAny(strings.ToLower(m.secret), a.Stopwords)
}

func (m match) lineStart(text string) int { return strings.LastIndexByte(text[:m.start+1], '\n') + 1 }

// losesTo reports whether m is a match of the generic rule, and another rule found its secret on the same line.
func (m match) losesTo(other match, text string) bool {
	if m.rule.ID != "generic-api-key" || other.rule == m.rule {
		return false
	}
	return strings.Contains(other.secret, m.secret) && m.lineStart(text) == other.lineStart(text)
}

// entropy returns the Shannon entropy of text, in bits.
func entropy(text string) (bits float64) {
	counts := map[rune]int{}
	for _, r := range text {
		counts[r]++
	}
	for _, count := range slices.Sorted(maps.Values(counts)) {
		share := float64(count) / float64(len(text))
		bits -= share * math.Log2(share)
	}
	return bits
}
