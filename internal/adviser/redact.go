package adviser

import (
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
)

const (
	ownKey = "typesafeApiKey"
	// spaces are JavaScript's.
	spaces     = `\s\v\p{Zs}\x{2028}\x{2029}\x{feff}`
	gap        = `[` + spaces + `]*`
	assignment = gap + `[=:]` + gap + `["']?[^` + spaces + `"',}]+`
)

var (
	quotedOwnKey = regexp.MustCompile(`("(?:[^"\\]*\.)?` + ownKey + `")` + gap + `:` + gap + `"(?:[^"\\]|\\.)*"`)
	bareOwnKey   = regexp.MustCompile(`\b(` + ownKey + `)` + assignment)
	privateKey   = regexp.MustCompile(`(?s)-----BEGIN [^-]*PRIVATE KEY-----.*?(?:-----END [^-]*PRIVATE KEY-----|$)`)
	token        = regexp.MustCompile(`(?i)\b(?:sk-[\w-]{12,}|gh[pousr]_\w{15,}|Bearer[` + spaces + `]+[^` + spaces + `]+)`)
	namedSecret  = regexp.MustCompile(`\b([A-Z_]*(?:API_KEY|TOKEN|SECRET|PASSWORD))` + assignment)
)

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// redact masks secrets as the plugin does, so it misses names in lower case, names with digits and quoted keys.
func (a *Adviser) redact(text string) string {
	mask := a.Wording.Fill("redacted")
	literal := strings.ReplaceAll(mask, "$", "$$")
	if strings.Contains(text, ownKey) {
		var value jstext.JSON
		if json.Unmarshal([]byte(text), &value, jstext.Lenient) == nil && hideOwnKey(string(value), mask) != string(value) {
			text = hideOwnKey(string(value), mask)
		} else {
			text = quotedOwnKey.ReplaceAllString(text, `${1}:"`+literal+`"`)
			text = bareOwnKey.ReplaceAllString(text, "${1}="+literal)
		}
	}
	text = privateKey.ReplaceAllLiteralString(text, a.Wording.Fill("redactedKey"))
	// The patterns are slow, and most texts have nothing for them.
	if containsAny(strings.ToLower(text), "sk-", "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "bearer") {
		text = token.ReplaceAllLiteralString(text, mask)
	}
	if containsAny(text, "API_KEY", "TOKEN", "SECRET", "PASSWORD") {
		text = namedSecret.ReplaceAllString(text, "${1}="+literal)
	}
	for _, secret := range a.Secrets {
		if secret = strings.TrimSpace(secret); secret != "" {
			text = strings.ReplaceAll(text, secret, mask)
		}
	}
	return text
}

// hideOwnKey masks the plugin's own key wherever compact JSON has one.
func hideOwnKey(value, mask string) string {
	var items []jsontext.Value
	if value[0] == '[' && json.Unmarshal([]byte(value), &items, jstext.Lenient) == nil {
		texts := make([]string, len(items))
		for i, item := range items {
			texts[i] = hideOwnKey(string(item), mask)
		}
		return "[" + strings.Join(texts, ",") + "]"
	}
	if value[0] != '{' {
		return value
	}
	members := jstext.Members(value)
	for i, m := range members {
		if strings.HasSuffix("."+m.Key, "."+ownKey) && m.Value != "null" && m.Value != `""` {
			members[i].Value = jstext.Quote(mask)
		} else {
			members[i].Value = hideOwnKey(m.Value, mask)
		}
	}
	return jstext.Object(members...)
}
