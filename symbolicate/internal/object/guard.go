package object

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
)

// ErrChanged means that a file was rewritten under its reader.
var ErrChanged = errors.New("the file changed while it was being read")

// Guard runs work that reads a symbol file, so that a corrupt file, or a mapped one that
// shrinks meanwhile, costs that file alone. It covers the calling goroutine only.
func Guard(work func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = ErrChanged
		case runtime.Error:
			err = fmt.Errorf("the file is damaged (%w)", cause)
		default:
			panic(cause)
		}
	}()
	return work()
}
