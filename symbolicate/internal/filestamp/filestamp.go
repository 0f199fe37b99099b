// Package filestamp tells whether a file is still the one that an earlier process saw, without reading it.
package filestamp

import (
	"fmt"
	"os"
	"time"
)

// coarsestClock is the step of the times on a FAT file system.
const coarsestClock = 2 * time.Second

// Of returns a text that changes whenever the file is written to or replaced. It is empty if that cannot
// be promised, because the file is so new that a further change might leave its time as it is.
func Of(file *os.File) string {
	stat, err := file.Stat()
	if err != nil || time.Since(stat.ModTime()).Abs() < coarsestClock {
		return ""
	}
	identity, err := identityOf(file)
	if err != nil {
		return ""
	}
	return fmt.Sprint(stat.Size(), stat.ModTime().UnixNano(), identity)
}

// At is Of for a path.
func At(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	return Of(file)
}
