package redact

import (
	"cmp"
	"slices"
	"strings"
	"sync"
)

// A Kind says what a secret is. It comes from a rule, never from the text: one of
// the constants below, or the id of a rule of gitleaks, such as "github-pat".
type Kind string

// The kinds of secret that are recognised by what introduces them.
const (
	password         Kind = "password"
	token            Kind = "token"
	key              Kind = "key"
	genericSecret    Kind = "secret"
	cookie           Kind = "cookie"
	privateKey       Kind = "private-key"
	kubernetesSecret Kind = "kubernetes-secret"
)

// A Secret is a value that must not be shown or sent.
type Secret struct {
	// Value is spelled as in the text, with any escapes.
	Value string
	Kind  Kind
	// decoded is what Value stands for if it is in base64, or empty.
	decoded string
}

// A span is the part of a text from start up to end, which is excluded.
type span struct{ start, end int }

// A finding is a secret with its place in a text.
type finding struct {
	span
	Secret
}

// A scanner collects the secrets of one text.
type scanner struct {
	text string
	// lower is text with ASCII letters in lower case, so offsets are the same in both.
	lower string
	// offsets says where each of scanKeywords occurs in lower.
	offsets map[string][]int
	found   []finding
	// keys are the private keys. Each is put together from its lines, so it has no one place.
	keys []Secret
}

// maxDepth is how many layers of escapes or base64 are taken off a text.
const maxDepth = 3

// scanKeywords are the keywords of every search but findShapes.
var scanKeywords = sync.OnceValue(func() *keywordSet {
	set := new(keywordSet).add([]string{privateKeyKeyword, urlKeyword, insertKeyword})
	for _, p := range patterns {
		set.add(p.keywords)
	}
	return set
})

// scan returns the secrets of text. They are copies, so that a finder does not hold on to the texts.
func scan(text string) []Secret {
	secrets := scanLayers(text, maxDepth, true)
	for i, secret := range secrets {
		secrets[i] = Secret{strings.Clone(secret.Value), secret.Kind, strings.Clone(secret.decoded)}
	}
	return secrets
}

// scanLayers searches text, and then what is left when up to depth layers of base64 or escapes are taken off.
// Shapes are not sought again under escapes, which do not hide them.
func scanLayers(text string, depth int, withShapes bool) []Secret {
	s := &scanner{text: text, lower: lowerASCII(text)}
	s.offsets = scanKeywords().offsetsIn(s.lower)
	if withShapes {
		s.findShapes()
	}
	s.findPrivateKeys()
	s.findNamed()
	s.findInURLs()
	s.findByPattern()
	s.findInKubernetesSecrets()
	s.findInTables()
	if depth == 0 {
		return s.merged()
	}
	s.findInBase64(depth - 1)
	secrets := s.merged()
	if unescaped := unescapedLines(text); unescaped != "" {
		secrets = append(secrets, scanLayers(unescaped, depth-1, false)...)
	}
	return secrets
}

func (s *scanner) add(at span, kind Kind) {
	s.found = append(s.found, finding{at, Secret{Value: s.textOf(at), Kind: kind}})
}

// addIf adds the value in a span if it has the evidence that is needed, and reports whether it has.
func (s *scanner) addIf(at span, kind Kind, need evidence) bool {
	isSecret := need.isMetBy(s.textOf(at))
	if isSecret {
		s.add(at, kind)
	}
	return isSecret
}

// merged returns the secrets in the order of the text. Those that overlap become one, with the kind of the first.
func (s *scanner) merged() []Secret {
	slices.SortStableFunc(s.found, func(a, b finding) int { return cmp.Compare(a.start, b.start) })
	var secrets []Secret
	var last span
	for _, f := range s.found {
		if f.start >= last.end {
			last = f.span
			secrets = append(secrets, f.Secret)
			continue
		}
		last.end = max(last.end, f.end)
		secret := &secrets[len(secrets)-1]
		secret.Value = s.textOf(last)
		secret.decoded = cmp.Or(secret.decoded, f.decoded)
	}
	return append(secrets, s.keys...)
}
