package ui

import (
	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// toolbar has the main actions, around the title of the page on screen.
type toolbar struct {
	window        *Window
	row           *fyne.Container
	title         *controls.Label
	symbolsButton *controls.Button
	compareButton *controls.Button
	exportButton  *controls.Button
}

func newToolbar(w *Window) *toolbar {
	factory := w.shell.Scope.Controls()
	t := &toolbar{window: w}
	openButton := factory.Button("Open", "Open a profile or a workspace (Ctrl+O)", w.askToOpen)
	t.symbolsButton = factory.Button("Add Symbols", "Search a folder for source maps, binaries and symbols", func() {
		w.profile().AskPath(filedialog.Folder, "Add a Symbol Folder", "", w.profile().AddPath)
	})
	t.compareButton = factory.Button("Compare", "Compare two profiles, ranges or threads", w.askToCompare)
	t.exportButton = factory.Button("Export", "Save the profile with its names, a report or the comparison (Ctrl+E)",
		w.askToExport).Primary()
	t.title = controls.NewLabel(factory.Host, t.titleSpans)
	t.title.Align = fyne.TextAlignCenter
	t.row = controls.Row(32, t.title, openButton, t.symbolsButton, t.compareButton, t.title, t.exportButton)
	return t
}

func (t *toolbar) titleSpans(palette *theme.Palette) []paint.Span {
	current := t.window.shell.Current()
	return []paint.Span{
		{Text: current.Title(), Font: paint.Bold},
		{Text: "   " + report.Joined(t.window.workspaceName(t.window.profile()), current.Subtitle()), Ink: palette.Dim},
	}
}

func (t *toolbar) update() {
	profile := t.window.profile()
	t.symbolsButton.SetEnabled(profile != nil)
	t.compareButton.SetEnabled(t.window.showsWholeProfile())
	t.exportButton.SetEnabled(t.window.canExport())
	t.title.Update()
}
