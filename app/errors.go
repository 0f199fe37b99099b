package app

import (
	"errors"
	"io/fs"
	"strings"
)

// FileError is one line that names a file and what went wrong with it.
type FileError struct {
	Name string
	Err  error
}

func (e *FileError) Error() string {
	// The system's error names the file again, or a temporary one that the user never saw.
	var cause *fs.PathError
	if errors.As(e.Err, &cause) {
		return e.Name + ": " + strings.Replace(e.Err.Error(), cause.Error(), cause.Err.Error(), 1)
	}
	return e.Name + ": " + e.Err.Error()
}

// Unwrap returns the cause.
func (e *FileError) Unwrap() error { return e.Err }
