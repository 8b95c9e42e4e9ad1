package program

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/jevbench/jevbench/internal/child"
)

// maxReplyLine stops a program that prints without end.
const maxReplyLine = 1 << 30

var errExtraLine = errors.New("the program printed a line that answers no past")

// A process is one running copy of a program.
type process struct {
	*child.Process
	stdin io.WriteCloser
	// unread is the program's end of the stdin pipe. It is readable until the program has read what was sent.
	unread *os.File
	stdout *os.File
	// printed is the output that has not been taken as a line yet. printed[:searched] has no line feed.
	printed  []byte
	searched int
	// exited is closed when the process has ended.
	exited chan struct{}

	// replies counts the lines that were taken as replies, and slowest is the longest that one took.
	replies int
	slowest time.Duration
}

func startProcess(command *child.Process) (*process, error) {
	unread, stdin, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	// The pipe is our own, so that a last reply can still be read after the process has ended.
	stdout, childsEnd, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, unread.Close(), stdin.Close())
	}
	command.Stdin, command.Stdout = unread, childsEnd
	if err := errors.Join(command.Start(), childsEnd.Close()); err != nil {
		return nil, errors.Join(err, unread.Close(), stdin.Close(), stdout.Close())
	}
	p := &process{Process: command, stdin: stdin, unread: unread, stdout: stdout, exited: make(chan struct{})}
	go func() {
		defer close(p.exited)
		_ = p.Wait() // ProcessState has the outcome.
		p.Kill()
	}()
	return p, nil
}

// errEnded says that a process ended before it read any of a request.
var errEnded = fmt.Errorf("%w, and without reading the past", errCrashed)

// exchange sends a request and returns the line that answers it.
//
// It first sends one byte, and waits until the program has read that. By then the program has printed
// everything for earlier requests, and cannot yet have answered this one. So any line seen so far is an extra one.
func (p *process) exchange(ctx context.Context, request []byte) ([]byte, error) {
	defer context.AfterFunc(ctx, p.interrupt)()
	_, _ = p.stdin.Write(request[:1]) // If the program has ended, reading its output reports that.
	if err := p.awaitReading(); err != nil {
		return nil, p.explain(ctx, err, errEnded)
	}
	start := time.Now()
	// The write blocks for as long as the program does not read.
	go func() { _, _ = p.stdin.Write(append(request[1:], '\n')) }()
	line, err := p.readLine()
	if err != nil {
		return nil, p.explain(ctx, err, errCrashed)
	}
	p.slowest = max(p.slowest, time.Since(start))
	return line, nil
}

// explain says why there is no reply. If the output has ended, it stops the process and returns ended with the exit status.
func (p *process) explain(ctx context.Context, err, ended error) error {
	switch {
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case !errors.Is(err, io.EOF):
		return err
	}
	_ = p.stdin.Close()
	p.awaitExit(ctx)
	p.stop()
	return fmt.Errorf("%w (%s)", ended, p.ProcessState)
}

// awaitReading returns once the program has read all that was sent. It is an error if it prints a line first.
func (p *process) awaitReading() error {
	for pause := 10 * time.Microsecond; ; pause = min(pause+pause/4, 10*time.Millisecond) {
		// The order matters: what the program printed before it read is in the pipe by now.
		hasRead := !isReadable(p.unread)
		for isReadable(p.stdout) {
			err := p.readMore()
			if p.takeLine() != nil {
				return errExtraLine
			}
			if err != nil {
				return err
			}
		}
		if p.takeLine() != nil {
			return errExtraLine
		}
		if hasRead {
			return nil
		}
		time.Sleep(pause)
	}
}

// readLine waits for the next line that is not blank.
func (p *process) readLine() ([]byte, error) {
	var err error
	for {
		if line := p.takeLine(); line != nil {
			return line, nil
		}
		if err != nil {
			return nil, err
		}
		err = p.readMore()
	}
}

// readMore waits for more output. At the end of the output, it completes the last line.
func (p *process) readMore() error {
	if len(p.printed) > maxReplyLine {
		return fmt.Errorf("%w: its line has no end", errBadOutput)
	}
	var chunk [64 << 10]byte
	n, err := p.stdout.Read(chunk[:])
	p.printed = append(p.printed, chunk[:n]...)
	if errors.Is(err, io.EOF) {
		p.printed = append(p.printed, '\n')
	}
	return err
}

// takeLine returns the next whole line that has been read and is not blank, or nil.
func (p *process) takeLine() []byte {
	for {
		at := bytes.IndexByte(p.printed[p.searched:], '\n')
		if at < 0 {
			p.searched = len(p.printed)
			return nil
		}
		end := p.searched + at
		line := bytes.TrimSpace(p.printed[:end])
		p.printed = p.printed[end+1:]
		p.searched = 0
		if len(line) > 0 {
			return line
		}
	}
}

// finish closes the program's input and gives it until ctx ends to exit. It returns [errExtraLine] if there is more output.
func (p *process) finish(ctx context.Context) error {
	defer context.AfterFunc(ctx, p.interrupt)()
	_ = p.stdin.Close()
	if line, _ := p.readLine(); line != nil || len(bytes.TrimSpace(p.printed)) > 0 {
		return errExtraLine
	}
	p.awaitExit(ctx)
	return nil
}

// awaitExit gives a process whose output has ended a moment to end too.
func (p *process) awaitExit(ctx context.Context) {
	select {
	case <-p.exited:
	case <-ctx.Done():
	case <-time.After(time.Second):
	}
}

// interrupt ends any wait for output.
func (p *process) interrupt() {
	_ = p.stdout.Close() // It may be closed already.
}

// stop may be called twice.
func (p *process) stop() {
	select {
	case <-p.exited:
	default:
		p.Kill()
		<-p.exited
	}
	_ = errors.Join(p.unread.Close(), p.stdin.Close(), p.stdout.Close())
}
