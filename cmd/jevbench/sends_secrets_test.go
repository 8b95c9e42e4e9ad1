package main

import (
	"encoding/csv"
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/redact"
	"github.com/jevbench/jevbench/internal/reference"
	"github.com/jevbench/jevbench/internal/study/explain"
	"github.com/jevbench/jevbench/internal/study/sends"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/transcript"
)

// plantedForm is a text with the part of it that must not get out.
type plantedForm struct{ text, secret string }

// plantEveryForm makes a new value for each form of secret that the tests of the redactor know.
func plantEveryForm(t *testing.T) (planted []plantedForm) {
	source := rand.New(rand.NewPCG(5, 6))
	for form := range strings.Lines(readProjectFile(t, "internal/redact/testdata/secrets.txt")) {
		text, secret := Plant(strings.TrimRight(form, "\r\n"), RandomValue(source, Alphanumeric, 18))
		planted = append(planted, plantedForm{text, secret})
	}
	return planted
}

func assertNoneLeaks(t *testing.T, planted []plantedForm, text, where string) {
	assert.Positive(t, strings.Count(text, "[secret]"), where)
	for _, p := range planted {
		assert.False(t, Leaks(text, p.secret), "%s has the secret of %s", where, p.text)
	}
}

func TestNoFormOfSecretIsSentOrShown(t *testing.T) {
	for name, place := range map[string]func(id, text string) Messages{
		"prompt": func(id, text string) Messages { return Join(Prompt(text), Shell(id, "ls", Filler(9))) },
		"input":  func(id, text string) Messages { return Shell(id, text, Filler(9)) },
		"result": func(id, text string) Messages { return Read(id, "notes", text+"\n"+Filler(99)) },
	} {
		t.Run(name, func(t *testing.T) {
			planted := plantEveryForm(t)
			server := newService(t, bothServices())
			messages := Prompt("go")
			quiz := "version = 1\n"
			for i, p := range planted {
				messages = Join(messages, place(fmt.Sprint("call", i), p.text))
				quiz += fmt.Sprintf("[[questions]]\nquestion = \"Is it %[1]s?\"\nanswers = [%[1]q]\n", p.secret)
			}
			writeMessages(t, Join(messages, Chat()))
			require.NoError(t, os.WriteFile("quiz.toml", []byte(quiz), 0o600))

			for _, args := range [][]string{
				{"--asker", "live", "--strategy", "fast-jev", "--strategy", "plus"},
				{"--strategy", "summary:model=m"},
				{"--strategy", "none", "--reader", "model=m", "--quiz", "quiz.toml"},
			} {
				args = append([]string{"run", "s.json"}, args...)
				assertNoneLeaks(t, planted, output(t, append(args, "--show-payloads")...), "--show-payloads")
				before := len(server.sent())
				output(t, args...)
				assertNoneLeaks(t, planted, strings.Join(server.sent()[before:], "\n"), strings.Join(args, " "))
			}
			// No rule drops a prompt, so only a summary can lose one. The echo of a masked past has no secret.
			explanation := output(t, "explain", "s.json", "--quiz", "quiz.toml", "--strategy", "summary:model=m", "--format", "json")
			assertNoneLeaks(t, planted, explanation, "explain")
			output(t, "run", "s.json", "--quiz", "quiz.toml", "--strategy", "none", "--strategy", "summary:model=m", "--out", "saved")
			changes := output(t, "diff", "saved", "--format", "json")
			assert.Contains(t, changes, redact.Mask)
			assertNoneLeaks(t, planted, changes, "diff")
		})
	}
}

