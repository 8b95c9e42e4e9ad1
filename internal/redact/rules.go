package redact

import (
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
