package ui

import (
	"slices"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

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
		tab := controls.NewButton(s.host, controls.Tab, w.label(page), func() { w.show(page) })
		tab.On = page == w.current
		closer := controls.NewButton(s.host, controls.Link, "", func() { w.closeTab(page) }).WithIcon(paint.Cross)
		s.row.Objects = append(s.row.Objects, controls.Wide(min(tab.MinSize().Width, max(room, 40)), tab), closer.WithTip("Close (Ctrl+W)"))
	}
	controls.SetShown(s.box, len(w.pages) > 1)
	controls.Relayout(w.frame)
	controls.Relayout(s.row)
}
