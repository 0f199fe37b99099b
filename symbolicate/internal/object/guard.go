package object

import (
	"errors"
	"runtime/debug"

	"tokay/internal/crash"
)

// ErrChanged means that a file was rewritten under its reader.
var ErrChanged = errors.New("the file changed while it was being read")

// Damage wraps an error that proves a file's content to be wrong. Any other error, such as a
// lack of memory or a bug in a reader, says nothing about the file.
type Damage struct{ Cause error }

func (d Damage) Error() string { return d.Cause.Error() }

func (d Damage) Unwrap() error { return d.Cause }

// IsDamage reports whether an error is or wraps a Damage.
func IsDamage(err error) bool {
	_, found := errors.AsType[Damage](err)
	return found
}

// Guard runs work that reads a symbol file. It covers the calling goroutine only.
//
// Reading a mapped file that has shrunk causes a memory fault, for which Guard returns ErrChanged.
// Any other panic is a bug, because readers check their own bounds, and becomes a *crash.Error.
func Guard(work func() error) (err error) {
	previous := debug.SetPanicOnFault(true)
	defer debug.SetPanicOnFault(previous)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = ErrChanged
		default:
			err = crash.FromPanic(cause)
		}
	}()
	return work()
}
