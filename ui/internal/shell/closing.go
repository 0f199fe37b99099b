package shell

import (
	"context"
	"path/filepath"
	"slices"

	"tokay/ui/internal/task"
	"tokay/ui/internal/widgets"
)

// Export writes a file in the background. The export outlives every tab, and quitting asks before it stops it.
func (s *Shell) Export(label, path string, write func(context.Context) error) {
	writing := s.Scope.Task(label)
	writing.Start(func(ctx context.Context) (func(), error) {
		err := write(ctx)
		return func() { s.Announce("Exported to " + filepath.Base(path)) }, err
	})
	hasEnded := func(earlier *task.Task) bool { return !earlier.Busy() }
	s.exports = slices.DeleteFunc(s.exports, hasEnded)
	s.exports = append(s.exports, writing)
}

// CloseTab closes a page at the user's request. It asks first if that would lose any work.
func (s *Shell) CloseTab(page Page) {
	s.options.BeforeClosing([]Page{page}, func() {
		s.confirmIfExporting(isExporting(page), func() { s.Remove(page) })
	})
}

// ConfirmQuitting calls quit at once or, if quitting would lose any work, when the user has agreed.
func (s *Shell) ConfirmQuitting(quit func()) {
	s.options.BeforeClosing(s.Pages(), func() {
		exporting := slices.ContainsFunc(s.pages, isExporting) || slices.ContainsFunc(s.exports, (*task.Task).Busy)
		s.confirmIfExporting(exporting, quit)
	})
}

func (s *Shell) confirmIfExporting(exporting bool, proceed func()) {
	if !exporting {
		proceed()
		return
	}
	s.Overlays.Confirm("An export is still running", "Closing stops it. A file that it was to replace stays as it is.",
		widgets.Choice{Label: "Stop and Close", Do: proceed})
}

func isExporting(page Page) bool {
	withDocument, ok := page.(documentPage)
	return ok && !page.scope().Closed() && withDocument.Exporting()
}
