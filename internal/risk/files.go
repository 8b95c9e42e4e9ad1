package risk

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/jevbench/jevbench/internal/fact"
	"github.com/jevbench/jevbench/internal/jstext"
	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/toolinput"
	"github.com/jevbench/jevbench/transcript"
)

// A fileUse is a file that a read or an edit works on.
type fileUse struct {
	// path is as JSON spells it. That of a patch is often relative.
	path string
	// partial is set for an edit that does not hold the whole text of the file.
	partial bool
}

// filesOf returns the files that a read or an edit works on. patch is what [patchOf] returns for it, and may have several.
func filesOf(use *transcript.ToolUse, patch toolinput.Contents, texts *fact.Index) (files []fileUse) {
	if path := use.Path(); path != "" {
		isOldText := func(value jstext.StringValue) bool { return strings.HasPrefix(value.Key, "old") }
		return []fileUse{{path, slices.ContainsFunc(texts.Values(use.Input), isOldText)}}
	}
	for _, file := range patch.Patched {
		quoted := jstext.Quote(file.Path)
		files = append(files, fileUse{quoted[1 : len(quoted)-1], !file.Added})
	}
	return files
}

// patchOf returns what the input of an edit holds if that may be a patch, and otherwise nothing.
func patchOf(use *transcript.ToolUse) toolinput.Contents {
	if use.Kind != transcript.Edit || toolinput.IsPlain(use.Input) {
		return toolinput.Contents{}
	}
	return toolinput.Parse(use.Input)
}

// patchFailure matches the errors of apply_patch, and that of a script which threw before its end.
var patchFailure = regexp.MustCompile(`(?m)^(apply_patch verification failed|patch rejected|Invalid patch` +
	`|Failed to (find|read|write|delete) |.*(apply_patch: command not found|command not found: apply_patch)|Script error:\n\w*Error\b)`)

// An effect is what one call of the past did.
type effect struct {
	edited, ranCommand bool
	// files are those that it read or changed, and none if it failed to.
	files []fileUse
}

func effectOf(call transcript.Call, texts *fact.Index) effect {
	failed := call.Result.Status == transcript.Failed
	patch := patchOf(call.Use)
	e := effect{ranCommand: call.Use.Kind == transcript.Shell || patch.RunsCommand}
	if call.Use.Kind == transcript.Edit {
		// If a call applies a patch and then runs a command, the command alone may have failed.
		e.edited = !failed || e.ranCommand && !patchFailure.MatchString(call.Result.Text)
	}
	if e.edited || !failed {
		e.files = filesOf(call.Use, patch, texts)
	}
	return e
}

// paths returns the distinct paths of the files.
func (e *effect) paths() []string {
	paths := list.Map(e.files, func(file fileUse) string { return file.path })
	slices.Sort(paths)
	return slices.Compact(paths)
}

// effects holds an effect for each call of a past, with one path for each file.
type effects struct {
	ofCall []effect
	// absolute has the set of the past's absolute paths for each base name.
	absolute map[string]map[string]bool
}

func findEffects(calls []transcript.Call, texts *fact.Index) *effects {
	all := &effects{ofCall: make([]effect, len(calls)), absolute: map[string]map[string]bool{}}
	for i, call := range calls {
		all.ofCall[i] = effectOf(call, texts)
		for _, file := range all.ofCall[i].files {
			if !path.IsAbs(file.path) {
				continue
			}
			name := path.Base(file.path)
			if all.absolute[name] == nil {
				all.absolute[name] = map[string]bool{}
			}
			all.absolute[name][file.path] = true
		}
	}
	for _, e := range all.ofCall {
		for j, file := range e.files {
			e.files[j].path = all.resolve(file.path)
		}
	}
	return all
}

// resolve returns the absolute path of the past that a relative one stands for, if only one ends with it.
// An agent may read /proj/a.go, and then patch a.go. Any other path is returned as it is.
func (e *effects) resolve(file string) string {
	if path.IsAbs(file) {
		return file
	}
	ending := "/" + path.Clean(file)
	var matches []string
	for known := range e.absolute[path.Base(file)] {
		if strings.HasSuffix(known, ending) {
			matches = append(matches, known)
		}
	}
	if len(matches) != 1 {
		return file
	}
	return matches[0]
}
