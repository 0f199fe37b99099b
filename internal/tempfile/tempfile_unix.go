//go:build unix && !linux

package tempfile

import "os"

func create(dir string) (*os.File, error) { return createUnlinked(dir) }

func saveAs(file *os.File, path string) error { return copyTo(file, path) }
