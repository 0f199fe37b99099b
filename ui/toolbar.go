package ui

import (
	"slices"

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
	for _, button := range []*controls.Button{t.symbols, t.compare, t.export} {
		button.SetEnabled(t.w.profile() != nil)
	}
	t.title.Update()
}

// tabStrip shows a tab for each page, once there are several.
type tabStrip struct {
	kit
	box, row *fyne.Container
	shown    []page
	current  page
}

func newTabStrip(w *Window) *tabStrip {
	s := &tabStrip{kit: w.newKit(), row: controls.Row(30, nil)}
	s.box = controls.Column(nil, s.row, controls.Rule())
	s.box.Hide()
	return s
}

func (s *tabStrip) update() {
	w := s.w
	if slices.Equal(s.shown, w.pages) && s.current == w.current {
		return
	}
	s.host.Release()
	s.shown, s.current, s.row.Objects = slices.Clone(w.pages), w.current, nil
	const closeButtonRoom = 34
	room := (w.frame.Size().Width-20)/float32(max(len(w.pages), 1)) - closeButtonRoom
	for _, page := range w.pages {
		tab := controls.NewButton(s.host, controls.Tab, page.title(), func() { w.show(page) })
		tab.On = page == w.current
		closer := controls.NewButton(s.host, controls.Link, "", func() { w.closeTab(page) }).WithIcon(paint.Cross)
		s.row.Objects = append(s.row.Objects, controls.Wide(min(tab.MinSize().Width, max(room, 40)), tab), closer.WithTip("Close (Ctrl+W)"))
	}
	controls.SetShown(s.box, len(w.pages) > 1)
	controls.Relayout(w.frame)
	controls.Relayout(s.row)
}
