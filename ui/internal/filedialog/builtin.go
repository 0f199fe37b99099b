package filedialog

import (
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/widget"
)

// showBuiltIn offers a box for a path, which Fyne's dialogs lack, with one of them behind Browse.
func showBuiltIn(window fyne.Window, request Request, chosen func(string)) {
	path := widget.NewEntry()
	path.SetPlaceHolder("Type or paste a path")
	if request.Kind == Save {
		path.SetText(request.Start)
		path.CursorColumn = len([]rune(request.Start))
	}
	accept := func() {
		if typed := strings.TrimSpace(path.Text); typed != "" && request.Kind == Save {
			confirmReplacing(window, typed, chosen)
		} else if typed != "" {
			chosen(typed)
		}
	}
	var box *dialog.ConfirmDialog
	browse := widget.NewButton("Browse…", func() {
		browse(window, request, func(picked string) {
			if request.Kind == Save {
				path.SetText(filepath.Join(picked, filepath.Base(path.Text)))
			} else {
				path.SetText(picked)
				box.Confirm()
			}
		})
	})
	verb := [...]string{File: "Open", Folder: "Choose", Save: "Save"}[request.Kind]
	box = dialog.NewCustomConfirm(request.Title, verb, "Cancel", container.NewVBox(container.NewBorder(nil, nil, nil, browse, path)), func(ok bool) {
		if ok {
			accept()
		}
	}, window)
	path.OnSubmitted = func(string) { box.Confirm() }
	box.Resize(fyne.NewSize(620, 0))
	box.Show()
	window.Canvas().Focus(path)
}

// browse picks a file, or else a folder.
func browse(window fyne.Window, request Request, picked func(string)) {
	picker := dialog.NewFolderOpen(func(folder fyne.ListableURI, _ error) {
		if folder != nil {
			picked(folder.Path())
		}
	}, window)
	start := request.Start
	switch request.Kind {
	case Save:
		start = filepath.Dir(start)
	case File:
		picker = dialog.NewFileOpen(func(file fyne.URIReadCloser, _ error) {
			if file != nil {
				file.Close()
				picked(file.URI().Path())
			}
		}, window)
	}
	if folder, err := storage.ListerForURI(storage.NewFileURI(start)); err == nil {
		picker.SetLocation(folder)
	}
	picker.SetView(dialog.ListView)
	picker.Show()
	picker.Resize(window.Canvas().Size().SubtractWidthHeight(240, 140))
}

func confirmReplacing(window fyne.Window, path string, chosen func(string)) {
	if _, err := os.Lstat(path); err != nil {
		chosen(path)
		return
	}
	question := dialog.NewConfirm("Replace the file?", filepath.Base(path)+" already exists.", func(ok bool) {
		if ok {
			chosen(path)
		}
	}, window)
	question.SetConfirmText("Replace")
	question.SetDismissText("Cancel")
	question.Show()
}
