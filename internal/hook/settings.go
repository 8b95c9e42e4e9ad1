package hook

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"github.com/tailscale/hujson"

	"github.com/jevbench/jevbench/internal/child"
)

// A settingsEditor edits the JSON in which Claude Code and Codex list their hooks:
//
//	{"hooks": {"SessionStart": [{"matcher": "compact", "hooks": [{"type": "command", "command": "..."}]}]}}
//
// An element of SessionStart is a group, and an element of a group's hooks is a handler.
type settingsEditor struct{}

const (
	event         = "SessionStart"
	byteOrderMark = "\ufeff"
)

// groupsPath leads from the top of the settings to the list of groups.
var groupsPath = []string{"hooks", event}

// groupFormat takes the matcher and the command, as JSON. The host's timeout, in seconds, is well above [timeLimit].
const groupFormat = `{"matcher":%s,"hooks":[{"type":"command","command":%s,"timeout":10,"statusMessage":"jevbench: choosing excerpts"}]}`

func (settingsEditor) add(h *Host, text, program string) (addition, error) {
	command, err := h.shellCommand(program, runtime.GOOS)
	if err != nil {
		return addition{}, err
	}
	body, hasMark := strings.CutPrefix(text, byteOrderMark)
	mark := strings.TrimSuffix(text, body)
	isBlank := strings.Trim(body, blanks) == ""
	toEdit := body
	if isBlank {
		toEdit = "{}\n"
	}
	s, err := parseSettings(toEdit)
	if err != nil {
		return addition{}, err
	}
	added, err := s.addHook(h, command)
	added.text = mark + added.text
	if isBlank {
		added.filled = &emptyValue{Depth: 0, Text: body}
	}
	switch {
	case !s.root.IsStandard():
		added.obstacle = "a comment or a trailing comma"
	case hasMark && h.Name == codex:
		added.obstacle = "a byte-order mark"
	}
	return added, err
}

func (settingsEditor) remove(h *Host, text string, undo undoRecord) (string, error) {
	body := strings.TrimPrefix(text, byteOrderMark)
	mark := strings.TrimSuffix(text, body)
	if strings.Trim(body, blanks) == "" {
		return text, nil
	}
	s, err := parseSettings(body)
	if err != nil {
		return "", err
	}
	if _, handler := s.findHook(h); handler == nil {
		return text, nil
	}
	s, err = s.deleteHooks(h)
	if err != nil {
		return "", err
	}
	body, err = s.deleteEmpty(len(s.containers), undo)
	if body == "" && undo.CreatedFile {
		return "", err
	}
	return mark + body, err
}

// shellCommand returns the command line that a host's shell is given.
func (h *Host) shellCommand(program, system string) (string, error) {
	// Every shell on Windows takes forward slashes, and Claude Code's is Git Bash.
	path := filepath.ToSlash(program)
	quoted := shellescape.Quote(path)
	if system == "windows" && h.Name == codex && quoted != path {
		return "", errors.New("the shells of Windows quote paths differently, so move jevbench to a folder whose path has no space or special character")
	}
	return quoted + h.arguments(), nil
}

func (h *Host) arguments() string { return " hook run " + h.Name }

// settings are a document whose hooks have the right shape.
type settings struct {
	document
	// containers has the top object, and then the values along groupsPath as far as they exist.
	containers []*hujson.Value
}

func parseSettings(text string) (settings, error) {
	d, err := parseDocument(text)
	if err != nil {
		return settings{}, err
	}
	if d.root.Value.Kind() != '{' {
		return settings{}, fmt.Errorf("line %d: the settings must be an object", d.lineOf(d.root))
	}
	s := settings{d, []*hujson.Value{d.root}}
	for i, name := range groupsPath {
		value := member(s.containers[i], name)
		switch {
		case value == nil:
			return s, nil
		case name != event && value.Value.Kind() != '{':
			return settings{}, fmt.Errorf("line %d: %q must be an object", d.lineOf(value), name)
		case name == event && value.Value.Kind() != '[':
			return settings{}, fmt.Errorf("line %d: %q must be a list", d.lineOf(value), name)
		}
		s.containers = append(s.containers, value)
	}
	return s, nil
}

// groups returns the list of groups, or nil.
func (s settings) groups() *hujson.Value {
	if len(s.containers) <= len(groupsPath) {
		return nil
	}
	return s.containers[len(groupsPath)]
}

