package breakpad

import (
	"bytes"
	"io"
)

// IsWhole reports whether a file ends where a line does. The format has no mark for its end, so
// a file that was cut off between two lines looks whole.
func IsWhole(r io.ReaderAt, size int64) bool {
	// Two bytes hold a line feed in UTF-16 of either byte order.
	tail := make([]byte, 2)
	count, _ := r.ReadAt(tail, size-2)
	return count == len(tail) && bytes.HasSuffix(bytes.TrimRight(tail, "\x00"), []byte("\n"))
}
