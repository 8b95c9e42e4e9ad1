package child

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// projectVariables say where a shell, Git, a package manager, an agent or a CI service has the project.
var projectVariables = []string{
	"PWD", "OLDPWD", "DIRENV_DIR", "DIRENV_FILE", "DIRENV_DIFF", "DIRENV_WATCHES",
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX",
	"INIT_CWD", "PROJECT_CWD", "npm_config_local_prefix", "npm_package_json",
	"CLAUDE_PROJECT_DIR", "GEMINI_PROJECT_DIR", "GITHUB_WORKSPACE", "CI_PROJECT_DIR",
}

// searchVariables are lists of folders in which a program finds its parts.
var searchVariables = []string{"PATH", "PYTHONPATH", "NODE_PATH"}

// projectFiles are what agents look for in every folder above their own.
var projectFiles = []string{".git", "CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "GEMINI.md"}

// StartInEmptyFolder is [Process.Start] in a new folder, which killing the process removes.
// Relative paths in the command still lead where they did.
func (p *Process) StartInEmptyFolder() error {
	here, err := os.Getwd()
	if err != nil {
		return err
	}
	parent := temporaryFolder()

	// The lock keeps KillAll from missing a folder that has just been made.
	started.Lock()
	defer started.Unlock()
	p.folder, err = os.MkdirTemp(parent, "jevbench-model-")
	if err != nil {
		return fmt.Errorf("cannot make an empty folder for %s: %w", p.Args[0], err)
	}
	p.Dir = p.folder
	p.Path = absolute(here, p.Path)
	p.Args = withAbsolutePaths(here, p.Args)
	p.Env = append(withoutProject(here, p.Env), "PWD="+p.folder)
	if err := p.start(); err != nil {
		p.removeFolder()
		return err
	}
	return nil
}

// temporaryFolder returns the first temporary folder that lies in no project, or the usual one if all do.
func temporaryFolder() string {
	for _, candidate := range []string{os.TempDir(), "/tmp", "/var/tmp"} {
		folder, err := filepath.EvalSymlinks(candidate)
		if err == nil && filepath.IsAbs(folder) && !inProject(folder) {
			return folder
		}
	}
	return os.TempDir()
}

func inProject(folder string) bool {
	if slices.ContainsFunc(projectFiles, func(name string) bool { return exists(filepath.Join(folder, name)) }) {
		return true
	}
	parent := filepath.Dir(folder)
	return parent != folder && inProject(parent)
}

// withoutProject drops the variables that lead to the project, and makes search paths absolute from the folder here.
func withoutProject(here string, env []string) (kept []string) {
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		switch {
		case slices.Contains(projectVariables, name):
		case slices.Contains(searchVariables, name):
			folders := filepath.SplitList(value)
			for i, folder := range folders {
				folders[i] = absolute(here, folder)
			}
			kept = append(kept, name+"="+strings.Join(folders, string(filepath.ListSeparator)))
		default:
			kept = append(kept, variable)
		}
	}
	return kept
}

// removeFolder ignores errors, since a leftover folder is no reason to discard a reply.
func (p *Process) removeFolder() {
	if p.folder == "" || os.RemoveAll(p.folder) == nil {
		return
	}
	// The program may have left folders that cannot be written to.
	_ = filepath.WalkDir(p.folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(p.folder)
}
