package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/jevbench/jevbench/internal/fetch"
	"github.com/jevbench/jevbench/internal/prose"
	"github.com/jevbench/jevbench/internal/table"
	"github.com/jevbench/jevbench/internal/textfile"
	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"
	"golang.org/x/term"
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
		seen[cause.Error()]++
		if seen[cause.Error()] <= often {
			warn(cmd, err)
		}
	}
}

// newBar returns a bar of n steps on stderr. It returns nil if that is no terminal, or n is 0.
func newBar(cmd *cobra.Command, n int, options ...progressbar.Option) *progressbar.ProgressBar {
	stderr, isFile := cmd.ErrOrStderr().(*os.File)
	if !isFile || !term.IsTerminal(int(stderr.Fd())) || n == 0 {
		return nil
	}
	return progressbar.NewOptions(n, append(options,
		progressbar.OptionSetWriter(stderr), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(50*time.Millisecond), progressbar.OptionClearOnFinish())...)
}

// progress returns the function that advances a bar of n steps. There is a bar only on a terminal.
func progress(cmd *cobra.Command, n int) func() {
	bar := newBar(cmd, n, progressbar.OptionSetDescription("transcripts"))
	if bar == nil {
		return func() {}
	}
	// A bar that cannot be drawn is no reason to stop.
	return func() { _ = bar.Add(1) }
}

// A downloadProgress shows how much has been saved: as a bar on a terminal, and otherwise as a line for each fifth of the bytes.
type downloadProgress struct {
	stderr io.Writer
	bar    *progressbar.ProgressBar
	total  fetch.Amount
	saved  fetch.Amount
}

func newDownloadProgress(cmd *cobra.Command, total fetch.Amount) *downloadProgress {
	bar := newBar(cmd, total.Bytes, progressbar.OptionShowBytes(true), progressbar.OptionSetRenderBlankState(true), progressbar.OptionSetWidth(20))
	return &downloadProgress{stderr: cmd.ErrOrStderr(), bar: bar, total: total}
}

func (p *downloadProgress) add(file fetch.File) {
	before := p.fifths()
	p.saved.Files++
	p.saved.Bytes += file.Bytes
	if p.bar != nil {
		_ = p.bar.Add(file.Bytes)
	} else if p.fifths() > before {
		fmt.Fprintf(p.stderr, "%d of %s, %s of %s MB\n",
			p.saved.Files, prose.Plural(p.total.Files, "file"), megabytes(p.saved.Bytes), megabytes(p.total.Bytes))
	}
}

func (p *downloadProgress) fifths() int64 { return 5 * int64(p.saved.Bytes) / int64(p.total.Bytes) }

// clear removes a bar that failures have kept from its end.
func (p *downloadProgress) clear() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}

// megabytes writes a size in millions of bytes, to one decimal place. Only 0 is written as 0.0.
func megabytes(bytes int) string {
	if bytes > 0 && bytes < 50_000 {
		return "<0.1"
	}
	return fmt.Sprintf("%.1f", float64(bytes)/1e6)
}

// warn prints problems, which may quote a name from a file, each as one line of plain text.
func warn(cmd *cobra.Command, problems ...error) {
	for _, err := range problems {
		fmt.Fprintln(cmd.ErrOrStderr(), "jevbench:", table.Escape(err.Error()))
	}
}
