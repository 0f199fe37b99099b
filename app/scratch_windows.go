package app

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// createScratch returns a temporary file that the system deletes when it is closed, or when the process dies.
func createScratch() (*os.File, error) {
	path := filepath.Join(os.TempDir(), "tokay-input-"+rand.Text())
	return os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|windows.O_FILE_FLAG_DELETE_ON_CLOSE, 0o600)
}
