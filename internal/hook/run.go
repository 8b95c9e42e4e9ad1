package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/transcript"
)

const (
	// timeLimit is the longest that the user is kept waiting.
	timeLimit = 3 * time.Second
	// maxTextBytes reach the model whole in every host. Codex allows 10,000 bytes, and Claude Code 10,000 UTF-16 units.
	maxTextBytes = 10_000
)

// A Chooser returns the framed excerpts of past, or "". whole is the session that past is from.
type Chooser func(whole *transcript.Transcript, past []transcript.Message) string

// An input is what a host tells the hook. Pi's extension uses the same form as the other two.
type input struct {
	Event  string `json:"hook_event_name"`
	Source string `json:"source"`
	Log    string `json:"transcript_path"`
	// Subagent is set if a subagent was compacted. Log is then its parent's.
	Subagent string `json:"agent_id"`
}

type reply struct {
	Output struct {
		Event string `json:"hookEventName"`
		Text  string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`
}

// Run reads the host's input and writes its reply. It writes nothing if there is nothing to add, or if it
// returns an error. A panic is an error, and so is passing the time limit, after which the work is left running.
func (h *Host) Run(ctx context.Context, stdin io.Reader, stdout io.Writer, choose Chooser) error {
	text, err := inTime(ctx, func() (string, error) { return h.excerpts(stdin, choose) })
	if err != nil || text == "" {
		return err
	}
	if len(text) > maxTextBytes {
		return fmt.Errorf("the excerpts have %d bytes, and the host takes %d", len(text), maxTextBytes)
	}
	var r reply
	r.Output.Event = event
	r.Output.Text = text
	data, err := json.Marshal(r, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, "%s\n", data)
	return err
}

// inTime returns what work does, unless it panics or passes the time limit.
func inTime(ctx context.Context, work func() (string, error)) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, fmt.Errorf("not done after %v", timeLimit))
	defer cancel()
	type outcome struct {
		text string
		err  error
	}
	done := make(chan outcome, 1)
	go func() {
		defer func() {
			if cause := recover(); cause != nil {
				firstLine, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
				done <- outcome{err: errors.New("internal error: " + firstLine)}
			}
		}()
		text, err := work()
		done <- outcome{text, err}
	}()
	select {
	case o := <-done:
		return o.text, o.err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

func (h *Host) excerpts(stdin io.Reader, choose Chooser) (string, error) {
	in, err := h.readInput(stdin)
	if err != nil {
		return "", fmt.Errorf("the host's input: %w", err)
	}
	session, err := h.readSession(in)
	if err != nil {
		return "", err
	}
	past := h.pastOf(session)
	// Older versions of Claude Code do not say that it was a subagent that compacted.
	if len(past) == 0 || h.Name == claudeCode && awaitsSubagent(past) {
		return "", nil
	}
	return choose(session, past), nil
}

func (h *Host) readInput(stdin io.Reader) (input, error) {
	var in input
	text, err := textfile.Unpack(stdin)
	if err != nil {
		return in, err
	}
	if err := json.UnmarshalRead(text, &in, jstext.Lenient); err != nil {
		return in, textfile.Describe(err)
	}
	switch {
	case in.Event != event:
		return in, fmt.Errorf("hook_event_name is %.40q; want %q", in.Event, event)
	case !slices.Contains(h.sources, in.Source):
		return in, fmt.Errorf("source is %.40q; want one of %q", in.Source, h.sources)
	case in.Log == "":
		return in, errors.New("it has no transcript_path, as when a session is not saved")
	}
	return in, nil
}
