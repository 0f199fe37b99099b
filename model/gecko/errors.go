package gecko

import (
	"errors"
	"fmt"
)

var (
	// ErrCutOff is the cause of an error for a file that ends too early.
	// Options.Salvage may still open it.
	ErrCutOff = errors.New("the file is cut off")
	// ErrNotProfile is the cause of an error for a file that holds no Gecko profile at all.
	ErrNotProfile = errors.New("not a Gecko profile")
)

// offsetError is a fault at a known place in a profile.
type offsetError struct {
	offset int64 // in bytes, after decompression
	cause  error
}

func (e *offsetError) Error() string { return fmt.Sprintf("byte %d: %v", e.offset, e.cause) }

func (e *offsetError) Unwrap() error { return e.cause }

// ArchiveError is the error for a zip that holds several profiles.
type ArchiveError struct {
	Names []string // of the members that are profiles, in the zip's order
}

func (e *ArchiveError) Error() string {
	return fmt.Sprintf("the zip holds %d profiles, such as %q", len(e.Names), e.Names[0])
}
