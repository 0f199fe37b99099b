package app

import (
	"errors"
	"io/fs"
	"strings"

	"tokay/internal/crash"
)

// FileError is one line that names a file and what went wrong with it.
// If the cause is a bug in Tokay, the message leaves the file out of it.
type FileError struct {
	Name string
	Err  error
}

func (e *FileError) Error() string {
	bug := crash.Find(e.Err)
	if bug != nil {
		return bug.Error()
	}
	// The system's error names the file again, or a temporary one that the user never saw.
	var cause *fs.PathError
	if errors.As(e.Err, &cause) {
		return e.Name + ": " + strings.Replace(e.Err.Error(), cause.Error(), cause.Err.Error(), 1)
	}
	return e.Name + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *FileError) Unwrap() error { return e.Err }
