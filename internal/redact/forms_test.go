package redact_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/redact"
)

// forms returns the lines of a file in testdata, which are forms for [fixture.Plant].
func forms(t *testing.T, name string) []string {
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return strings.Split(strings.TrimSuffix(strings.ReplaceAll(string(data), "\r", ""), "\n"), "\n")
}

func masked(text string) string { return redactor(text).Mask(text, nil) }

func quoted(text string) string { return string(jstext.AppendQuote(nil, text)) }

func withLineNumbers(text string) string {
	var numbered strings.Builder
	for i, line := range strings.Split(text, "\n") {
		fmt.Fprintf(&numbered, "%6d\t%s\n", i+1, line)
	}
	return numbered.String()
}

func TestEveryFormIsMaskedWhereverItStands(t *testing.T) {
	source := rand.New(rand.NewPCG(1, 2))
	for _, form := range forms(t, "secrets.txt") {
		for _, alphabet := range []string{fixture.Alphanumeric, fixture.Hexadecimal} {
			text, secret := fixture.Plant(form, fixture.RandomValue(source, alphabet, 14+source.IntN(20)))
			input := `{"command":` + quoted(text) + `}`
			for place, result := range map[string]string{
				"alone":         masked(text),
				"among lines":   masked("first\r\n" + strings.ReplaceAll(text, "\n", "\r\n") + "\r\nlast line"),
				"in a viewer":   masked(withLineNumbers(text)),
				"in JSON":       masked(input),
				"in tool input": redactor(redact.Fields(input)).Mask(input, nil),
			} {
				assert.False(t, fixture.Leaks(result, secret), "%s, %s: %s", form, place, result)
			}
		}
	}
}

func TestOrdinaryFormsHoldNoSecret(t *testing.T) {
	for _, form := range forms(t, "ordinary.txt") {
		text, _ := fixture.Plant(form, "")
		assert.Equal(t, text, masked(text))
		assert.Equal(t, withLineNumbers(text), masked(withLineNumbers(text)))
	}
}

func TestAValueIsMaskedToItsRealEndAndNoFurther(t *testing.T) {
	for _, c := range []struct{ form, value string }{
		{"ROOT_PASSWORD=%s\nHOST=db", "x9(made)up;7<q>,{z}"},
		{"  7→ADMIN_PASSWORD=%s", "Ab3;made'up\"7)"},
		{"a/.env:3:DB_PASS=%s # rotated", "made#up&7"},
		{`password: "%s" # note`, `made \"up\" 7\\x`},
		{"WITH PASSWORD '%s';", "made''up 77"},
		{"sshpass -p '%s' ssh host", `made'\''up77`},
		{"UID=sa;PWD=%s;Timeout=30", "made;up7!"},
		{"postgres://app:%s@db/app", "made@up/7#x"},
		{"https://a.test/?password=%s&page=2", "made%40up7"},
		{`sh -c "PGPASSWORD=%s psql"`, "made(up7"},
		{`run "DB_PASS=%s"`, "madeup7"},
		{"The password is %s.", "hunter2"},
		{"password = %s", "purple kettle window drum"},
		{"password: %s", "made7 up!Now9"},
		{"<password>%s</password>", "made up&amp;7"},
		{"curl -u me:%s host", "made:up7"},
		{`{"token":"%s","next":1}`, strings.Repeat(random, 400) + "lastpart"},
		{"API_TOKEN=%s next", strings.Repeat(random, 400) + "lastpart"},
	} {
		assert.Equal(t, fmt.Sprintf(c.form, redact.Mask), masked(fmt.Sprintf(c.form, c.value)))
	}
}

func TestAWeakPasswordDoesNotMaskTheWordInIt(t *testing.T) {
	assert.Equal(t, "The password: [secret]", masked("The password: password123"))
	assert.Equal(t, "Password: [secret]", masked("Password: MyPassword7"))
}

