// Package terminal removes the codes with which programs colour their output and move the cursor.
package terminal

import (
	"regexp"
	"strings"
)

var code = regexp.MustCompile("\x1b\\[[\\d;?]*[A-Za-z]")

// Plain returns text without them.
func Plain(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return code.ReplaceAllString(text, "")
}
