//go:build unix

package child

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// enterProject moves to a new folder that has these files, each a script that prints "ran".
func enterProject(t *testing.T, files ...string) string {
	project := t.TempDir()
	t.Chdir(project)
	for _, name := range files {
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o700))
		require.NoError(t, os.WriteFile(name, []byte("#!/bin/sh\necho ran\n"), 0o700))
	}
	return project
}

func printedInEmptyFolder(t *testing.T, words ...string) string {
	var output strings.Builder
	p := New(words, nil)
	p.Stdout = &output
	require.NoError(t, p.StartInEmptyFolder())
	defer p.Kill()
	require.NoError(t, p.Wait(), p.Stderr.Take())
	return strings.TrimSpace(output.String())
}

func TestOnlyPathsAreMadeAbsolute(t *testing.T) {
	project := enterProject(t, "read.py", "run", "opus", "gpt-4.1", "bin/model", "openai/notes", "my prompt.txt", "a=b.txt", "v1.x/notes")
	// @ stands for the project's folder.
	for _, want := range []string{
		"@bin/model @read.py --system=@read.py PROMPT=@read.py '@my prompt.txt' @a=b.txt",
		"model @bin/ @bin/new.log @../new --log=@../new /etc/hosts",
		"env sh -eu @run opus",
		"model -f @run --config @opus --cache-dir=@bin --config missing",
		"ollama run opus --model=opus -m gpt-4.1 openai/gpt-4 bin v1.x missing.txt",
		`jq . .. - --tools "" --file "" https://example.com/a.txt`,
		"python3 -m run",
		"sh -c './run read.py'",
	} {
		typed, err := Split(strings.ReplaceAll(want, "@", ""))
		require.NoError(t, err)
		moved, err := Split(strings.ReplaceAll(want, "@", project+"/"))
		require.NoError(t, err)
		assert.Equal(t, moved, withAbsolutePaths(project, typed))
	}
}

func TestRelativePathsWorkInTheEmptyFolder(t *testing.T) {
	project := enterProject(t, "model", "bin/helper", "inner/folder/file", "inner/above")
	t.Setenv("PATH", os.Getenv("PATH")+":bin")
	for _, words := range [][]string{{"./model"}, {"bin/helper"}, {"sh", "model"}, {"env", "./model"}, {"env", "helper"}} {
		assert.Equal(t, "ran", printedInEmptyFolder(t, words...), words)
	}
	require.NoError(t, os.Symlink("inner/folder", "link"))
	t.Chdir(filepath.Join(project, "link"))
	assert.Equal(t, "ran", printedInEmptyFolder(t, "../above"))
}

func TestTheFolderIsEmptyAndIsRemoved(t *testing.T) {
	enterProject(t, "CLAUDE.md")
	folder := printedInEmptyFolder(t, "sh", "-c", "ls -A; pwd; mkdir locked; touch locked/log; chmod 500 locked")
	require.True(t, filepath.IsAbs(folder), folder)
	assert.NoDirExists(t, folder)

	p := New([]string{"./missing"}, nil)
	require.Error(t, p.StartInEmptyFolder())
	assert.NoDirExists(t, p.Dir)
}

func TestNoVariableLeadsToTheProject(t *testing.T) {
	project := enterProject(t)
	for _, name := range []string{"OLDPWD", "INIT_CWD", "GIT_DIR", "CLAUDE_PROJECT_DIR"} {
		t.Setenv(name, project)
	}
	t.Setenv("OTHER", "kept")
	environment := printedInEmptyFolder(t, "env")
	assert.NotContains(t, environment, project)
	assert.Contains(t, environment, "OTHER=kept")
}

func TestTheFolderIsNotMadeInAProject(t *testing.T) {
	if inProject("/tmp") && inProject("/var/tmp") {
		t.Skip("no temporary folder lies outside a project")
	}
	for _, name := range []string{"CLAUDE.md", "AGENTS.md", ".git/HEAD"} {
		project := enterProject(t, name, "build/tmp/file")
		link := filepath.Join(t.TempDir(), "link")
		require.NoError(t, os.Symlink(filepath.Join(project, "build/tmp"), link))
		for _, temporary := range []string{filepath.Join(project, "build/tmp"), "build/tmp", link} {
			t.Setenv("TMPDIR", temporary)
			assert.NotContains(t, printedInEmptyFolder(t, "pwd", "-P"), project)
		}
	}
}