func TestOtherSpellingsOfASecretAreMasked(t *testing.T) {
	const password = `m"ade\up"7`
	assert.Equal(t, `"[secret]"`, redactor("DB_PASS="+password).Mask(quoted(password), nil))
	assert.Equal(t, "[secret]", redactor("amqp://me:ma%40de%2Fup7@host").Mask("ma@de/up7", nil))
	basic := base64.StdEncoding.EncodeToString([]byte("me:madeup771x"))
	assert.Equal(t, "[secret]", redactor("Authorization: Basic "+basic).Mask("madeup771x", nil))
}

func TestTheStringsOfAToolInputKeepWhatTiesThem(t *testing.T) {
	for _, form := range []string{
		`{"command":["mysql","-u","root","-p%s"]}`, `{"args":["--token","%s"]}`, `{"name":"DB_PASSWORD","value":"%s"}`,
		`{"element":"Password field","ref":"e4","text":"%s"}`, `{"headers":{"Authorization":"Token %s"}}`, `{"headers":{"Cookie":"a=b; sid=%s"}}`,
	} {
		input := fmt.Sprintf(form, random)
		assert.Equal(t, fmt.Sprintf(form, redact.Mask), redactor(redact.Fields(input)).Mask(input, nil))
	}
}

func TestOnlyTheBodyOfAPrivateKeyIsMasked(t *testing.T) {
	source := rand.New(rand.NewPCG(3, 4))
	const form = "-----BEGIN EC PRIVATE " + "KEY-----\n%s\n%s\n%s\n-----END EC PRIVATE KEY-----"
	line := func(n int) string { return fixture.RandomValue(source, fixture.Alphanumeric, n) }
	key := fmt.Sprintf(form, line(64), line(64), line(12))
	assert.Equal(t, withLineNumbers(fmt.Sprintf(form, redact.Mask, redact.Mask, redact.Mask)), masked(withLineNumbers(key)))
	assert.Equal(t, quoted(strings.Replace(form, "%s\n%s\n%s", redact.Mask, 1)), masked(quoted(key)))
	assert.Len(t, redactor(quoted(key)).Secrets, 1)
}

func TestATokenIsFoundAtAnyOffsetOfALongText(t *testing.T) {
	token := "ghp_" + random
	for _, filler := range []string{"ab ", "ab\n"} {
		for n := 1340; n < 1380; n++ {
			assert.NotContains(t, masked(strings.Repeat(filler, n)+token+" "+strings.Repeat(filler, 99)), random[20:])
		}
	}
}

func TestEverySecretOfAGarbledTextIsMasked(t *testing.T) {
	source := rand.New(rand.NewPCG(5, 6))
	all := forms(t, "secrets.txt")
	found := 0
	for range 20000 {
		var text string
		for range 1 + source.IntN(3) {
			part, _ := fixture.Plant(all[source.IntN(len(all))], random[:14])
			start := source.IntN(len(part)) * source.IntN(2)
			text += part[start : start+1+source.IntN(len(part)-start)]
		}
		r := redactor(text)
		for _, secret := range r.Secrets {
			found++
			require.NotContains(t, r.Mask(text, nil), secret.Value, text)
		}
	}
	assert.Greater(t, found, 1000)
}

// The speed should be about the same at both sizes.
func BenchmarkRepetitiveLines(b *testing.B) {
	for _, unit := range []string{
		"password=", "pass=$a,", `pwd="`, "<pwd>", "a://b:", "mysql -p", "curl -u ", "pwd is ", "cookie:a=", "bearer ", "PRIVATE KEY-----",
		"insert into a(", "identified by '", "pwd:\n", "kind: Secret\ndata:\n", "pw=" + random + " ", "pw='" + random + " ", `\\\"`, "name=pwd value=", "cHdk",
	} {
		for _, size := range []int{4 << 10, 128 << 10} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					masked(text)
				}
			})
		}
	}
}
