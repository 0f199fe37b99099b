package tempfile

import (
	"fmt"
	"os"

	"golang.org/x/sys/unix"
)

// create prefers O_TMPFILE, because such a file can be given a name later without being copied.
// Some file systems, such as NFS, lack it.
func create(dir string) (*os.File, error) {
	file, err := os.OpenFile(dir, os.O_RDWR|unix.O_TMPFILE, 0o600)
	if err != nil {
		return createUnlinked(dir)
	}
	return file, nil
}

func saveAs(file *os.File, path string) error {
	if err := file.Sync(); err != nil {
		return err
	}
	self := fmt.Sprintf("/proc/self/fd/%d", file.Fd())
	if err := unix.Linkat(unix.AT_FDCWD, self, unix.AT_FDCWD, path, unix.AT_SYMLINK_FOLLOW); err != nil {
		return copyTo(file, path)
	}
	return nil
}
