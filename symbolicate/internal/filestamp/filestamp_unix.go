//go:build unix

package filestamp

import (
	"os"

	"golang.org/x/sys/unix"
)

// identityOf holds what a copy that keeps the size and the time of modification cannot keep.
func identityOf(file *os.File) (any, error) {
	var stat unix.Stat_t
	err := unix.Fstat(int(file.Fd()), &stat)
	return []any{stat.Ino, stat.Ctim.Nano()}, err
}
