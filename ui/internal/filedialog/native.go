//go:build windows || darwin

package filedialog

import (
	"errors"
	"path/filepath"

	"github.com/sqweek/dialog"
)

// Ask waits for the user's answer, which is empty if they cancel.
func Ask(request Request) (path string, err error) {
	switch request.Kind {
	case Folder:
		path, err = dialog.Directory().Title(request.Title).SetStartDir(request.Start).Browse()
	case Save:
		folder, name := filepath.Split(request.Start)
		path, err = dialog.File().Title(request.Title).SetStartDir(folder).SetStartFile(name).Save()
	default:
		path, err = dialog.File().Title(request.Title).SetStartDir(request.Start).Load()
	}
	if errors.Is(err, dialog.ErrCancelled) {
		return "", nil
	}
	return path, err
}
