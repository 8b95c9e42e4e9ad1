// Package fatal marks the errors that end a run, such as a refused key. Any other error ends only one compaction.
package fatal

import (
	"errors"
	"fmt"
)

type fatalError struct{ error }

func (e fatalError) Unwrap() error { return e.error }

// Wrap marks err as fatal.
func Wrap(err error) error { return fatalError{err} }

// Errorf is [fmt.Errorf] for a fatal error.
func Errorf(format string, args ...any) error { return Wrap(fmt.Errorf(format, args...)) }

// Is reports whether err, or any error that it wraps, is fatal.
func Is(err error) bool {
	_, found := errors.AsType[fatalError](err)
	return found
}
