package logformat

import (
	"strings"

	"github.com/jevbench/jevbench/internal/toolinput"
	"github.com/jevbench/jevbench/transcript"
)

// kindOfUse also knows the tools whose kind depends on their input: the editors
// that both show and change files, and the shells that take a patch or a script.
func kindOfUse(tool, input string) transcript.ToolKind {
	if strings.HasPrefix(tool, "str_replace_") || tool == "file_editor" {
		if strings.Contains(input, `"command":"view"`) {
			return transcript.Read
		}
		return transcript.Edit
	}
	kind := KindOf(tool)
	if kind != transcript.Shell || toolinput.IsPlain(input) {
		return kind
	}
	contents := toolinput.Parse(input)
	switch {
	case len(contents.Patched) > 0:
		return transcript.Edit
	case contents.IsScript && !contents.RunsCommand:
		return transcript.Other
	}
	return transcript.Shell
}

// KindOf returns the kind of the tool with this name, in any of the known agents.
func KindOf(tool string) transcript.ToolKind {
	switch strings.ToLower(tool) {
	case "read", "notebookread", "read_file", "read_many_files", "open", "goto", "scroll_up", "scroll_down", "view", "read_files":
		return transcript.Read
	case "grep", "glob", "ls", "lsp", "find", "list", "grep_search", "search_file_content", "list_directory", "find_file",
		"search_dir", "search_file", "rg", "search_files", "list_files", "list_code_definition_names", "search_codebase":
		return transcript.Search
	case "edit", "multiedit", "write", "notebookedit", "apply_patch", "patch", "replace", "write_file", "edit_file", "create",
		"insert", "write_to_file", "replace_in_file", "editor", "search_replace":
		return transcript.Edit
	case "bash", "bashoutput", "powershell", "monitor", "shell", "shell_command", "local_shell", "exec", "exec_command",
		"write_stdin", "run_shell_command", "execute_bash", "execute_ipython_cell", "terminal", "bash_command",
		"execute_command", "run_commands", "read_bash", "write_bash", "read_powershell", "write_powershell":
		return transcript.Shell
	}
	return transcript.Other
}