func TestSendsSaysWhereEachSecretIsAndNeverItsValue(t *testing.T) {
	t.Chdir(t.TempDir())
	source := rand.New(rand.NewPCG(7, 8))
	values := make([]string, 23)
	for i := range values {
		values[i] = RandomValue(source, Alphanumeric, 36)
	}
	messages := Join(Prompt("go"), Read("a", ".env", Filler(99)+"DB_PASS="+values[0]+"\n"+Filler(99)), Shell("b", "login ghp_"+values[1], "ok"))
	for _, value := range values[2:] {
		messages = Join(messages, Prompt("my token is "+value), Say("I have "+value))
	}
	var lines []string
	for _, m := range Join(messages, Chat()) {
		line, err := json.Marshal(m, transcript.JSONOptions)
		require.NoError(t, err)
		lines = append(lines, string(line))
	}
	require.NoError(t, os.Mkdir("logs", 0o700))
	require.NoError(t, os.WriteFile("logs/s.json", []byte("["+strings.Join(lines, ",\n")+"]"), 0o600))

	sent := decoded[sends.Report](t, "sends", "logs/s.json")
	require.Len(t, sent.Secrets, len(values))
	assert.Equal(t, sends.Secret{
		Path: "logs/s.json", Place: explain.Place{Line: 3, Message: 3, What: "Read result"}, Kind: "password", SentBy: []string{},
	}, sent.Secrets[0])
	assert.Equal(t, "github-pat", sent.Secrets[1].Kind)
	assert.Contains(t, sent.Secrets[1].SentBy, "fast-jev")
	assert.Equal(t, len("ghp_")+36+21*2*36, sent.Systems[0].MaskedBytes)

	for _, format := range table.Formats {
		text := output(t, "sends", "logs/s.json", "--format", string(format))
		assert.Contains(t, text, "github-pat", format)
		assert.Equal(t, format != table.Text, strings.Contains(text, "password"), format)
		assert.Equal(t, format != table.HTML, strings.Contains(text, "logs/s.json"), format)
		for _, value := range values {
			assert.False(t, Leaks(text, value), format)
		}
	}
	text := output(t, "sends", "logs/s.json")
	assert.Contains(t, text, "logs/s.json:4\n")
	assert.Contains(t, text, "and 3 more")
	assert.Contains(t, text, fmt.Sprintf("would mask %.3f%%", 100**sent.MaskedShare))
	records, err := csv.NewReader(strings.NewReader(output(t, "sends", "logs/s.json", "--format", "csv"))).ReadAll()
	require.NoError(t, err)
	first := records[1+len(sent.Systems)]
	assert.Equal(t, []string{"logs/s.json", "3", "Read result", "password", ""}, first[len(first)-5:])
}

func TestLittleOfRealSessionsIsMasked(t *testing.T) {
	// All the sessions take too long. These are of projects that handle credentials, so they are full of false leads.
	args := []string{"sends"}
	for _, folder := range []string{"chikachow", "lightfastai", "theurgicduke771"} {
		args = append(args, reference.Path(t, "sessions/"+folder))
	}
	sent := decoded[sends.Report](t, args...)
	assert.Positive(t, *sent.MaskedShare)
	assert.Less(t, *sent.MaskedShare, 0.002)
}

func TestASecretThatOutlastsItsIntroductionIsNotSent(t *testing.T) {
	server := newService(t, bothServices())
	secret := fmt.Sprintf("q7Zk%dxLm41Pw8Rt", 29)
	lines := []string{
		`{"type":"session_meta","payload":{"id":"a"}}`,
		`{"type":"response_item","payload":{"role":"user","content":"DB_PASSWORD=` + secret + `"}}`,
		`{"type":"compacted","payload":{"message":"We log in with ` + secret + `.","replacement_history":[]}}`,
	}
	for i := range 8 {
		lines = append(lines,
			fmt.Sprintf(`{"type":"response_item","payload":{"type":"function_call","call_id":"%d","name":"shell","arguments":"{}"}}`, i),
			fmt.Sprintf(`{"type":"response_item","payload":{"type":"function_call_output","call_id":"%d","output":"ok"}}`, i))
	}
	writeFile(t, "s.jsonl", strings.Join(lines, "\n"))
	for i, args := range [][]string{
		{"run", "--asker", "live", "--strategy", "fast-jev"},
		{"run", "--asker", "live", "--strategy", "exec:cmd=plugin"},
		{"run", "--strategy", "summary:model=m"},
		{"compact", "--asker", "live"},
		{"explain", "--asker", "live"},
	} {
		before := len(server.sent())
		output(t, append(args, "s.jsonl", "--record", fmt.Sprint(i, ".jsonl"))...)
		sent := strings.Join(server.sent()[before:], "\n")
		assert.Contains(t, sent, "We log in with [secret]", args)
		assert.NotContains(t, sent, secret, args)
	}
}
