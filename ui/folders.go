package ui

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/table"
)

// folderList manages the paths that are searched for symbols.
type folderList struct {
	p      *profilePage
	button *controls.Button
	list   *table.Table // nil while its dialog is closed
	paths  []string
}

func newFolderList(p *profilePage) *folderList {
	f := &folderList{p: p}
	f.button = p.button("", "Add, remove, reorder and rescan the folders that are searched", f.open)
	f.update()
	return f
}

func (f *folderList) selected() string {
	if row := f.list.Selected(); row != table.None {
		return f.paths[row]
	}
	return ""
}

func (f *folderList) update() {
	paths := f.p.snapshot.Folders
	f.button.SetText(fmt.Sprintf("Symbol Folders (%d)", len(paths)))
	if f.list != nil {
		row := max(slices.Index(paths, f.selected()), min(0, len(paths)-1))
		f.list.SetRows(table.List(len(paths)), func(row int32, _ int) table.Cell { return table.Text(paths[row]) }, row)
	}
	f.paths = paths
}

func (f *folderList) open() {
	p, tools := f.p, kit{f.p.w, f.p.w.dialogHost}
	onSelected := func(change func(doc *app.Document, path string, row int) error) func() {
		return func() {
			if path, row := f.selected(), f.list.SelectedRow(); path != "" {
				p.w.editAll(func(doc *app.Document) error { return change(doc, path, row) })
			}
		}
	}
	list := table.New(tools.host, table.Column{Title: "Searched in this order"})
	list.Empty = "No folders yet. The recorded paths, the profile's folder and the system's debug folders are always searched."
	buttons := controls.Row(36, nil, tools.button("Add Folder…", "", p.askForSymbolFolder), tools.button("Add File…", "", p.askForSymbolFile),
		tools.button("Remove", "", onSelected(func(doc *app.Document, path string, _ int) error { return doc.RemoveFolder(path) })),
		tools.button("Move Up", "", onSelected(func(doc *app.Document, path string, row int) error { return doc.MoveFolder(path, max(row-1, 0)) })),
		tools.button("Move Down", "", onSelected(func(doc *app.Document, path string, row int) error { return doc.MoveFolder(path, row+1) })),
		tools.button("Rescan", "", p.doc.Rescan))
	p.w.showDialog("Symbol Folders", fyne.NewSize(680, 260), controls.Column(list.Pane, buttons, list.Pane)).onClose = func() { f.list = nil }
	f.list = list
	f.update()
	list.Focus()
}
