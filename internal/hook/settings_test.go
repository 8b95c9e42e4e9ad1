package hook

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// newHome returns a host whose folder is a new one, and the path of its file.
func newHome(t *testing.T, name string) (*Host, string) {
	host := findHost(t, name)
	t.Setenv(host.variable, t.TempDir())
	path, err := host.path()
	require.NoError(t, err)
	return host, path
}

func findHost(t require.TestingT, name string) *Host {
	host, err := Find(name)
	require.NoError(t, err)
	return host
}

func write(t require.TestingT, path, text string) {
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
}

func contents(t require.TestingT, path string) string {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func install(t require.TestingT, host *Host, program string) *Change {
	change, err := host.Install(program)
	require.NoError(t, err)
	require.NoError(t, change.Apply())
	return change
}

func remove(t require.TestingT, host *Host) *Change {
	change, err := host.Remove()
	require.NoError(t, err)
	require.NoError(t, change.Apply())
	return change
}

// In these tests GROUP stands for our group on one line, and HANDLER for its handler.
const handler = `{"type":"command","command":"/bin/jevbench hook run claude-code","timeout":10,"statusMessage":"jevbench: choosing excerpts"}`

var expand = strings.NewReplacer("GROUP", `{"matcher":"compact","hooks":[`+handler+`]}`, "HANDLER", handler).Replace

func TestInstallFollowsTheLayout(t *testing.T) {
	for before, want := range map[string]string{
		`{"model":"m"}`:                           `{"model":"m","hooks":{"SessionStart":[GROUP]}}`,
		`{"hooks":{},"hooks":{"Stop":[],}}`:       `{"hooks":{},"hooks":{"Stop":[],"SessionStart":[GROUP],}}`,
		"{\n \"hooks\": {\"SessionStart\": [1]}}": "{\n \"hooks\": {\"SessionStart\": [1,GROUP]}}",
		"\ufeff{\r\n\t\"hooks\": {\r\n\t\t\"SessionStart\": [\r\n\t\t\t{} // mine\r\n\t\t]\r\n\t}\r\n}": "\ufeff" + strings.ReplaceAll(`{
	"hooks": {
		"SessionStart": [
			{}, // mine
			{
				"matcher": "compact",
				"hooks": [
					{
						"type": "command",
						"command": "/bin/jevbench hook run claude-code",
						"timeout": 10,
						"statusMessage": "jevbench: choosing excerpts"
					}
				]
			}
		]
	}
}`, "\n", "\r\n"),
	} {
		host, path := newHome(t, claudeCode)
		write(t, path, before)
		install(t, host, "/bin/jevbench")
		assert.Equal(t, expand(want), contents(t, path))
	}
}

// settingsText generates settings with any amount of the hooks' structure, and any space or comment between its tokens.
func settingsText(t *rapid.T) string {
	gap := func() string {
		return rapid.SampledFrom([]string{"", "", " ", "\n", "\n  ", "\r\n\t", "\n\n", " // a, b }\n", "// c \r\n ", "/* ] */"}).Draw(t, "gap")
	}
	container := func(opener, closer string, candidates ...string) string {
		var items []string
		for _, item := range candidates {
			if rapid.IntRange(0, 2).Draw(t, "present") > 0 {
				items = append(items, gap()+item+gap())
			}
		}
		if len(items) > 0 && rapid.Bool().Draw(t, "trailing comma") {
			items = append(items, "")
		}
		return opener + strings.Join(items, ",") + gap() + closer
	}
	groups := container("[", "]", `{"hooks":[{"command":"other hook run claude-code"}]}`, `{"hooks":[]}`)
	hooks := container("{", "}", `"SessionStart":`+gap()+groups, `"Stop": []`)
	top := gap() + container("{", "}", `"model": "é"`, `"hooks":`+gap()+hooks, `"env": {}`) + gap()
	mark := rapid.SampledFrom([]string{"", byteOrderMark}).Draw(t, "mark")
	return mark + rapid.SampledFrom([]string{top, top, top, top, "", " \n"}).Draw(t, "text")
}

func TestRemoveUndoesInstallExactly(t *testing.T) {
	host, path := newHome(t, claudeCode)
	rapid.Check(t, func(t *rapid.T) {
		before := settingsText(t)
		write(t, path, before)
		assert.NotEmpty(t, install(t, host, "/bin/jevbench").Diff())
		assert.Empty(t, install(t, host, "/bin/jevbench").Diff())
		install(t, host, "/moved/jb")
		assert.Equal(t, 1, strings.Count(contents(t, path), "statusMessage"))
		assert.Contains(t, contents(t, path), `"/moved/jb hook run claude-code"`)

		remove(t, host)
		assert.Equal(t, before, contents(t, path))
		assert.NoFileExists(t, undoPath(path))
		assert.Empty(t, remove(t, host).Diff())
	})
}

func TestRemoveKeepsLaterEdits(t *testing.T) {
	for edited, want := range map[string]string{
		`{"hooks":{"SessionStart":[GROUP]},"model":"m"}`:                    `{"model":"m"}`,
		`{"hooks":{"SessionStart":[GROUP],"Stop":[]}}`:                      `{"hooks":{"Stop":[]}}`,
		`{"hooks":{"SessionStart":[GROUP,1,GROUP,2]}}`:                      `{"hooks":{"SessionStart":[1,2]}}`,
		`{"hooks":{"SessionStart":[{"hooks":[HANDLER,{"command":"ls"}]}]}}`: `{"hooks":{"SessionStart":[{"hooks":[{"command":"ls"}]}]}}`,
		"{\"hooks\":{\"SessionStart\":[// mine\nGROUP,1\n]}}":               "{\"hooks\":{\"SessionStart\":[// mine\n1\n]}}",
		`{"hooks":{/* mine */"SessionStart":[GROUP]}}`:                      `{"hooks":{/* mine */}}`,
		`/* mine */{"hooks":{"SessionStart":[GROUP]}}`:                      `/* mine */{}`,
	} {
		host, path := newHome(t, claudeCode)
		install(t, host, "/bin/jevbench")
		write(t, path, expand(edited))
		remove(t, host)
		assert.Equal(t, want, contents(t, path))
	}
}

func TestRemoveWithoutTheUndoRecord(t *testing.T) {
	host, path := newHome(t, claudeCode)
	write(t, path, expand(`{"hooks":{"SessionStart":[GROUP]}}`))
	remove(t, host)
	assert.Equal(t, "{}", contents(t, path))
}

func TestSettingsOfTheWrongShapeAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"{\n \"a\": 1\n \"b\": 2}":           `line 3, column 2: invalid character '"'`,
		"{\n":                                "line 2, column 1: parsing value: unexpected EOF",
		"[]":                                 "line 1: the settings must be an object",
		"{\n\"hooks\": null}":                `line 2: "hooks" must be an object`,
		`{"hooks": {"SessionStart": "bad"}}`: `line 1: "SessionStart" must be a list`,
	} {
		host, path := newHome(t, codex)
		write(t, path, text)
		_, err := host.Install("/bin/jevbench")
		assert.ErrorContains(t, err, path+": "+want)
		_, err = host.Remove()
		assert.ErrorContains(t, err, path+": "+want)
	}
}

