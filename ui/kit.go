package ui

import (
	"fyne.io/fyne/v2"

	"tokay/app/settings"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
)

// kit makes the controls of one page, on a host that lets go of them all when the page closes.
type kit struct {
	w    *Window
	host *controls.Host
}

func (w *Window) newKit() kit { return kit{w, w.host.Branch()} }

func (k kit) button(text, tip string, onTap func()) *controls.Button {
	return controls.NewButton(k.host, controls.Outlined, text, onTap).WithTip(tip)
}

// newSplit returns a split whose position is remembered under a name.
func (k kit) newSplit(name string, edge controls.Edge, extent float32, panel, content fyne.CanvasObject) *controls.Split {
	if saved, ok := k.w.store.Get().Splits[name]; ok {
		extent = float32(saved)
	}
	split := controls.NewSplit(k.host, edge, extent, panel, content)
	split.OnMoved = func() {
		moved := float64(split.Extent)
		k.w.save(func(s *settings.Settings) { s.Splits[name] = moved })
	}
	return split
}

// newTable returns a table whose column widths are remembered under a name.
func (k kit) newTable(name string, columns ...table.Column) *table.Table {
	t := table.New(k.host, columns...)
	t.SetWidths(k.w.store.Get().Columns[name])
	t.OnResized = func() {
		widths := t.Widths()
		k.w.save(func(s *settings.Settings) { s.Columns[name] = widths })
	}
	return t
}

// newDropDown returns a button that opens a menu.
func (k kit) newDropDown(items func() []*fyne.MenuItem) *controls.Button {
	button := controls.NewButton(k.host, controls.Outlined, "", nil).WithIcon(paint.PointDown)
	button.OnTap = func() { k.w.showMenu(below(button), items()...) }
	return button
}

func checkedItem(label string, checked bool, action func()) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Checked: checked, Action: action}
}

// swapIn makes an object the one content of a slot. What was there must not keep the keyboard.
func (k kit) swapIn(slot *fyne.Container, content fyne.CanvasObject) {
	if len(slot.Objects) == 1 && slot.Objects[0] == content {
		return
	}
	if _, typing := k.host.Canvas.Focused().(*controls.Entry); (!typing || slot == k.w.body) && len(slot.Objects) > 0 && !k.w.covered() {
		k.host.Canvas.Unfocus()
	}
	slot.Objects = []fyne.CanvasObject{content}
	slot.Refresh()
}
