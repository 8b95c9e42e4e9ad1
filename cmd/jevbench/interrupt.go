package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
)

var errInterrupted = errors.New("interrupted")

// ending goes to whichever comes first: an interrupt, which ends the program there and then, or a command that must tidy up.
var ending sync.Once

// windDownOnInterrupt is called before starting what an interrupt must not cut short: a program, a paid
// request or the writing of files. From then on an interrupt only cancels the command's context.
func windDownOnInterrupt() { ending.Do(func() {}) }

// interruptible returns the context that Ctrl-C cancels. A second one always ends the program at once.
func interruptible() context.Context {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() {
		stop()
		ending.Do(func() {
			fmt.Fprintln(os.Stderr, "jevbench:", errInterrupted)
			os.Exit(exitCouldNot)
		})
	})
	return ctx
}
