package program_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/jevbench/jevbench/engine"
	"github.com/jevbench/jevbench/estimator"
	"github.com/jevbench/jevbench/internal/fatal"
	. "github.com/jevbench/jevbench/internal/fixture"
	"github.com/jevbench/jevbench/internal/program"
	"github.com/jevbench/jevbench/internal/prune"
	"github.com/jevbench/jevbench/internal/stub"
	"github.com/jevbench/jevbench/internal/systemone"
	"github.com/jevbench/jevbench/jev"
	"github.com/jevbench/jevbench/strategy"
	"github.com/jevbench/jevbench/transcript"
)

// The test binary is also the program under test.
func TestMain(m *testing.M) {
	switch {
	case len(os.Args) == 2 && os.Args[1] == "plugin":
		plugin()
	case len(os.Args) == 3 && os.Args[1] == "linger":
		// The connection ends when this process does.
		if connection, err := net.Dial("tcp", os.Args[2]); err == nil {
			_, _ = connection.Read(make([]byte, 1))
		}
	default:
		os.Exit(m.Run())
	}
}

// plugin does what the first message of each request says.
func plugin() {
	scanner, served := bufio.NewScanner(os.Stdin), 0
	for scanner.Buffer(nil, 1<<24); scanner.Scan(); {
		var request struct {
			Messages Messages `json:"messages"`
		}
		_ = json.Unmarshal(scanner.Bytes(), &request, transcript.JSONOptions)
		order, argument, _ := strings.Cut(request.Messages[0].Text, " ")
		served++
		switch order {
		case "count":
			fmt.Printf(`{"summary":"%d"}`+"\n", served)
		case "environment":
			fmt.Printf(`{"summary":%q}`+"\n", os.Getenv("REAL")+"|"+os.Getenv("OTHER"))
		case "print":
			fmt.Println(argument)
		case "complain":
			fmt.Printf(`{"error":%q}`+"\n", argument)
		case "crash":
			fmt.Fprintln(os.Stderr, argument)
			os.Exit(3)
		case "spawn":
			_ = exec.Command(os.Args[0], "linger", argument).Start()
			fmt.Println(`{"summary":"started"}`)
		case "hang":
			time.Sleep(time.Hour)
		default:
			endpoint, _ := systemone.NewEndpoint("", "", os.Getenv)
			client, _ := systemone.NewClient(endpoint, time.Minute, 1000)
			result, err := prune.Compact(context.Background(), request.Messages, client, engine.DefaultOptions())
			if err != nil {
				fmt.Println(`{"error":"it failed"}`)
				continue
			}
			request.Messages = result.Messages
			reply, _ := json.Marshal(request, transcript.JSONOptions)
			fmt.Println(string(reply))
		}
	}
}

func newPast(messages Messages) *strategy.Past { return strategy.NewPast(messages, &estimator.Meter{}) }

// calls returns a past with a call for each size of result, in lines.
func calls(sizes ...int) *strategy.Past {
	messages := Prompt("go")
	for i, size := range sizes {
		messages = Join(messages, Shell(string(rune('a'+i)), "ls", Filler(size)))
	}
	return newPast(Join(messages, Chat()))
}

func newProgram(t *testing.T) *program.Program {
	p := &program.Program{Settings: program.Settings{
		Words: []string{os.Args[0], "plugin"}, Timeout: time.Minute, Hidden: []string{"the-real-key"}, AskerName: "stub",
	}}
	t.Cleanup(func() { assert.NoError(t, p.Close()) })
	return p
}

func order(p *program.Program, text string) (summary string, err error) {
	result, err := p.Asking(stub.Keep()).Compact(context.Background(), newPast(Prompt(text)))
	if err != nil {
		return "", err
	}
	return result.Messages[0].Text, nil
}

func TestAProgramGetsTheSameAnswersAsTheEngine(t *testing.T) {
	past, asker := calls(10, 20, 100, 10, 70, 90, 5, 80), stub.Random(4)
	want, err := strategy.FastJev{Options: engine.DefaultOptions(), Asker: asker}.Compact(t.Context(), past)
	require.NoError(t, err)
	got, err := newProgram(t).Asking(asker).Compact(t.Context(), past)
	require.NoError(t, err)
	asJSON := func(messages Messages) string {
		text, err := json.Marshal(messages, transcript.JSONOptions)
		require.NoError(t, err)
		return string(text)
	}
	assert.JSONEq(t, asJSON(want.Messages), asJSON(got.Messages))
	assert.Empty(t, got.Outcome)
	assert.NotEqual(t, past.Messages, want.Messages)
}

func TestAnAskersFailureIsTheProgramsOutcome(t *testing.T) {
	p := newProgram(t)
	for _, failure := range []error{&jev.Error{Failure: jev.Blocked}, fatal.Errorf("no such answer")} {
		failing := jev.AskerFunc(func(context.Context, *jev.Request) (*jev.Reply, error) { return nil, failure })
		_, err := p.Asking(failing).Compact(t.Context(), calls(10))
		assert.Equal(t, failure, err)
	}
}

