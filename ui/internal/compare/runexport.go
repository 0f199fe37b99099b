package compare

import (
	"context"
	"io"
	"path/filepath"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/ui/internal/command"
	"tokay/ui/internal/filedialog"
)

// runExport is one format in which a comparison of runs can be saved.
type runExport struct {
	label, extension string
	write            func(*report.RunComparison, io.Writer) error
}

var runExports = []runExport{
	{"Functions as CSV…", ".csv", (*report.RunComparison).WriteCSV},
	{"Everything as JSON…", ".json", (*report.RunComparison).WriteJSON},
}

// RunExportCommands save the comparison of runs that is on screen.
func RunExportCommands() []command.For[*RunsPage] {
	var commands []command.For[*RunsPage]
	for _, format := range runExports {
		commands = append(commands, command.For[*RunsPage]{
			Label: format.label,
			When:  func(p *RunsPage) bool { return p.comparison != nil },
			Run:   func(p *RunsPage) { p.askToExport(format) },
		})
	}
	return commands
}

func (p *RunsPage) exportItems() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, format := range runExports {
		item := fyne.NewMenuItem(format.label, func() { p.askToExport(format) })
		item.Disabled = p.comparison == nil
		items = append(items, item)
	}
	return items
}

func (p *RunsPage) askToExport(format runExport) {
	comparison := p.comparison
	sets := []*app.RunSet{p.compared[0].RunSet, p.compared[1].RunSet}
	write := func(w io.Writer) error { return format.write(comparison, w) }
	p.AskPath(filedialog.Save, "Export the Comparison", "comparison"+format.extension, func(path string) {
		// The window's scope lets the export outlive the tab.
		scope := p.window.Scope
		scope.Task("Exporting the comparison").Start(func(ctx context.Context) (func(), error) {
			err := app.ExportFromRuns(ctx, path, write, sets...)
			return func() { scope.Announce("Exported to " + filepath.Base(path)) }, err
		})
	})
}
