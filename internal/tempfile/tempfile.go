// Package tempfile makes temporary files that the system deletes when the program ends, however
// it ends. It touches only the folders and paths that it is given.
package tempfile

import (
	"io"
	"math"
	"os"
)

// Create opens an empty file on the file system of a folder. Closing the file deletes it.
func Create(dir string) (*os.File, error) { return create(dir) }

// SaveAs gives the content of such a file a lasting path, which must be new and on the same file
// system. The content is on the disk when SaveAs returns.
func SaveAs(file *os.File, path string) error { return saveAs(file, path) }

func copyTo(file *os.File, path string) error {
	target, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer target.Close()
	if _, err := io.Copy(target, io.NewSectionReader(file, 0, math.MaxInt64)); err != nil {
		return err
	}
	if err := target.Sync(); err != nil {
		return err
	}
	return target.Close()
}
