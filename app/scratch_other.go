//go:build !windows

package app

import "os"

// createScratch returns a temporary file that the system deletes when it is closed, or when the process dies.
func createScratch() (*os.File, error) {
	file, err := os.CreateTemp("", "tokay-input-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		file.Close()
		return nil, err
	}
	return file, nil
}
