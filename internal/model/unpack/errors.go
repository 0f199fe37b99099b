package unpack

import (
	"errors"
	"fmt"
)

var (
	// ErrCutOff is the cause of an error for a file that ends too early.
	ErrCutOff = errors.New("the file is cut off")
	// ErrNotProfile is the cause of an error for a file that holds no profile at all.
	ErrNotProfile = errors.New("not a profile that Tokay reads")
)

// At returns an error that gives the place of a fault, in bytes after unpacking.
// Its Unwrap method returns cause.
func At(offset int64, cause error) error { return fmt.Errorf("byte %d: %w", offset, cause) }

// OverLimit returns the error for input that has passed one of the limits in docs/formats.md.
func OverLimit(limit int64, what string) error {
	return fmt.Errorf("over the limit of %d %s", limit, what)
}

// SalvageWarning words the warning for a profile that was opened although it is cut off.
func SalvageWarning(cutOff error, threads int) string {
	return fmt.Sprintf("%v; only its complete threads (%d) are shown", cutOff, threads)
}

// ArchiveError is the error for a zip that holds several profiles.
type ArchiveError struct {
	Names []string // of the members that are profiles, in the zip's order
}

func (e *ArchiveError) Error() string {
	return fmt.Sprintf("the zip holds %d profiles, such as %q", len(e.Names), e.Names[0])
}
