// Package hook adds excerpts of a session to an agent's context after each of its compactions.
//
// [Host.Install] and [Host.Remove] plan a [Change] to one file of the host's: an entry in its JSON
// settings, or an extension. The host then starts `jevbench hook run`, which is [Host.Run].
package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/jevbench/jevbench/internal/list"
	"github.com/jevbench/jevbench/internal/suggest"
)

// A Host is an agent program that can run the hook.
type Host struct {
	// Name is also that of the host's log format.
	Name string
	// NextStep tells the user what remains to be done after an installation.
	NextStep string

	// The host's folder is the one that variable names, or else folder in the user's home. file is the one in it that holds the hook.
	variable, folder, file string
	editor                 editor
	// sources are the kinds of SessionStart event at which excerpts may be due.
	sources []string
	// logsCompactionFirst is set if a compaction is in the log by the time the hook runs.
	logsCompactionFirst bool
}

// An editor puts the hook into the text of a file, and takes it out. The text of a missing file is empty.
type editor interface {
	add(h *Host, text, program string) (addition, error)
	remove(h *Host, text string, undo undoRecord) (string, error)
}

// An addition is a file's text with the hook in it.
type addition struct {
	text string
	// isUpdate is set if the file had the hook before.
	isUpdate bool
	// filled is set if the hook went into something that was empty.
	filled *emptyValue
	// obstacle, if set, is what the text has that the host cannot parse.
	obstacle string
}

const claudeCode, codex, pi = "claude-code", "codex", "pi"

var hosts = []*Host{
	{
		Name:     claudeCode,
		NextStep: "Start Claude Code again to load it.",
		variable: "CLAUDE_CONFIG_DIR",
		folder:   ".claude",
		file:     "settings.json",
		editor:   settingsEditor{},
		sources:  []string{"compact"},
	},
	{
		Name:     codex,
		NextStep: "Codex skips a hook until you trust it: start Codex, type /hooks, and trust this one.",
		variable: "CODEX_HOME",
		folder:   ".codex",
		file:     "hooks.json",
		editor:   settingsEditor{},
		// Codex holds the event of a compaction until the next turn, and forgets it if the user quits first.
		sources:             []string{"compact", "resume"},
		logsCompactionFirst: true,
	},
	{
		Name:                pi,
		NextStep:            "Start Pi again, or type /reload, to load it.",
		variable:            "PI_CODING_AGENT_DIR",
		folder:              ".pi/agent",
		file:                "extensions/jevbench.js",
		editor:              extensionEditor{},
		sources:             []string{"compact"},
		logsCompactionFirst: true,
	},
}

// Names returns the names of the hosts.
func Names() []string { return list.Map(hosts, func(h *Host) string { return h.Name }) }

// Find returns the host that has a name.
func Find(name string) (*Host, error) {
	for _, h := range hosts {
		if h.Name == name {
			return h, nil
		}
	}
	return nil, suggest.Unknown("host", name, Names())
}

// path returns the full path of the file that holds the hook.
func (h *Host) path() (string, error) {
	folder := os.Getenv(h.variable)
	if folder == "" {
		folder = "~/" + h.folder
	}
	if folder == "~" || strings.HasPrefix(folder, "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", fmt.Errorf("%w; set it, or %s", err, h.variable)
		}
		folder = home + folder[1:]
	}
	return filepath.Abs(filepath.Join(folder, h.file))
}
