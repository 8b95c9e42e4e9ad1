package transcript

import (
	"regexp"
	"strings"

	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/toolinput"
)

// A FileUse is a file that a read or an edit works on.
type FileUse struct {
	// Path is as JSON spells it. That of a patch is often relative.
	Path string
	// Partial is set for an edit that does not hold the whole text of the file.
	Partial bool
}

// Files returns the files that a read or an edit works on. A patch may have several.
func (u *ToolUse) Files() []FileUse {
	if path := u.Path(); path != "" {
		return []FileUse{{Path: path, Partial: u.hasOldText()}}
	}
	var files []FileUse
	for _, file := range u.patchContents().Patched {
		quoted := jstext.Quote(file.Path)
		files = append(files, FileUse{Path: quoted[1 : len(quoted)-1], Partial: !file.Added})
	}
	return files
}

func (u *ToolUse) hasOldText() bool {
	for value := range jstext.Strings(u.Input) {
		if strings.HasPrefix(value.Key, "old") {
			return true
		}
	}
	return false
}

// patchContents returns what the input of an edit holds if that may be a patch, and otherwise nothing.
func (u *ToolUse) patchContents() toolinput.Contents {
	if u.Kind != Edit || toolinput.IsPlain(u.Input) {
		return toolinput.Contents{}
	}
	return toolinput.Parse(u.Input)
}

// RunsCommand reports whether the use runs a shell command. One that also applies a patch is of the kind [Edit].
func (u *ToolUse) RunsCommand() bool { return u.Kind == Shell || u.patchContents().RunsCommand }

// patchFailure matches the errors of apply_patch, and that of a script which threw before its end.
var patchFailure = regexp.MustCompile(`(?m)^(apply_patch verification failed|patch rejected|Invalid patch|Failed to (find|read|write|delete) ` +
	`|.*(apply_patch: command not found|command not found: apply_patch)|Script error:\n\w*Error\b)`)

// Edited reports whether the call changed a file. A call that failed did so if
// it applied a patch and ran a command, and only the command failed.
func (c *Call) Edited() bool {
	if c.Use.Kind != Edit {
		return false
	}
	return c.Result.Status != Failed || c.Use.RunsCommand() && !patchFailure.MatchString(c.Result.Text)
}
