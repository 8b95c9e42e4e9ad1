package hook

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// Program returns the full path by which a host can start this program later.
func Program() (string, error) {
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	return lastingPath(path, os.Args[0])
}

// builtByGoRun matches a program in Go's temporary folder or in its build cache.
var builtByGoRun = regexp.MustCompile(`/go-build\d+/b\d+/|/[0-9a-f]{64}-d/[^/]+$`)

// lastingPath prefers the name by which an executable was invoked. That may be a link, which
// a package manager keeps in place while each upgrade moves its target.
func lastingPath(executable, invoked string) (string, error) {
	if builtByGoRun.MatchString(filepath.ToSlash(executable)) {
		return "", errors.New("this jevbench is a temporary build of `go run`, which the hook would outlast; use `go install`, and run the installed one")
	}
	if path, err := exec.LookPath(invoked); err == nil && isSameFile(path, executable) {
		return filepath.Abs(path)
	}
	return executable, nil
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}
