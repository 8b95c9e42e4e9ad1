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
	"github.com/jevbench/jevbench/transcript"
)

func (h *History) readResult(c *Call) {
	c.Stored = &Text{Text: h.texts.WithMentions(c.Result.Text), Role: Result, Call: c}
	c.Output = c.Stored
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

// codexHeaders start the lines that Codex puts before the line "Output:".
var codexHeaders = []string{"Chunk ID: ", "Exit code: ", "Script completed\n", "Script failed\n", "Wall time"}

// unwrapped returns what a command printed, without the header and the JSON that Codex puts around it.
func unwrapped(result string) string {
	if _, output, found := strings.Cut(result, "\nOutput:\n"); found && startsWithAny(result, codexHeaders) != "" {
		result = output
	}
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
	if isPiped && (isCat || from != "") || strings.Contains(c.Output.Whole, " truncated") {
		return // The lines cannot be placed.
	}
	if at := slices.IndexFunc(c.Fields, func(t *Text) bool { return t.Key == "workdir" }); at >= 0 && !path.IsAbs(file) {
		file = path.Join(c.Fields[at].Whole, file)
	}
	c.Output.File = h.effects.Resolve(file)
	c.Files = []effect.File{{Path: c.Output.File, Partial: !isCat}}
	c.Output.firstNumber, _ = strconv.Atoi(from)
	if isCat {
		c.Output.firstNumber = 1
	}
}