func TestInstallWarnsOfAFileThatTheHostIgnores(t *testing.T) {
	for _, test := range []struct{ host, text, want string }{
		{claudeCode, "{} // mine\n", "a comment or a trailing comma"},
		{codex, byteOrderMark + "{}", "a byte-order mark"},
		{claudeCode, byteOrderMark + "{}", ""},
	} {
		host, path := newHome(t, test.host)
		write(t, path, test.text)
		warning := install(t, host, "/bin/jevbench").Warning
		if test.want == "" {
			assert.NoError(t, warning)
		} else {
			assert.ErrorContains(t, warning, test.want)
		}
	}
}

func TestALinkAndItsPermissionsStay(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links and modes differ there")
	}
	host, path := newHome(t, claudeCode)
	target := filepath.Join(t.TempDir(), "dotfile")
	require.NoError(t, os.Symlink(target, path))
	_, err := host.Install("/bin/jevbench")
	require.ErrorContains(t, err, "its link cannot be followed")

	write(t, target, "{}")
	require.NoError(t, os.Chmod(target, 0o640))
	install(t, host, "/bin/jevbench")
	assert.Contains(t, contents(t, target), "hook run")
	remove(t, host)
	assert.Equal(t, "{}", contents(t, target))
	info, err := os.Stat(target)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o640), info.Mode())

	require.NoError(t, os.Chmod(target, 0o440))
	change, err := host.Install("/bin/jevbench")
	require.NoError(t, err)
	assert.ErrorContains(t, change.Apply(), "read-only")
	assert.Equal(t, "{}", contents(t, path))
}

func TestShellCommand(t *testing.T) {
	command, err := findHost(t, claudeCode).shellCommand("C:/Ann's tools/jevbench.exe", "windows")
	require.NoError(t, err)
	assert.Equal(t, `'C:/Ann'"'"'s tools/jevbench.exe' hook run claude-code`, command)
	_, err = findHost(t, codex).shellCommand("C:/Ann's tools/jevbench.exe", "windows")
	assert.ErrorContains(t, err, "move jevbench")
}
