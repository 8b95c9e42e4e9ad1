package passage

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/toolinput"
	"github.com/jevbench/jevbench/transcript"
)

var (
	// shellStart matches the words with which a command that is given as a list starts its shell.
	shellStart = regexp.MustCompile(`^\S*sh(\.exe)? -(l?c|Command) `)
	// quietPrograms print a line at most.
	quietPrograms = []string{"cd", "echo", "printf", "pwd", "set", "export", "true"}
	// fileWord matches an argument that may be a file, unlike an option, a count, a pattern or a script of sed.
	fileWord = regexp.MustCompile(`^([~\pL_./@][\pL\d_./\\@+:()\[\]-]*|\d[\w-]*[./][\w./-]+)$`)
)

// Printed returns the files that the commands of a tool use print, in whole or in part, and counts its other
// programs that may print something. A path is relative unless the command or its working folder says otherwise.
// Unlike [Read], it looks at the input alone, and so costs little.
func Printed(use *transcript.ToolUse) (files []string, others int) {
	if use.Kind != transcript.Shell {
		return nil, 0
	}
	command, folder := commandOf(toolinput.Parse(use.Input))
	for program := range programs(strings.ReplaceAll(command, "2>&1", "")) {
		words := strings.Fields(program)
		switch {
		case len(words) == 2 && words[0] == "cd":
			folder = inFolder(folder, strings.Trim(words[1], `'"`))
		case len(words) == 0 || slices.Contains(quietPrograms, words[0]):
		case startsWithAny(program, viewers) != "" && !slices.Contains(words, "-i"):
			for _, file := range filesAmong(words[1:]) {
				files = append(files, inFolder(folder, file))
			}
		default:
			others++
		}
	}
	return files, others
}

// commandOf returns the commands of an input, each on a line of its own, and the folder in which they run, if it names one.
func commandOf(input toolinput.Contents) (command, folder string) {
	var parts []string
	separator := "\n"
	for _, field := range input.Fields {
		switch {
		case field.Key == "workdir":
			folder = field.Text
		case slices.Contains(commandKeys, field.Key):
			parts = append(parts, field.Text)
			if field.Key == "command" && !input.IsScript {
				separator = " " // Several strings are then the words of one command.
			}
		}
	}
	return shellStart.ReplaceAllString(strings.Join(parts, separator), ""), folder
}

func filesAmong(arguments []string) (files []string) {
	for _, argument := range arguments {
		if word := strings.Trim(argument, `'"`); fileWord.MatchString(word) {
			files = append(files, word)
		}
	}
	return files
}

func inFolder(folder, file string) string {
	if path.IsAbs(file) {
		return file
	}
	return path.Join(folder, file)
}
