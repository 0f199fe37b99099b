// Package filedialog asks the user for paths, through the system's own dialog where there
// is one. It never opens a file: Fyne's save dialog empties its target before anyone writes.
package filedialog

import (
	"errors"

	"fyne.io/fyne/v2"
)

// Kind is what is asked for.
type Kind uint8

// The kinds.
const (
	File Kind = iota
	Folder
	Save
)

// Request is a question for the user.
type Request struct {
	Kind  Kind
	Title string
	// Start is the folder to begin in or, for Save, the path to suggest.
	Start string
}

var errNoNativeDialog = errors.New("the system has no file dialog")

// Ask shows a dialog and returns at once. Unless the user cancels, chosen gets the
// path on the UI goroutine.
func Ask(window fyne.Window, request Request, chosen func(path string)) {
	go func() {
		path, err := askNative(request)
		fyne.Do(func() {
			if err != nil {
				showBuiltIn(window, request, chosen)
			} else if path != "" {
				chosen(path)
			}
		})
	}()
}
