package shell

import (
	"os"
	"path/filepath"

	"tokay/internal/crash"
	"tokay/ui/internal/filedialog"
)

// askSystemForPath uses the system's file dialog, or our own if there is none.
func (s *Shell) askSystemForPath(request filedialog.Request, chosen func(path string)) {
	// This is no task, because the window must be able to quit while the dialog is up.
	go func() {
		var path string
		err := crash.Catch(func() (err error) {
			path, err = filedialog.Ask(request)
			return err
		})
		s.Workers.Post(func() {
			switch {
			case crash.Find(err) != nil:
				s.Report(err)
			case err != nil:
				s.AskPathOurselves(request, chosen)
			case path != "":
				chosen(path)
			}
		})
	}()
}

// AskPathOurselves asks for a path in a dialog of Tokay's own.
func (s *Shell) AskPathOurselves(request filedialog.Request, chosen func(path string)) {
	s.Overlays.ShowPathDialog(request, s.Scope.Task(""), chosen)
}

// pathToSuggest returns a name, which may be empty, in the folder of the profile on screen
// or else in the working folder.
func (s *Shell) pathToSuggest(name string) string {
	folder, _ := os.Getwd() // With no folder, the dialog chooses one.
	doc := documentOf(s.current)
	if doc != nil && doc.Input.Path != "" {
		path, err := filepath.Abs(doc.Input.Path)
		if err == nil {
			folder = filepath.Dir(path)
		}
	}
	return filepath.Join(folder, name)
}
