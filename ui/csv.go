package ui

import (
	"context"
	"path/filepath"
	"strings"

	"tokay/app"
	"tokay/ui/internal/filedialog"
)

// askToExportTable saves as CSV the rows of the table that the user is working in.
func (w *Window) askToExportTable() {
	scope := w.shell.Scope
	titles, listRows := w.currentTable().Export()
	documents := w.documents()
	name := strings.TrimSuffix(w.shell.Current().Title(), ".gz") + ".csv"
	scope.AskPath(filedialog.Save, "Export the Table", name, func(path string) {
		scope.Task("Exporting the table").Start(func(ctx context.Context) (func(), error) {
			err := app.ExportTable(ctx, path, titles, listRows(), documents...)
			return func() { scope.Announce("Exported to " + filepath.Base(path)) }, err
		})
	})
}
