package shell

import (
	"slices"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/widgets"
)

// tabStrip shows a tab for each page, once there are several.
type tabStrip struct {
	shell    *Shell
	controls *widgets.Factory
	box      *fyne.Container
	row      *fyne.Container
	// pages and current are those for which the tabs were made.
	pages   []Page
	current Page
}

func newTabStrip(shell *Shell) *tabStrip {
	strip := &tabStrip{shell: shell, controls: widgets.NewFactory(shell.host, shell), row: controls.Row(30, nil)}
	strip.box = controls.Column(nil, strip.row, controls.Rule())
	strip.box.Hide()
	return strip
}

func (t *tabStrip) update() {
	shell := t.shell
	if slices.Equal(t.pages, shell.pages) && t.current == shell.current {
		return
	}
	t.pages = shell.Pages()
	t.current = shell.current
	t.controls.Release()
	t.row.Objects = nil
	for _, page := range t.pages {
		t.addTab(page)
	}
	controls.SetShown(t.box, len(t.pages) > 1)
	controls.Relayout(shell.frame)
	controls.Relayout(t.row)
}

func (t *tabStrip) addTab(page Page) {
	const (
		margins          = 20
		closeButtonWidth = 34
		leastWidth       = 40
	)
	shell := t.shell
	tab := t.controls.Tab(shell.Label(page), func() { shell.Show(page) })
	tab.On = page == t.current
	closeButton := t.controls.IconButton(paint.Cross, "Close (Ctrl+W)", func() { shell.CloseTab(page) })

	room := (shell.frame.Size().Width-margins)/float32(len(t.pages)) - closeButtonWidth
	width := min(tab.MinSize().Width, max(room, leastWidth))
	t.row.Objects = append(t.row.Objects, controls.Wide(width, tab), closeButton)
}
