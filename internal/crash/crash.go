// Package crash turns panics into errors, so that a bug in one piece of work does not end the program.
//
// A panic can only be recovered on its own goroutine. Every goroutine that Tokay starts therefore runs
// under Catch or in a Group. The package imports nothing of Tokay's, and every layer may use it.
package crash

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"sync"
)

// Error is a recovered panic. It stands for a bug in Tokay, never for a fault in the user's file.
type Error struct {
	// Cause is the value that was passed to panic.
	Cause any
	// Stack is the stack of the goroutine that panicked.
	Stack string
}

// Error returns a message of one line, without the stack.
func (e *Error) Error() string {
	return fmt.Sprintf("internal error in Tokay: %v", e.Cause)
}

// Report returns the message and the stack, for the user to copy into a bug report.
func (e *Error) Report() string {
	return e.Error() + "\n\n" + e.Stack
}

// FromPanic wraps a value that recover returned. Call it from the deferred function, while the stack
// still shows where the panic began. A panic that a Group passed on keeps its first stack.
//
// If TOKAY_LOG_PANICS is set, it also prints the report. A script that drives the window cannot read its banners.
func FromPanic(cause any) *Error {
	passedOn, ok := cause.(*Error)
	if ok {
		return passedOn
	}
	bug := &Error{Cause: cause, Stack: string(debug.Stack())}
	if os.Getenv("TOKAY_LOG_PANICS") != "" {
		fmt.Fprintln(os.Stderr, bug.Report())
	}
	return bug
}

// Find returns the recovered panic that err is or wraps, or nil if there is none.
func Find(err error) *Error {
	found, _ := errors.AsType[*Error](err)
	return found
}

// Catch runs work and returns its error. If work panics, Catch returns an *Error.
func Catch(work func() error) (err error) {
	defer func() {
		cause := recover()
		if cause != nil {
			err = FromPanic(cause)
		}
	}()
	return work()
}

// Catching returns a function that runs work under Catch. It suits errgroup.Group.Go.
func Catching(work func() error) func() error {
	return func() error { return Catch(work) }
}

// Group runs jobs that return no error, each on its own goroutine. The zero value is ready for use.
type Group struct {
	running sync.WaitGroup
	once    sync.Once
	first   error
}

// Go starts a job.
func (g *Group) Go(job func()) {
	g.running.Go(func() {
		err := Catch(func() error {
			job()
			return nil
		})
		if err != nil {
			g.once.Do(func() { g.first = err })
		}
	})
}

// Wait returns when all jobs have ended. If one of them panicked, Wait panics with its *Error,
// as if the job had run on the calling goroutine.
func (g *Group) Wait() {
	g.running.Wait()
	if g.first != nil {
		panic(g.first)
	}
}
