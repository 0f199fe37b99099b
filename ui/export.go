package ui

import (
	"context"
	"strings"

	"tokay/app"
	"tokay/ui/internal/compare"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/page"
	"tokay/ui/internal/widgets"
)

// canExport reports whether askToExport has something to offer for the tab on screen.
func (w *Window) canExport() bool {
	if w.profile() != nil {
		return !w.showsPart() && !w.profile().Exporting() && !w.profile().AwaitsUnwinding()
	}
	return w.showsRuns() || w.currentTable() != nil
}

// askToExport saves what the tab on screen holds. For a comparison of two profiles, that is its table.
func (w *Window) askToExport() {
	switch current := w.shell.Current().(type) {
	case *page.Page:
		current.AskToExport()
	case *compare.RunsPage:
		w.shell.ShowMenu(widgets.Below(w.toolbar.exportButton), current.ExportItems()...)
	default:
		w.askToExportTable()
	}
}

// askToExportTable saves as CSV the rows of the table that the user is working in.
func (w *Window) askToExportTable() {
	titles, listRows := w.currentTable().Export()
	documents := w.documents()
	name := strings.TrimSuffix(w.shell.Current().Title(), ".gz") + ".csv"
	w.shell.Scope.AskPath(filedialog.Save, "Export the Table", name, func(path string) {
		w.shell.Export("Exporting the table", path, func(ctx context.Context) error {
			return app.ExportTable(ctx, path, titles, listRows(), documents...)
		})
	})
}