func TestOneProcessServesUntilItFails(t *testing.T) {
	p := newProgram(t)
	for _, step := range [][2]string{
		{"count", "1"}, {"complain no", "error"}, {"count", "3"},
		{"crash", "crashed"}, {"count", "1"},
		{"print hello", "bad_output"}, {"print {}", "bad_output"}, {`print {"messages":[{"role":"robot"}]}`, "bad_output"}, {"count", "1"},
	} {
		got, err := order(p, step[0])
		if err != nil {
			got = string(strategy.OutcomeOf(err))
		}
		assert.Equal(t, step[1], got, step[0])
	}
}

func TestAProgramSeesNoKeyAndLeaksNoSecret(t *testing.T) {
	t.Setenv("REAL", "Bearer the-real-key")
	t.Setenv("OTHER", "kept")
	p := newProgram(t)
	got, err := order(p, "environment")
	require.NoError(t, err)
	assert.Equal(t, "|kept", got)
	for _, how := range []string{"crash", "complain"} {
		_, err = order(p, how+" DB_PASSWORD=tiger-lily-4471")
		assert.ErrorContains(t, err, "DB_PASSWORD=[secret]")
	}
}

func TestNoChildIsLeftBehind(t *testing.T) {
	for ending, want := range map[string]strategy.Outcome{"hang": "timed_out", "crash": "crashed", "print ?": "bad_output", "count": ""} {
		listener, _, err := stub.Listen("127.0.0.1:0")
		require.NoError(t, err)
		p := newProgram(t)
		_, err = order(p, "spawn "+listener.Addr().String())
		require.NoError(t, err)
		grandchild, err := listener.Accept()
		require.NoError(t, errors.Join(err, listener.Close()))

		if ending == "hang" {
			p.Timeout = 100 * time.Millisecond
		}
		if _, err = order(p, ending); want == "" {
			require.NoError(t, errors.Join(err, p.Close()))
		} else {
			assert.Equal(t, want, strategy.OutcomeOf(err))
		}
		require.NoError(t, grandchild.SetReadDeadline(time.Now().Add(time.Minute)))
		_, err = grandchild.Read(make([]byte, 1))
		assert.NotErrorIs(t, err, os.ErrDeadlineExceeded, ending)
	}
}

// script returns a program that is a shell script. Its function `reply` prints a summary.
func script(t *testing.T, text string) *program.Program {
	if runtime.GOOS == "windows" {
		t.Skip("there is no shell")
	}
	p := newProgram(t)
	p.Words = []string{"sh", "-c", `reply() { printf '{"summary":"%s"}\n' "$1"; }; ` + text}
	return p
}

// serve sends a program some pasts and finishes it. It returns each summary or outcome, and the first fatal error.
func serve(t *testing.T, p *program.Program, pasts int) ([]string, error) {
	var got []string
	for range pasts {
		summary, err := order(p, "work")
		if fatal.Is(err) {
			return got, err
		}
		if err != nil {
			summary = string(strategy.OutcomeOf(err))
		}
		got = append(got, summary)
	}
	return got, p.Finish(t.Context())
}

func TestALineTooManyIsFatal(t *testing.T) {
	for name, text := range map[string]string{
		"twice at once":          `while read -r l; do reply a; reply a; done`,
		"late":                   `while read -r l; do reply a; sleep 0.2; reply a; done`,
		"late, and then a crash": `read -r l; reply a; sleep 0.2; reply a; read -r l; exit 1`,
		"late, and then an exit": `read -r l; reply a; sleep 0.2; reply a`,
		"a log line":             `while read -r l; do reply a; echo done; done`,
		"longer than a pipe":     `while read -r l; do reply a; reply "$(printf %0300000d 0)"; done`,
		"after the next past":    `read -r l; reply a; read -r l; reply a; sleep 0.2; reply b; while read -r l; do reply c; done`,
		"after the last past":    `while read -r l; do reply a; done; sleep 1.2; reply a`,
		"with no line feed":      `while read -r l; do reply a; done; printf bye`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := script(t, text)
			_, err := serve(t, p, 3)
			require.ErrorContains(t, err, "answers no past")
			assert.True(t, fatal.Is(err))
			_, err = order(p, "work")
			assert.True(t, fatal.Is(err), "it is not started afresh")
		})
	}
}

func TestALineBeforeAnyPastIsNoReply(t *testing.T) {
	for _, text := range []string{
		`reply early; while read -r l; do reply a; done`,
		`sleep 0.2; reply early; while read -r l; do reply a; done`,
		`echo starting; while read -r l; do reply a; done`,
		`reply early`,
	} {
		got, err := serve(t, script(t, text), 2)
		require.NoError(t, err, text)
		assert.Equal(t, []string{"bad_output", "bad_output"}, got, text)
	}
}

func TestAProgramThatKeepsInStepIsScored(t *testing.T) {
	for text, want := range map[string][]string{
		`while read -r l; do reply $((n += 1)); echo; done`:                      {"1", "2", "3"},
		`read -r l; reply once; sleep 0.1`:                                       {"once", "once", "once"},
		`read -r l; printf '{"summary":"no line feed"}'`:                         {"no line feed", "no line feed", "no line feed"},
		`while read -r l; do reply a; done; sleep 999`:                           {"a", "a", "a"},
		`while read -r l; do echo '{"summary":"a","reply_to":1}'; done`:          {"a", "bad_output", "a"},
		`while read -r l; do echo '{"error":"no","reply_to":'$((n += 1))}; done`: {"error", "error", "error"},
	} {
		p := script(t, text)
		p.Timeout = 2 * time.Second
		got, err := serve(t, p, 3)
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
}
