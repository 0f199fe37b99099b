package ui

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/model/gecko"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/table"
)

// Open opens a profile in a tab of its own. Call it on the UI goroutine.
func (w *Window) Open(input app.Input) { w.open(input, false, nil) }

// open reads a profile behind a placeholder tab. Unless nil, opened gets the finished page.
func (w *Window) open(input app.Input, salvage bool, opened func(*profilePage)) {
	placeholder := newOpeningPage(w, input)
	options := w.options
	options.Salvage, options.Progress = salvage, placeholder.progress.set
	w.add(placeholder)
	placeholder.reading.start(func(ctx context.Context) func() {
		doc, err := app.Open(ctx, input, options)
		if err != nil {
			return func() {
				w.remove(placeholder)
				w.explainFailure(input, err, opened)
			}
		}
		// The tab may be closed before the document reaches it.
		keep := context.AfterFunc(ctx, doc.Close)
		survey := surveyProfile(doc)
		return func() {
			keep()
			page := newProfilePage(w, doc, survey)
			w.replace(placeholder, page)
			if page.start(); opened != nil {
				opened(page)
			}
		}
	})
}

func (w *Window) explainFailure(input app.Input, err error, opened func(*profilePage)) {
	var archive *gecko.ArchiveError
	switch {
	case errors.As(err, &archive) && input.Path != "":
		w.pickMember(input, archive.Names, opened)
	case errors.Is(err, gecko.ErrCutOff) && input.Path != "":
		w.report(err, choice{"Open the Complete Threads", func() {
			w.notice.hide()
			w.open(input, true, opened)
		}})
	default:
		w.report(err)
	}
}

// pickMember lists the profiles of a zip.
func (w *Window) pickMember(zip app.Input, members []string, opened func(*profilePage)) {
	list := table.New(w.dialogHost, table.Column{Title: "Profile"})
	list.SetRows(table.List(len(members)), func(row int32, _ int) table.Cell { return table.Text(members[row]) }, 0)
	open := func() { w.open(app.Input{Path: zip.Path, Member: members[list.Selected()]}, false, opened) }
	list.OnActivate = func(int32) { w.dialog.accept() }
	w.showDialog(fmt.Sprintf("%s holds %d profiles", zip.Name(), len(members)), fyne.NewSize(640, 320), list.Pane, choice{"Open", open})
	list.Focus()
}

// folderToBrowse is where a file dialog starts.
func (w *Window) folderToBrowse() string {
	if p := w.profile(); p != nil && p.doc.Input.Path != "" {
		if path, err := filepath.Abs(p.doc.Input.Path); err == nil {
			return filepath.Dir(path)
		}
	}
	folder, _ := os.Getwd() // With none, the dialog chooses.
	return folder
}

func (w *Window) askFor(kind filedialog.Kind, title string, chosen func(path string)) {
	w.askPath(filedialog.Request{Kind: kind, Title: title, Start: w.folderToBrowse()}, chosen)
}

func (w *Window) askForProfile(opened func(*profilePage)) {
	w.askFor(filedialog.File, "Open a Profile", func(path string) { w.open(app.ParseInput(path, os.Stdin), false, opened) })
}
