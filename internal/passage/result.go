package passage

import (
	"iter"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/jevbench/jevbench/internal/effect"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/terminal"
	"github.com/jevbench/jevbench/transcript"
)

func (h *History) readResult(c *Call) {
	c.Stored = &Text{Text: h.texts.WithMentions(c.Result.Text), Role: Result, Call: c}
	c.Output = c.Stored
	// Not every host marks a refusal as a failure. A long result that is not marked is a file that happens to start like one.
	mayBeRefusal := c.Result.Status == transcript.Failed || c.Stored.Len() == 1
	c.Refused = mayBeRefusal && !c.Edited && refusal.MatchString(c.Result.Text[:min(len(c.Result.Text), 120)])
	if c.Refused {
		c.Files = nil
		return
	}
	if !c.RanCommand {
		c.Stored.File = c.onlyFile()
		return
	}
	if output := unwrapped(c.Result.Text); len(output) != len(c.Result.Text) {
		c.Output = &Text{Text: h.texts.WithMentions(output), Role: Result, Call: c}
	}
	commands := list.Filter(c.Fields, func(t *Text) bool { return t.Role == Command })
	c.ShowsFiles = slices.ContainsFunc(commands, func(t *Text) bool { return showsFiles(t.Whole) })
	if c.ShowsFiles && len(commands) == 1 && !c.Edited && c.Result.Status != transcript.Failed {
		h.readView(c, commands[0].Whole)
	}
}

var (
	// codexHeaders start what Codex puts before a command's output. That has a line "Wall time", and ends with the line "Output:".
	codexHeaders = []string{"Command: ", "Chunk ID: ", "Exit code: ", "Script ", "Wall time"}
	// noOutput starts what hosts say in place of an output that is empty.
	noOutput = []string{"(Bash completed with no output)", "(no output)"}
	// refusal matches what hosts say if a call was not allowed to run. It often orders the agent to stop.
	refusal = regexp.MustCompile(`(?i)^\W*(the user doesn't want|(the )?user (denied|rejected)|permission (to use|for this)|(hook )?pretooluse|blocked\b` +
		`|tool_use_error|request interrupted|operation cancelled|aborted by user|no result provided|.{0,80}\b(rejected|denied) by (the )?user)`)
)

// unwrapped returns what a command printed, without what the host put around it, and without colours.
func unwrapped(result string) string {
	if startsWithAny(result, noOutput) != "" {
		return ""
	}
	if startsWithAny(result, codexHeaders) != "" {
		_, rest, _ := strings.Cut(result, "Wall time")
		if _, output, found := strings.Cut(rest, "\nOutput:"); found {
			result = strings.TrimPrefix(output, "\n")
		}
	}
	return terminal.Plain(withoutJSON(result))
}

// withoutJSON returns a result in which each line that is an object with an "output" has become that output. Codex's scripts print such lines.
func withoutJSON(result string) string {
	if !strings.Contains(result, `"output":"`) {
		return result
	}
	var text strings.Builder
	for line := range strings.Lines(strings.TrimPrefix(result, "\n")) {
		var wrapper struct {
			Output *string `json:"output"`
		}
		if strings.HasPrefix(line, `{"`) && json.Unmarshal([]byte(line), &wrapper) == nil && wrapper.Output != nil {
			line = strings.TrimSuffix(*wrapper.Output, "\n") + "\n"
		}
		text.WriteString(line)
	}
	return text.String()
}

var (
	viewers   = []string{"cat ", "sed ", "nl ", "head ", "tail ", "bat ", "Get-Content "}
	searchers = []string{"git diff", "git show", "git grep ", "grep ", "rg "}
)

// programs yields the start of each pipeline of a command, up to its first pipe or redirection.
func programs(command string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for pipeline := range strings.FieldsFuncSeq(command, func(r rune) bool { return r == ';' || r == '&' || r == '\n' }) {
			if end := strings.IndexAny(pipeline, "|<>"); end >= 0 {
				pipeline = pipeline[:end]
			}
			if !yield(strings.TrimSpace(pipeline)) {
				return
			}
		}
	}
}

func showsFiles(command string) bool {
	for program := range programs(command) {
		if startsWithAny(program, viewers) != "" || startsWithAny(program, searchers) != "" {
			return true
		}
	}
	return false
}

// viewCommand matches a command that does nothing but print one file, or a range of its lines.
var viewCommand = regexp.MustCompile(`^(?:(cat)|sed -n '?(\d+),\d+p'?|nl -ba) '?([\w./@+-]+)'?( \| sed -n '?\d+,\d+p'?)?$`)

// readView takes such a command for a read of its file.
func (h *History) readView(c *Call, command string) {
	match := viewCommand.FindStringSubmatch(command)
	if match == nil {
		return
	}
	isCat, from, file, isPiped := match[1] != "", match[2], match[3], match[4] != ""
	isCut := strings.Contains(c.Output.Whole, " truncated") || startsWithAny(c.Output.Whole, notices) != ""
	if isPiped && (isCat || from != "") || isCut {
		return // The lines cannot be placed.
	}
	if at := slices.IndexFunc(c.Fields, func(t *Text) bool { return t.Key == "workdir" }); at >= 0 && !path.IsAbs(file) {
		file = path.Join(c.Fields[at].Whole, file)
	}
	if !path.IsAbs(file) {
		return // The shell may be in any folder.
	}
	c.Output.File = file
	c.Files = []effect.File{{Path: c.Output.File, Partial: !isCat}}
	c.Output.firstNumber, _ = strconv.Atoi(from)
	if isCat {
		c.Output.firstNumber = 1
	}
}
