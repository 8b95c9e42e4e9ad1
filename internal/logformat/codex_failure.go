package logformat

import (
	"regexp"
	"strings"
)

var (
	// codexRefusal matches what Codex says in place of a tool's output if it could not run the tool to its end.
	codexRefusal = regexp.MustCompile(`^(Script failed\n|apply_patch verification failed|patch rejected|sandbox error: |aborted by user` +
		`|(exec_command|write_stdin|collab spawn) failed|failed to parse function arguments|unsupported (custom tool )?call: )`)
	codexExitLine = regexp.MustCompile(`^(Process exited with code|Exit code:) -?[1-9]`)

	// A script may print the result of a command as JSON, or as the text that a direct call would return.
	scriptExitField   = regexp.MustCompile(`"exit_code": ?-?[1-9]`)
	scriptResultField = regexp.MustCompile(`"(output|chunk_id|wall_time_seconds)":`)
	scriptExitHeader  = regexp.MustCompile(`Exit code: -?[1-9]\d*(\n|\\n)Wall time`)
)

// codexFailed reports whether the output of a call shows that it failed. Codex logs no error flag.
func codexFailed(output string) bool {
	switch {
	case codexRefusal.MatchString(output):
		return true
	case strings.HasPrefix(output, "Script "):
		return scriptCommandFailed(output)
	case strings.HasPrefix(output, `{"output":`):
		at := strings.LastIndex(output, `"exit_code":`)
		return at >= 0 && !strings.HasPrefix(output[at:], `"exit_code":0`)
	}
	header, _, _ := strings.Cut(output[:min(len(output), 4096)], "\nOutput:")
	for line := range strings.Lines(header) {
		if (line[0] == 'P' || line[0] == 'E') && codexExitLine.MatchString(line) {
			return true
		}
	}
	return false
}

// scriptCommandFailed reports whether a script printed the result of a command with an exit code other than 0.
// If it printed only what the command wrote, the log does not say.
func scriptCommandFailed(output string) bool {
	return scriptExitHeader.MatchString(output) || scriptExitField.MatchString(output) && scriptResultField.MatchString(output)
}
