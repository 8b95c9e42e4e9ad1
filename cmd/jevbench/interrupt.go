package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/jevbench/jevbench/internal/child"
)

var errInterrupted = errors.New("interrupted")

// ending is used up by whichever comes first. If that is an interrupt, it ends the program at once.
// If it is windDownOnInterrupt, a later interrupt lets the command end by itself.
var ending sync.Once

// windDownOnInterrupt is called before something that an interrupt should wait for, such as a
// paid request. From then on the first interrupt only cancels the command's context.
func windDownOnInterrupt() { ending.Do(func() {}) }

// writing is held while files are written that belong together.
var writing sync.RWMutex

// uninterrupted calls write, which no interrupt then cuts short.
func uninterrupted(write func() error) error {
	writing.RLock()
	defer writing.RUnlock()
	return write()
}

// interruptible returns the context that Ctrl-C cancels.
func interruptible() context.Context {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		<-signals
		cancel()
		ending.Do(exitInterrupted)
		time.AfterFunc(300*time.Millisecond, func() {
			fmt.Fprintln(os.Stderr, "jevbench: stopping once the requests under way are answered and recorded; a second Ctrl-C gives them up")
		})
		<-signals
		exitInterrupted()
	}()
	return ctx
}

func exitInterrupted() {
	writing.Lock()
	child.KillAll()
	fmt.Fprintln(os.Stderr, "jevbench:", errInterrupted)
	os.Exit(exitCouldNot)
}
