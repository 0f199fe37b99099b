package ui

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"io"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/commandline"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/widgets"
)

// copyCommands copy the whole view, for a bug report.
func (w *Window) copyCommands() []command.Command {
	hasData := func() bool {
		_, hasData := w.shell.Current().(dataPage)
		return hasData && !w.showsPart()
	}
	hasTable := func() bool { return w.currentTable() != nil && !w.showsPart() }
	hasProfile := w.showsWholeProfile
	return []command.Command{
		{Label: "Copy View as Picture", Key: command.ShiftCtrl(fyne.KeyP), When: hasData, Run: w.copyPicture},
		{Label: "Copy View as Markdown", Key: command.ShiftCtrl(fyne.KeyM), When: hasTable, Run: w.copyMarkdown},
		{Label: "Copy View as Command", Key: command.ShiftCtrl(fyne.KeyK), When: hasProfile, Run: w.copyCommand},
		{Label: "Save View as Picture…", When: hasData, Run: func() { w.takePicture(w.askToSavePicture) }},
	}
}

func (w *Window) copyMarkdown() {
	rows := w.currentTable().InSight()
	rows.Caption = w.caption()
	w.shell.Copy(rows.String())
	w.shell.Announce("Copied " + report.Counted(len(rows.Rows), "row", "rows") + " as Markdown")
}

// caption says what the rows on screen are rows of.
func (w *Window) caption() []string {
	current := w.shell.Current()
	parts := []string{current.Title()}
	profile := w.profile()
	if profile != nil {
		state := profile.State()
		crumbs := profile.Breadcrumbs()
		if state.Marked != viewstate.NoRange {
			crumbs[len(crumbs)-1] += " at " + report.Moment(profile.Document().Profile, state.Marked.Start)
		}
		parts = append(parts, profile.ViewSpec().Title, strings.Join(crumbs, " › "))
		if state.Filters.Search != "" && profile.ViewSpec().Searchable {
			parts = append(parts, "Search: "+state.Filters.Search)
		}
	}
	return append(parts, current.Summary())
}

func (w *Window) copyCommand() {
	profile := w.profile()
	doc := profile.Document()
	snapshot := profile.Snapshot()
	state := profile.State()
	profile.Task("Spelling the command").Start(func(ctx context.Context) (func(), error) {
		spelled, err := commandline.For(ctx, snapshot, state)
		if err != nil {
			return nil, err
		}
		line, err := spelled.Line(doc)
		return func() {
			w.shell.Copy(line)
			w.shell.Announce("Copied a “tokay " + spelled.Words[0] + "” command")
			if spelled.Caveat != "" {
				w.shell.Notice.Show("The command is copied. " + spelled.Caveat)
			}
		}, err
	})
}

func (w *Window) copyPicture() {
	w.takePicture(func(file []byte) {
		w.shell.Scope.Task("Copying the picture").Start(func(context.Context) (func(), error) {
			err := w.writeClipboard(file)
			if err == nil {
				return func() { w.shell.Announce("Copied the picture") }, nil
			}
			save := widgets.Choice{Label: "Save It…", Do: func() {
				w.shell.Notice.Hide()
				w.askToSavePicture(file)
			}}
			return func() { w.shell.Report(fmt.Errorf("the picture could not be copied: %w", err), save) }, nil
		})
	})
}

func (w *Window) askToSavePicture(file []byte) {
	scope := w.shell.Scope
	name := strings.TrimSuffix(w.shell.Current().Title(), ".gz") + ".png"
	scope.AskPath(filedialog.Save, "Save the Picture", name, func(path string) {
		documents := w.documents()
		write := func(to io.Writer) error {
			_, err := to.Write(file)
			return err
		}
		scope.Task("Saving the picture").Start(func(ctx context.Context) (func(), error) {
			err := app.Origins{Documents: documents}.ExportFile(ctx, path, write)
			return func() { scope.Announce("Saved the picture as " + filepath.Base(path)) }, err
		})
	})
}

// takePicture hands done the page on screen as the content of a PNG file.
func (w *Window) takePicture(done func(file []byte)) {
	picture := controls.Picture(w.shell.Current().Object(), w.window.Canvas().Scale())
	w.shell.Scope.Task("").Start(func(context.Context) (func(), error) {
		var file bytes.Buffer
		err := png.Encode(&file, picture)
		return func() { done(file.Bytes()) }, err
	})
}
