package overlay

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/task"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/widgets"
)

const separator = string(filepath.Separator)

var acceptLabels = map[filedialog.Kind]string{
	filedialog.File:   "Open",
	filedialog.Folder: "Choose",
	filedialog.Save:   "Save",
}

// pathDialog is a box for a path, over a list of the folder that the path has reached.
type pathDialog struct {
	layer   *Layer
	kind    filedialog.Kind
	chosen  func(path string)
	entry   *controls.Entry
	list    *table.Table
	reading *task.Task

	// names are the entries of folder that are listed. A folder's name ends in a separator.
	folder string
	names  []string
}

// ShowPathDialog asks for a path on a system that has no file dialog. The task reads the disk.
// Unless the user cancels, chosen gets the path.
func (l *Layer) ShowPathDialog(request filedialog.Request, reading *task.Task, chosen func(path string)) {
	start := request.Start
	if request.Kind != filedialog.Save {
		start = asFolder(start)
	}
	d := &pathDialog{layer: l, kind: request.Kind, chosen: chosen, reading: reading}
	d.list = table.New(l.Controls.Host, table.Column{Title: "Name"})
	d.list.OnActivate = d.activate
	d.entry = l.Entry("Type or paste a path", start)
	d.entry.OnChanged = d.listMatches
	handleInDialog := d.entry.OnKey
	d.entry.OnKey = func(key fyne.KeyName) bool {
		if key != fyne.KeyDown {
			return handleInDialog(key)
		}
		d.list.Focus()
		return d.list.Key(key)
	}

	content := controls.Column(d.list.Pane, controls.Row(36, d.entry, d.entry), d.list.Pane)
	accept := widgets.Choice{Label: acceptLabels[d.kind], Do: d.accept}
	l.ShowDialog(request.Title, fyne.NewSize(720, 360), content, accept)
	l.Controls.Canvas.Focus(d.entry)
	d.listMatches(start)
}

func asFolder(path string) string { return strings.TrimSuffix(path, separator) + separator }

func endsInSeparator(name string) bool { return strings.HasSuffix(name, separator) }

// listMatches lists the folder of a path, and in it only the names that the path could still become.
func (d *pathDialog) listMatches(path string) {
	folder, prefix := filepath.Split(path)
	if d.kind == filedialog.Save {
		prefix = ""
	}
	foldersOnly := d.kind == filedialog.Folder
	d.reading.Start(func(context.Context) (func(), error) {
		names, err := listFolder(cmp.Or(folder, "."), prefix, foldersOnly)
		whyEmpty := cmp.Or(report.Sentence(err), "Nothing here starts like that.")
		return func() { d.show(folder, names, whyEmpty) }, nil
	})
}

func (d *pathDialog) show(folder string, names []string, whyEmpty string) {
	d.folder = folder
	d.names = names
	d.list.Empty = whyEmpty
	nameCell := func(row int32, _ int) table.Cell {
		if endsInSeparator(names[row]) {
			return table.Cell{Spans: paint.Inked(names[row], theme.Current().AccentText)}
		}
		return table.Text(names[row])
	}
	d.list.SetRows(table.List(len(names)), nameCell, table.None)
	d.list.SetTopRow(0)
}

// listFolder puts folders first, and leaves out hidden names unless the prefix asks for them.
func listFolder(folder, prefix string, foldersOnly bool) ([]string, error) {
	entries, err := os.ReadDir(folder)
	var folders, files []string
	if err == nil && prefix == "" {
		folders = append(folders, ".."+separator)
	}
	for _, entry := range entries {
		name := entry.Name()
		hidden := prefix == "" && strings.HasPrefix(name, ".")
		switch {
		case hidden || !strings.HasPrefix(name, prefix):
			continue
		case leadsToFolder(folder, entry):
			folders = append(folders, name+separator)
		case !foldersOnly:
			files = append(files, name)
		}
	}
	return slices.Concat(folders, files), err
}

// leadsToFolder reports whether an entry is a folder or a link to one.
func leadsToFolder(parent string, entry os.DirEntry) bool {
	if entry.Type()&os.ModeSymlink == 0 {
		return entry.IsDir()
	}
	info, err := os.Stat(filepath.Join(parent, entry.Name()))
	return err == nil && info.IsDir()
}

// activate enters a folder, or chooses a file.
func (d *pathDialog) activate(row int32) {
	name := d.names[row]
	if !endsInSeparator(name) {
		d.layer.dialog.Accept()
		return
	}
	path := asFolder(filepath.Join(d.folder, name))
	if d.kind == filedialog.Save {
		_, typedName := filepath.Split(d.entry.Text)
		path += typedName
	}
	d.entry.SetText(path)
	d.entry.CursorColumn = len([]rune(path))
}

// wantedPath returns the selected row, or else what is typed. A folder is no file to save.
func (d *pathDialog) wantedPath() string {
	row := d.list.Selected()
	if row == table.None || d.kind == filedialog.Save && endsInSeparator(d.names[row]) {
		return strings.TrimSpace(d.entry.Text)
	}
	return d.folder + d.names[row]
}

// accept hands over the path. It asks first if saving would replace a file.
func (d *pathDialog) accept() {
	path := d.wantedPath()
	if path == "" {
		return
	}
	path = filepath.Clean(path)
	choose := func() { d.chosen(path) }
	askFirst := func() {
		d.layer.Confirm("Replace the file?", path+" exists already.", widgets.Choice{Label: "Replace", Do: choose})
	}
	saving := d.kind == filedialog.Save
	d.reading.Start(func(context.Context) (func(), error) {
		_, err := os.Lstat(path)
		if saving && err == nil {
			return askFirst, nil
		}
		return choose, nil
	})
}
