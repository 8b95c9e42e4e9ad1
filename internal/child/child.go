// Package child runs other programs so that none outlives its use.
package child

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/shlex"
)

// Split divides a command line into words as a shell would. Nothing is expanded.
func Split(line string) ([]string, error) {
	words, err := shlex.Split(line)
	if err != nil {
		return nil, errors.New("the command's quotes do not match")
	}
	return words, nil
}

// Parse is [Split], and checks that the program exists.
func Parse(line string) ([]string, error) {
	words, err := Split(line)
	if err != nil {
		return nil, err
	}
	if len(words) == 0 {
		return nil, errors.New("want a program and its arguments")
	}
	if _, err := exec.LookPath(words[0]); err != nil {
		return nil, fmt.Errorf("cannot find a program %q to run", words[0])
	}
	return words, nil
}

// A Process is a program that may have children of its own.
type Process struct {
	*exec.Cmd
	// Stderr holds the end of the program's standard error.
	Stderr *Tail
	// folder is removed when the process is killed. It is empty unless one was made for the process.
	folder string
}

// New prepares a program. It gets our environment, less the variables that hold any of the hidden secrets, and then env.
func New(words, hidden []string, env ...string) *Process {
	p := &Process{Cmd: exec.Command(words[0], words[1:]...), Stderr: &Tail{}}
	p.Cmd.Stderr = p.Stderr
	holdsSecret := func(variable string) bool {
		return slices.ContainsFunc(hidden, func(secret string) bool { return secret != "" && strings.Contains(variable, secret) })
	}
	p.Env = append(slices.DeleteFunc(os.Environ(), holdsSecret), env...)
	// A grandchild that keeps a pipe open must not keep us waiting.
	p.WaitDelay = time.Second
	isolate(p.Cmd)
	return p
}

// started has the processes that have not been killed yet.
var started = struct {
	sync.Mutex
	processes map[*Process]bool
}{processes: map[*Process]bool{}}

// Start starts the process. The caller must call Kill later, even if the process has ended.
func (p *Process) Start() error {
	started.Lock()
	defer started.Unlock()
	return p.start()
}

// start needs the lock of started.
func (p *Process) start() error {
	err := p.Cmd.Start()
	if err == nil {
		started.processes[p] = true
	}
	return err
}

// Kill ends a started process and all that it has started.
func (p *Process) Kill() {
	killGroup(p.Process)
	started.Lock()
	defer started.Unlock()
	p.removeFolder()
	delete(started.processes, p)
}

// KillAll is for a program that is about to exit. It kills every process, and lets no other start.
func KillAll() {
	started.Lock()
	for p := range started.processes {
		killGroup(p.Process)
		p.removeFolder()
	}
}