// find returns the first handler whose command passes a test, with its group, or nil.
func (s settings) find(test func(command string) bool) (group, handler *hujson.Value) {
	for _, group := range itemsOf(s.groups()) {
		for _, handler := range itemsOf(member(group.value, "hooks")) {
			// If the program has been renamed, the status message still has our name.
			if test(stringOf(member(handler.value, "command"))) && strings.Contains(s.textOf(handler.value), "jevbench") {
				return group.value, handler.value
			}
		}
	}
	return nil, nil
}

// findHook finds a handler that is ours: its command runs the hook, and does nothing else.
func (s settings) findHook(h *Host) (group, handler *hujson.Value) {
	return s.find(func(command string) bool {
		program, runsHook := strings.CutSuffix(command, h.arguments())
		words, err := child.Split(program)
		return runsHook && err == nil && len(words) == 1
	})
}

// checkOwnEntries refuses settings in which the user runs the hook in a way that install would destroy, or could not rely on.
func (s settings) checkOwnEntries(h *Host) error {
	group, handler := s.find(func(command string) bool { return strings.Contains(command, h.arguments()) })
	_, ours := s.findHook(h)
	if handler == nil {
		return nil
	}
	if matcher := stringOf(member(group, "matcher")); ours == handler && (matcher == "" || matcher == "*" || strings.Contains(matcher, "compact")) {
		return nil
	}
	return fmt.Errorf("line %d runs the hook already, with a command or a matcher of your own; delete that entry to install it anew", s.lineOf(handler))
}

// addHook puts the hook last, since Codex remembers by position which hooks the user trusts.
func (s settings) addHook(h *Host, command string) (addition, error) {
	if err := s.checkOwnEntries(h); err != nil {
		return addition{}, err
	}
	if _, handler := s.findHook(h); handler != nil {
		added := addition{text: s.text, isUpdate: true}
		if old := member(handler, "command"); stringOf(old) != command {
			added.text = s.replace(old, string(hujson.String(command)))
		}
		return added, nil
	}
	depth := len(s.containers)
	name := ""
	value := fmt.Sprintf(groupFormat, []byte(hujson.String(strings.Join(h.sources, "|"))), []byte(hujson.String(command)))
	switch depth {
	case 1:
		name = "hooks"
		value = fmt.Sprintf(`{%q:[%s]}`, event, value)
	case 2:
		name = event
		value = "[" + value + "]"
	}
	container := s.containers[depth-1]
	text, err := s.appendItem(container, name, value)
	added := addition{text: text}
	if len(itemsOf(container)) == 0 {
		added.filled = &emptyValue{Depth: depth, Text: s.textOf(container)}
	}
	return added, err
}

// deleteHooks deletes each handler that is ours, and its group if that has no other.
func (s settings) deleteHooks(h *Host) (settings, error) {
	group, handler := s.findHook(h)
	if handler == nil {
		return s, nil
	}
	text := s.deleteItem(s.groups(), group)
	if handlers := member(group, "hooks"); len(itemsOf(handlers)) > 1 {
		text = s.deleteItem(handlers, handler)
	}
	s, err := parseSettings(text)
	if err != nil {
		return s, err
	}
	return s.deleteHooks(h)
}

// deleteEmpty deletes the container at a depth if it is empty, and then those around it.
// One that was empty before the hook gets its old text back instead. One with a new comment stays as it is.
func (s settings) deleteEmpty(depth int, undo undoRecord) (string, error) {
	container := s.containers[depth-1]
	content := withoutSpace(s.textOf(container))
	filled := undo.Filled
	switch {
	case filled != nil && filled.Depth == depth && withoutSpace(filled.Text) == content:
		return s.replace(container, filled.Text), nil
	case content != "{}" && content != "[]":
		return s.text, nil
	case depth > 1:
		rest, err := parseSettings(s.deleteItem(s.containers[depth-2], container))
		if err != nil {
			return "", err
		}
		return rest.deleteEmpty(depth-1, undo)
	case filled != nil && filled.Depth == 0 && withoutSpace(s.text) == "{}":
		return filled.Text, nil
	}
	return s.text, nil
}

func withoutSpace(text string) string { return strings.Join(strings.Fields(text), "") }
