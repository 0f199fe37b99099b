package ui

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

// askSystemForPath uses the system's dialog, or else our own. Unless the user cancels,
// chosen gets the path on the UI goroutine.
func (w *Window) askSystemForPath(request filedialog.Request, chosen func(string)) {
	// This is no task, since the window must be able to quit while the dialog is up.
	go func() {
		path, err := filedialog.Ask(request)
		w.workers.post(func() {
			if err != nil {
				w.showPathDialog(request, chosen)
			} else if path != "" {
				chosen(path)
			}
		})
	}()
}

// pathDialog is a box for a path, over a list of the folder that the path has reached.
type pathDialog struct {
	w       *Window
	request filedialog.Request
	entry   *controls.Entry
	list    *table.Table
	listing *task
	folder  string
	// names are those in the list. A folder's ends in a separator.
	names []string
}

const separatorInPaths = string(filepath.Separator)

func (w *Window) showPathDialog(request filedialog.Request, chosen func(string)) {
	start := request.Start
	if request.Kind != filedialog.Save {
		start = strings.TrimSuffix(start, separatorInPaths) + separatorInPaths
	}
	d := &pathDialog{w: w, request: request, entry: w.newDialogEntry("Type or paste a path", start), listing: w.workers.task(w.ctx, "")}
	d.list = table.New(w.dialogHost, table.Column{Title: "Name"})
	d.list.OnActivate = d.activate
	d.entry.OnChanged = d.follow
	dialogKey := d.entry.OnKey
	d.entry.OnKey = func(key fyne.KeyName) bool {
		if key == fyne.KeyDown {
			d.list.Focus()
			return d.list.Key(key)
		}
		return dialogKey(key)
	}
	verb := [...]string{filedialog.File: "Open", filedialog.Folder: "Choose", filedialog.Save: "Save"}[request.Kind]
	w.showDialog(request.Title, fyne.NewSize(720, 360), controls.Column(d.list.Pane, controls.Row(36, d.entry, d.entry), d.list.Pane),
		choice{verb, func() { d.accept(chosen) }})
	w.host.Canvas.Focus(d.entry)
	d.follow(start)
}

// follow lists the folder of a path, and in it only the names that the path could still become.
func (d *pathDialog) follow(path string) {
	folder, prefix := filepath.Split(path)
	kind := d.request.Kind
	if kind == filedialog.Save {
		prefix = ""
	}
	d.listing.start(func(context.Context) func() {
		names, err := listFolder(cmp.Or(folder, "."), prefix, kind == filedialog.Folder)
		return func() {
			d.folder, d.names, d.list.Empty = folder, names, cmp.Or(sentence(err), "Nothing here starts like that.")
			d.list.SetRows(table.List(len(names)), func(row int32, _ int) table.Cell {
				if strings.HasSuffix(names[row], separatorInPaths) {
					return table.Cell{Spans: paint.Inked(names[row], theme.Current().AccentText)}
				}
				return table.Text(names[row])
			}, table.None)
			d.list.SetTopRow(0)
		}
	})
}

// listFolder puts folders first, and leaves out hidden names unless the prefix asks for them.
func listFolder(folder, prefix string, foldersOnly bool) ([]string, error) {
	entries, err := os.ReadDir(folder)
	var folders, files []string
	if err == nil && prefix == "" {
		folders = []string{".." + separatorInPaths}
	}
	for _, entry := range entries {
		name := entry.Name()
		switch {
		case !strings.HasPrefix(name, prefix), prefix == "" && strings.HasPrefix(name, "."):
		case entry.IsDir(), entry.Type()&os.ModeSymlink != 0 && isPlainFolder(filepath.Join(folder, name)):
			folders = append(folders, name+separatorInPaths)
		case !foldersOnly:
			files = append(files, name)
		}
	}
	return slices.Concat(folders, files), err
}

// activate enters a folder, or chooses a file.
func (d *pathDialog) activate(row int32) {
	if !strings.HasSuffix(d.names[row], separatorInPaths) {
		d.w.dialog.accept()
		return
	}
	path := strings.TrimSuffix(filepath.Join(d.folder, d.names[row]), separatorInPaths) + separatorInPaths
	if d.request.Kind == filedialog.Save {
		_, name := filepath.Split(d.entry.Text)
		path += name
	}
	d.entry.SetText(path)
	d.entry.CursorColumn = len([]rune(path))
}

// accept takes the selected row, or else what is typed, and asks before a file is replaced.
func (d *pathDialog) accept(chosen func(string)) {
	path, saving := strings.TrimSpace(d.entry.Text), d.request.Kind == filedialog.Save
	if row := d.list.Selected(); row != table.None && (!saving || !strings.HasSuffix(d.names[row], separatorInPaths)) {
		path = d.folder + d.names[row]
	}
	if path == "" {
		return
	}
	d.listing.start(func(context.Context) func() {
		path := filepath.Clean(path)
		_, err := os.Lstat(path)
		return func() {
			if saving && err == nil {
				d.w.confirm("Replace the file?", path+" exists already.", choice{"Replace", func() { chosen(path) }})
			} else {
				chosen(path)
			}
		}
	})
}
