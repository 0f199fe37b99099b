// Package widgets makes the controls that need the window's help: tables and splits that remember
// their sizes, drop-down buttons and search boxes. It also has the banner and the side panel.
//
// It builds on controls and table, and knows no profile and no view.
package widgets

import (
	"slices"

	"fyne.io/fyne/v2"

	"tokay/app/settings"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
)

// SearchWidth is the width of a search box.
const SearchWidth = 210

// Window is what a Factory needs of the window.
type Window interface {
	Settings() settings.Settings
	SaveSettings(change func(*settings.Settings))
	// ShowMenu opens a pop-up menu at a position on the canvas.
	ShowMenu(at fyne.Position, items ...*fyne.MenuItem)
	// FocusPage gives the keyboard to the page on screen.
	FocusPage()
}

// Factory makes the controls of one page. Release lets go of them all when the page closes.
type Factory struct {
	*controls.Host
	window Window
}

// NewFactory returns a factory whose controls are released apart from the host's others.
func NewFactory(host *controls.Host, window Window) *Factory {
	return &Factory{Host: host.Branch(), window: window}
}

// Branch returns a factory whose controls are released apart from this one's.
func (f *Factory) Branch() *Factory { return NewFactory(f.Host, f.window) }

// Button returns a push button. The tooltip may be empty.
func (f *Factory) Button(text, tip string, onTap func()) *controls.Button {
	return controls.NewButton(f.Host, controls.Outlined, text, onTap).WithTip(tip)
}

// Toggle returns a button that looks switched on or off.
func (f *Factory) Toggle(text, tip string, onTap func()) *controls.Button {
	return controls.NewButton(f.Host, controls.Toggle, text, onTap).WithTip(tip)
}

// Tab returns a button for a row of tabs.
func (f *Factory) Tab(text string, onTap func()) *controls.Button {
	return controls.NewButton(f.Host, controls.Tab, text, onTap)
}

// IconButton returns a button that is only an icon, and so needs a tooltip.
func (f *Factory) IconButton(icon paint.Icon, tip string, onTap func()) *controls.Button {
	return controls.NewButton(f.Host, controls.Link, "", onTap).WithIcon(icon).WithTip(tip)
}

// DropDown returns a button that opens a menu of whatever items returns then.
func (f *Factory) DropDown(tip string, items func() []*fyne.MenuItem) *controls.Button {
	button := f.Button("", tip, nil).WithIcon(paint.PointDown)
	button.OnTap = func() { f.window.ShowMenu(Below(button), items()...) }
	button.OnKey = func(key fyne.KeyName) bool {
		opens := key == fyne.KeySpace || key == fyne.KeyReturn || key == fyne.KeyDown
		if opens && !button.Disabled {
			f.showMenuForKeyboard(Below(button), items()...)
		}
		return opens
	}
	return button
}

// showMenuForKeyboard opens a pop-up menu in which the checked item, or else the first, is already highlighted.
func (f *Factory) showMenuForKeyboard(at fyne.Position, items ...*fyne.MenuItem) {
	f.window.ShowMenu(at, items...)
	checked := slices.IndexFunc(items, func(item *fyne.MenuItem) bool { return item.Checked })
	// Fyne can highlight an item only by stepping to it, and steps over those that cannot be chosen.
	steps := 1
	for _, item := range items[:max(checked, 0)] {
		if !item.Disabled && !item.IsSeparator {
			steps++
		}
	}
	for range steps {
		f.Canvas.Focused().TypedKey(&fyne.KeyEvent{Name: fyne.KeyDown})
	}
}

// Below returns the position on the canvas at which an object's drop-down menu opens.
func Below(object fyne.CanvasObject) fyne.Position {
	corner := fyne.CurrentApp().Driver().AbsolutePositionForObject(object)
	return corner.AddXY(0, object.Size().Height+2)
}

// Hint returns a label with a fixed, dim text.
func (f *Factory) Hint(text string) *controls.Label { return controls.NewHint(f.Host, text) }

// Sheet returns a scrolling page of text, which asks compose for its content whenever it is painted.
func (f *Factory) Sheet(compose func(*controls.Page)) *controls.Sheet {
	return controls.NewSheet(f.Host, compose)
}

// SearchBox returns a text box that Escape clears, and that Enter or Down leaves for the page.
func (f *Factory) SearchBox(placeholder string, onChanged func(text string)) *controls.Entry {
	box := controls.NewEntry(f.Host, placeholder)
	box.OnChanged = onChanged
	box.OnKey = func(key fyne.KeyName) bool {
		switch key {
		case fyne.KeyEscape:
			box.SetText("")
			f.window.FocusPage()
		case fyne.KeyReturn, fyne.KeyDown:
			f.window.FocusPage()
		default:
			return false
		}
		return true
	}
	return box
}

// Split returns a split whose position is saved in the settings under a name.
// The extent is the panel's size until the user has changed it.
func (f *Factory) Split(
	name string, edge controls.Edge, extent float32, panel, content fyne.CanvasObject,
) *controls.Split {
	saved, ok := f.window.Settings().Splits[name]
	if ok {
		extent = float32(saved)
	}
	split := controls.NewSplit(f.Host, edge, extent, panel, content)
	split.OnMoved = func() {
		moved := float64(split.Extent)
		f.window.SaveSettings(func(s *settings.Settings) { s.Splits[name] = moved })
	}
	return split
}

// GrowingSplit is Split for a panel whose size follows the window's until the user has changed it.
func (f *Factory) GrowingSplit(
	name string, edge controls.Edge, extent func() float32, panel, content fyne.CanvasObject,
) *controls.Split {
	split := f.Split(name, edge, extent(), panel, content)
	_, isSaved := f.window.Settings().Splits[name]
	if !isSaved {
		split.Natural = extent
	}
	return split
}

// Table returns a table whose column widths are saved in the settings under a name.
func (f *Factory) Table(name string, columns ...table.Column) *table.Table {
	list := table.New(f.Host, columns...)
	list.SetWidths(f.window.Settings().Columns[name])
	list.OnResized = func() {
		widths := list.Widths()
		f.window.SaveSettings(func(s *settings.Settings) { s.Columns[name] = widths })
	}
	return list
}

// SwapIn makes an object the one content of a slot. What was there loses the keyboard. A text box
// outside the slot keeps it, and so does a dialog or a menu that lies over the window.
func (f *Factory) SwapIn(slot *fyne.Container, content fyne.CanvasObject) {
	if len(slot.Objects) == 1 && slot.Objects[0] == content {
		return
	}
	_, typing := f.Canvas.Focused().(*controls.Entry)
	covered := f.Canvas.Overlays().Top() != nil
	if len(slot.Objects) > 0 && !typing && !covered {
		f.Canvas.Unfocus()
	}
	slot.Objects = []fyne.CanvasObject{content}
	slot.Refresh()
}
