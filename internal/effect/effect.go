// Package effect works out what each tool call did: which files it read or changed, and whether it ran a command.
package effect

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

// A File is a file that a read or an edit works on.
type File struct {
	// Path is as JSON spells it. That of a patch is often relative.
	Path string
	// Partial is set for an edit that does not hold the whole text of the file.
	Partial bool
	// Deleted is set for a patch that deletes the file.
	Deleted bool
}

// Spelling returns a path in the form that a [File] has.
func Spelling(file string) string {
	quoted := jstext.Quote(file)
	return quoted[1 : len(quoted)-1]
}

// filesOf returns the files that a read or an edit works on. patch is what [patchOf] returns for it, and may have several.
func filesOf(use *transcript.ToolUse, patch toolinput.Contents, texts *fact.Index) (files []File) {
	if path := use.Path(); path != "" {
		isOldText := func(value jstext.StringValue) bool { return strings.HasPrefix(value.Key, "old") }
		return []File{{Path: path, Partial: slices.ContainsFunc(texts.Values(use.Input), isOldText)}}
	}
	for _, file := range patch.Patched {
		files = append(files, File{Path: Spelling(file.Path), Partial: !file.Added, Deleted: file.Deleted})
	}
	return files
}

// FilesOf returns the files that a read or an edit works on, whether or not it succeeds.
func FilesOf(use *transcript.ToolUse, texts *fact.Index) []File {
	return filesOf(use, patchOf(use), texts)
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

// An Effect is what one call did.
type Effect struct {
	Edited, RanCommand bool
	// Files are those that it read or changed, and none if it failed to.
	Files []File
}

func of(call transcript.Call, texts *fact.Index) Effect {
	failed := call.Result.Status == transcript.Failed
	patch := patchOf(call.Use)
	e := Effect{RanCommand: call.Use.Kind == transcript.Shell || patch.RunsCommand}
	if call.Use.Kind == transcript.Edit {
		// If a call applies a patch and then runs a command, the command alone may have failed.
		e.Edited = !failed || e.RanCommand && !patchFailure.MatchString(call.Result.Text)
	}
	if e.Edited || !failed {
		e.Files = filesOf(call.Use, patch, texts)
	}
	return e
}

// Paths returns the distinct paths of the files.
func (e *Effect) Paths() []string {
	paths := list.Map(e.Files, func(file File) string { return file.Path })
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Effects holds an effect for each call of a past, with one path for each file.
type Effects struct {
	OfCall []Effect
	// absolute has the set of the past's absolute paths for each base name.
	absolute map[string]map[string]bool
}

// Find returns the effects of the calls of a past.
func Find(calls []transcript.Call, texts *fact.Index) *Effects {
	all := &Effects{OfCall: make([]Effect, len(calls)), absolute: map[string]map[string]bool{}}
	for i, call := range calls {
		all.OfCall[i] = of(call, texts)
		for _, file := range all.OfCall[i].Files {
			if !path.IsAbs(file.Path) {
				continue
			}
			name := path.Base(file.Path)
			if all.absolute[name] == nil {
				all.absolute[name] = map[string]bool{}
			}
			all.absolute[name][file.Path] = true
		}
	}
	for _, e := range all.OfCall {
		for j, file := range e.Files {
			e.Files[j].Path = all.Resolve(file.Path)
		}
	}
	return all
}

// Resolve returns the absolute path of the past that a relative one stands for, if only one ends with it.
// An agent may read /proj/a.go, and then patch a.go. Any other path is returned as it is.
func (e *Effects) Resolve(file string) string {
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

// RepeatKey returns a text that is the same for each run of one command or search. It is empty for any other use.
func RepeatKey(use *transcript.ToolUse) string {
	if use.Kind != transcript.Shell && use.Kind != transcript.Search {
		return ""
	}
	// A description differs between two runs of one command.
	input, _, _ := strings.Cut(use.Input, `,"description":`)
	return strings.TrimSuffix(input, "}")
}
