package atomicfile

import (
	"crypto/rand"
	"os"
	"path/filepath"
)

// draft is a file that is being written. Where the system allows, it has no name until it is
// finished, so that nothing is left of it even if the process is killed.
type draft struct {
	file    *os.File
	path    string
	unnamed bool
}

func newDraft(dir string) (*draft, error) {
	path := filepath.Join(dir, ".tokay-"+rand.Text()+".tmp")
	file, err := createUnnamed(dir)
	if err == nil {
		return &draft{file: file, path: path, unnamed: true}, nil
	}
	file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return nil, err
	}
	return &draft{file: file, path: path}, nil
}

// finish closes the draft, and leaves it at its path.
func (d *draft) finish() error {
	if d.unnamed {
		if err := giveName(d.file, d.path); err != nil {
			return err
		}
	}
	return d.file.Close()
}

// discard removes the draft, unless it has been moved away.
func (d *draft) discard() {
	d.file.Close()
	os.Remove(d.path)
}
