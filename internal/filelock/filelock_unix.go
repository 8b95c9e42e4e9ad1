//go:build unix

package filelock

import (
	"errors"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// File locks an open file until it is closed, or returns [ErrHeld].
func File(file *os.File) error {
	err := unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return ErrHeld
	}
	return err
}

// Folder locks dir until the result is closed, or returns [ErrHeld].
func Folder(dir string) (io.Closer, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := File(folder); err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder, nil
}
