package chat

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/jevbench/jevbench/internal/child"
	"github.com/jevbench/jevbench/internal/fatal"
	"github.com/jevbench/jevbench/internal/remote"
)

// A Command is a program that reads a prompt and prints its reply.
// It runs in an empty folder, so that an agent finds no project to read.
type Command struct {
	Words   []string
	Timeout time.Duration
	// Hidden are secrets to keep out of its environment.
	Hidden []string
}

// Name is the command line.
func (c *Command) Name() string { return strings.Join(c.Words, " ") }

// Address is the command line too.
func (c *Command) Address() string { return c.Name() }

// Payload is the program's standard input.
func (c *Command) Payload(text string) string { return text }

// Send runs the program once.
func (c *Command) Send(ctx context.Context, text string) (*Reply, error) {
	// Once started it is paid for, so its reply is awaited even if the run is ending.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.Timeout)
	defer cancel()
	var output strings.Builder
	p := child.New(c.Words, c.Hidden)
	p.Stdin, p.Stdout = strings.NewReader(text), &output
	start := time.Now()
	if err := p.StartInEmptyFolder(); err != nil {
		return nil, fatal.Wrap(err)
	}
	defer p.Kill()
	defer context.AfterFunc(ctx, p.Kill)()
	switch err := p.Wait(); {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("%s gave no reply in %s", c.Words[0], c.Timeout)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		// It was given masked text, so what it quotes is masked too.
		return nil, fmt.Errorf("%s failed (%w): %s", c.Words[0], err, remote.Scrub(p.Stderr.Take(), ""))
	}
	return &Reply{Text: output.String(), Version: filepath.Base(c.Words[0]), LatencyMs: time.Since(start).Milliseconds()}, nil
}
