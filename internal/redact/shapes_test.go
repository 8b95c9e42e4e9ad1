package redact_test

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"

	"github.com/jevbench/jevbench/internal/redact"
)

type rule struct {
	ID       redact.Kind
	Keywords []string
	Regex    string
	Path     string
}

func readRules(t *testing.T) []rule {
	var file struct{ Rules []rule }
	require.NoError(t, toml.Unmarshal([]byte(gitleaks.DefaultConfig), &file))
	return slices.DeleteFunc(file.Rules, func(r rule) bool { return r.Path != "" || r.ID == "private-key" })
}

// sample returns a random text that an expression is likely to match.
func sample(source *rand.Rand, node *syntax.Regexp) string {
	var text strings.Builder
	switch node.Op {
	case syntax.OpLiteral:
		if node.Flags&syntax.FoldCase != 0 && source.IntN(2) == 0 {
			return strings.ToLower(string(node.Rune))
		}
		return string(node.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "."
	case syntax.OpCharClass:
		var members []rune
		for i := 0; i < len(node.Rune); i += 2 {
			for r := max(node.Rune[i], '\t'); r <= min(node.Rune[i+1], '~'); r++ {
				members = append(members, r)
			}
		}
		return string(members[source.IntN(len(members))])
	case syntax.OpAlternate:
		return sample(source, node.Sub[source.IntN(len(node.Sub))])
	case syntax.OpConcat, syntax.OpCapture:
		for _, part := range node.Sub {
			text.WriteString(sample(source, part))
		}
	case syntax.OpQuest, syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		most := node.Max
		if node.Op == syntax.OpQuest {
			most = 1
		} else if node.Op != syntax.OpRepeat || most < 0 {
			most = node.Min + 12
		}
		for range node.Min + source.IntN(most-node.Min+1) {
			text.WriteString(sample(source, node.Sub[0]))
		}
	}
	return text.String()
}

// surroundings try word boundaries, the ends of a text, and allowlists for names and lines.
var surroundings = []string{
	"%s", " %s \n", "x%sx", "my_%s\nnext", "first\n\"%s\";\n", "primary_%s\n", "語%s語", "api_key = %s\n",
	"RUN --mount=type=secret,%s\n", "import { a } from 'b'\n%s", "import { a } from 'b'\n%s\n",
}

// samples returns texts that a rule is likely to match, and some that it just misses.
func samples(t *testing.T, r rule, rounds int) (texts []string) {
	source := rand.New(rand.NewPCG(7, 8))
	node, err := syntax.Parse(strings.ReplaceAll(r.Regex, `[\w.-]{0,50}?`, ""), syntax.Perl)
	require.NoError(t, err)
	for range rounds {
		for _, form := range surroundings {
			texts = append(texts, fmt.Sprintf(form, sample(source, node)))
		}
		texts = append(texts, r.Keywords[0]+" "+sample(source, node)+"\n"+sample(source, node))
	}
	return texts
}

// The digest is of what was found in the same samples with the detector of gitleaks v8.30.1 in the place of our matcher.
// It has to be renewed for another release of gitleaks, or when a change to the other searches is meant to find something else.
func TestEveryRuleFindsWhatItDoesInGitleaks(t *testing.T) {
	digest := sha256.New()
	kinds := map[redact.Kind]bool{}
	rules := readRules(t)
	for _, r := range rules {
		for _, text := range samples(t, r, 4) {
			for _, secret := range redactor(text).Secrets {
				kinds[secret.Kind] = true
				fmt.Fprintf(digest, "%q %q\n", text, secret.Value)
			}
		}
	}
	// What these rules match, an earlier one matches too, and that names the kind.
	shadowed := []redact.Kind{
		"bittrex-secret-key", "flutterwave-secret-key", "gitlab-pat-routable", "gitlab-runner-authentication-token-routable",
	}
	for _, r := range rules {
		assert.Equal(t, !slices.Contains(shadowed, r.ID), kinds[r.ID], r.ID)
	}
	assert.Equal(t, "e2acd5d54281bf2e0dd9013d85e9921b0efe5a5486bfce7fab8f086829aca96d", fmt.Sprintf("%x", digest.Sum(nil)))
}
