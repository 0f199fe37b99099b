package libraries

import (
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/table"
	"tokay/ui/internal/view"
)

func askForSymbolFolder(host view.Host) {
	host.AskPath(filedialog.Folder, "Add a Symbol Folder", "", host.AddPath)
}

func askForSymbolFile(host view.Host) {
	host.AskPath(filedialog.File, "Add a Binary, Symbol File or Archive", "", host.AddPath)
}

// folderList is the button and the dialog that manage the paths which are searched for symbols.
type folderList struct {
	host   view.Host
	button *controls.Button
	// list is nil while the dialog is closed.
	list  *table.Table
	paths []string
}

func newFolderList(host view.Host) *folderList {
	f := &folderList{host: host}
	f.button = host.Controls().Button("", "Add, remove, reorder and rescan the folders that are searched", f.open)
	f.update()
	return f
}

// selectedPath returns "" if no path is selected.
func (f *folderList) selectedPath() string {
	row := f.list.Selected()
	if row == table.None {
		return ""
	}
	return f.paths[row]
}

// update follows the document, and keeps the selected path selected.
func (f *folderList) update() {
	paths := f.host.Snapshot().Folders
	f.button.SetText(fmt.Sprintf("Symbol Folders (%d)", len(paths)))
	if f.list != nil {
		selectedRow := slices.Index(paths, f.selectedPath())
		if selectedRow == table.None && len(paths) > 0 {
			selectedRow = 0
		}
		pathCell := func(row int32, _ int) table.Cell { return table.Text(paths[row]) }
		f.list.SetRows(table.List(len(paths)), pathCell, selectedRow)
	}
	f.paths = paths
}

func (f *folderList) open() {
	factory := f.host.Overlays().Controls
	list := table.New(factory.Host, table.Column{Title: "Searched in this order"})
	list.Empty = "No folders yet. The recorded paths, the profile's folder and the system's debug folders " +
		"are always searched."
	buttons := controls.Row(36, nil,
		factory.Button("Add Folder…", "", func() { askForSymbolFolder(f.host) }),
		factory.Button("Add File…", "", func() { askForSymbolFile(f.host) }),
		factory.Button("Remove", "", f.removeSelected),
		factory.Button("Move Up", "", func() { f.moveSelected(-1) }),
		factory.Button("Move Down", "", func() { f.moveSelected(1) }),
		factory.Button("Rescan", "", f.host.Document().Rescan),
	)
	content := controls.Column(list.Pane, buttons, list.Pane)
	dialog := f.host.Overlays().ShowDialog("Symbol Folders", fyne.NewSize(680, 260), content)
	dialog.OnClose = func() { f.list = nil }
	f.list = list
	f.update()
	list.Focus()
}

func (f *folderList) removeSelected() {
	path := f.selectedPath()
	if path != "" {
		f.host.EditDocuments(func(doc *app.Document) error { return doc.RemoveFolder(path) })
	}
}

func (f *folderList) moveSelected(step int) {
	path := f.selectedPath()
	position := max(f.list.SelectedRow()+step, 0)
	if path != "" {
		f.host.EditDocuments(func(doc *app.Document) error { return doc.MoveFolder(path, position) })
	}
}
