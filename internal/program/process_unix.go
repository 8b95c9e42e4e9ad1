//go:build unix

package program

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// isReadable reports whether a read from a pipe would return at once, with data or an error.
func isReadable(pipe *os.File) bool {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return true
	}
	ready := 0
	err = raw.Control(func(fd uintptr) {
		for {
			n, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0)
			if !errors.Is(err, unix.EINTR) {
				ready = n
				return
			}
		}
	})
	return err != nil || ready > 0
}
