package main

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/jevbench/jevbench/report"
)

// warnings returns the function that prints warnings, and leaves out those that have come often.
func warnings(cmd *cobra.Command) func(error) {
	const often = 5
	seen := map[string]int{}
	return func(err error) {
		cause := err
		if located, ok := errors.AsType[*textfile.LineError](err); ok && errors.Unwrap(located.Err) != nil {
			cause = located.Err
		}
		if seen[cause.Error()]++; seen[cause.Error()] <= often {
			warn(cmd, err)
		}
	}
}

// progress returns the function that advances a bar of n steps. There is a bar only on a terminal.
func progress(cmd *cobra.Command, n int) func() {
	stderr, isFile := cmd.ErrOrStderr().(*os.File)
	if !isFile || !term.IsTerminal(int(stderr.Fd())) || n == 0 {
		return func() {}
	}
	bar := progressbar.NewOptions(n,
		progressbar.OptionSetWriter(stderr), progressbar.OptionSetDescription("transcripts"), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())
	// A bar that cannot be drawn is no reason to stop.
	return func() { _ = bar.Add(1) }
}

// warn prints a problem, which may quote a name from a file, as one line of plain text.
func warn(cmd *cobra.Command, err error) {
	fmt.Fprintln(cmd.ErrOrStderr(), "jevbench:", report.Escape(err.Error()))
}
