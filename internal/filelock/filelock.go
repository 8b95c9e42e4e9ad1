// Package filelock keeps two processes from writing to one file or folder.
// A lock ends with its process, and leaves nothing behind.
package filelock

import "errors"

// ErrHeld says that another process holds the lock.
var ErrHeld = errors.New("another run is writing to it")

// Marker is the name of a file that a folder may hold while it is locked.
const Marker = ".jevbench-lock"
