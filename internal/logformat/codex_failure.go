package logformat

import (
	"regexp"
	"strings"
)

var codexFailure = regexp.MustCompile(`^(Process exited with code|Exit code:) -?[1-9]`)

// codexFailed finds a command's exit code, in the header of its output or in JSON around it.
func codexFailed(output string) bool {
	if strings.HasPrefix(output, `{"output":`) {
		at := strings.LastIndex(output, `"exit_code":`)
		return at >= 0 && !strings.HasPrefix(output[at:], `"exit_code":0`)
	}
	header, _, _ := strings.Cut(output[:min(len(output), 4096)], "\nOutput:")
	for line := range strings.Lines(header) {
		if (line[0] == 'P' || line[0] == 'E') && codexFailure.MatchString(line) {
			return true
		}
	}
	return false
}
