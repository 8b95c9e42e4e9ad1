package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/zricethezav/gitleaks/v8/detect"
)

// detector is slow to build, so it waits for its first use.
var detector = sync.OnceValue(func() *detect.Detector {
	d, err := detect.NewDetectorDefaultConfig()
	if err != nil {
		panic(err) // The rules are part of the program.
	}
	// A comment in a transcript is no permission to show what it is beside.
	d.IgnoreGitleaksAllow = true
	return d
})

// sessionRules catch what people type into a session, which gitleaks leaves out
// to keep source code quiet. Each starts with a literal, which makes it fast.
var sessionRules = sync.OnceValue(func() (rules []*regexp.Regexp) {
	// A bare value ends where code or a shell would end it, and a quoted one at its quote.
	const (
		bare   = `[^\s"'\x60<>{}()\\,;]`
		quoted = `(?:"([^\s"]+)"|'([^\s']+)')`
		value  = `(?:` + quoted + `|["']?(` + bare + `+))`
		phrase = `(?:"([^\n"]+)"|'([^\n']+)')`
	)
	patterns := []string{
		`://[^\s/:@"']*:([^\s/"']+)@`, `Bearer ([\w.~+/=-]{16,})`, `sk-([\w-]{16,})`, `PRIVATE KEY-----\s+([\w+/=\s]{32,})`,
		`--password[= ]` + value, `mysql[^\n]*? -p` + value, `sshpass -p ?` + value, `PASSWORD=` + phrase,
	}
	for _, name := range []string{"PASSWORD", "PASSWD", "SECRET", "TOKEN", "_KEY"} {
		patterns = append(patterns, name+`(?:=`+value+`|["']?\s*[=:]\s*`+quoted+`|: +(`+bare+`+)(?m:\r?"?$))`)
	}
	for _, name := range []string{"assword", "assphrase"} {
		patterns = append(patterns, name+`(?:["']?\s*[=:]\s*`+quoted+`|(?:=|(?: is|:) )(`+bare+`*\d`+bare+`*))`)
	}
	for _, pattern := range patterns {
		rules = append(rules, regexp.MustCompile(pattern))
	}
	return rules
})

// scan returns copies, so that a finder does not hold on to the texts.
func scan(text string) (secrets []string) {
	for _, finding := range detector().DetectString(text) {
		secrets = append(secrets, strings.Clone(finding.Secret))
	}
	for _, rule := range sessionRules() {
		for _, match := range rule.FindAllStringSubmatchIndex(text, -1) {
			// Of a rule's groups, one has matched.
			group := 2 + slices.IndexFunc(match[2:], func(at int) bool { return at >= 0 })
			secret := text[match[group]:match[group+1]]
			// "sk-" also ends words such as task and disk.
			isWords := strings.HasPrefix(text[match[0]:], "sk-") &&
				(match[0] > 0 && unicode.IsLetter(rune(text[match[0]-1])) || !strings.ContainsFunc(secret, unicode.IsDigit))
			if len(secret) >= 6 && !isWords && !isPlaceholder(secret) {
				secrets = append(secrets, strings.Clone(secret))
			}
		}
	}
	return secrets
}

// isPlaceholder recognises the values of examples, which would mask ordinary words wherever they occur.
func isPlaceholder(value string) bool {
	switch value = strings.ToLower(value); value {
	case "password", "postgres", "secret", "string", "redacted", "changeme", "example":
		return true
	}
	starts := []string{"your", "process.env", "os.", "$", "<", "{"}
	return strings.Trim(value, "x.*") == "" || slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(value, start) })
}
