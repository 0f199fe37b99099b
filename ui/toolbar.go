package ui

import (
	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

type toolbar struct {
	w                        *Window
	row                      *fyne.Container
	title                    *controls.Label
	symbols, compare, export *controls.Button
}

func newToolbar(w *Window) *toolbar {
	t := &toolbar{w: w}
	button := kit{w, w.host}.button
	t.symbols = button("Add Symbols", "Search a folder for binaries and symbol files", func() { w.profile().askForSymbolFolder() })
	t.compare = button("Compare", "Compare two profiles, ranges or threads", w.askToCompare)
	t.export = button("Export", "Save the profile with its names (Ctrl+E)", func() { w.profile().askToExport() }).Primary()
	t.title = controls.NewLabel(w.host, func(p *theme.Palette) []paint.Span {
		return []paint.Span{{Text: w.current.title(), Font: paint.Bold}, {Text: "   " + w.current.subtitle(), Ink: p.Dim}}
	})
	t.title.Align = fyne.TextAlignCenter
	t.row = controls.Row(36, t.title, button("Open", "Open a profile (Ctrl+O)", func() { w.askForProfile(nil) }),
		t.symbols, t.compare, t.title, t.export)
	return t
}

func (t *toolbar) update() {
	p := t.w.profile()
	t.symbols.SetEnabled(p != nil)
	t.compare.SetEnabled(p != nil)
	t.export.SetEnabled(p != nil && !p.exporting())
	t.title.Update()
}
