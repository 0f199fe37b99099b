package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// dialog is a box over the window that the user asked for. Background work goes on behind it.
type dialog struct {
	w       *Window
	popUp   *widget.PopUp
	choices []choice
	leave   *controls.Button
	// onClose, if set, is called however the dialog ends.
	onClose func()
}

// showDialog shows content of at least a size. Each choice closes the dialog; the first is the
// default. Escape and the button that is always added close it and do nothing.
func (w *Window) showDialog(title string, size fyne.Size, content fyne.CanvasObject, choices ...choice) *dialog {
	if w.dialog != nil {
		w.dialog.close()
	}
	d := &dialog{w: w, choices: choices}
	heading := controls.NewLabel(w.dialogHost, func(*theme.Palette) []paint.Span { return []paint.Span{{Text: title, Font: paint.Title}} })
	d.leave = controls.NewButton(w.dialogHost, controls.Outlined, "Cancel", d.close)
	if len(choices) == 0 {
		d.leave.Text = "Close"
	}
	spacer := controls.AtLeast(0, 0)
	buttons := controls.Row(42, spacer, spacer, d.leave)
	for i := len(choices) - 1; i >= 0; i-- {
		button := controls.NewButton(w.dialogHost, controls.Outlined, choices[i].label, func() { d.choose(i) })
		button.On = i == 0
		buttons.Objects = append(buttons.Objects, button)
	}
	room := w.host.Canvas.Size().SubtractWidthHeight(60, 130)
	body := container.NewStack(controls.AtLeast(0, min(size.Height, room.Height)), content)
	box := controls.Column(body, controls.Row(36, heading, heading), body, buttons)
	d.popUp = widget.NewModalPopUp(container.NewStack(controls.AtLeast(min(size.Width, room.Width), 0), box), w.host.Canvas)
	w.dialog = d
	w.host.Tooltip.Hide()
	d.popUp.Show()
	return d
}

func (d *dialog) close() {
	if d.w.dialog != d {
		return
	}
	d.w.dialog = nil
	d.popUp.Hide()
	if d.onClose != nil {
		d.onClose()
	}
	d.w.focusPage()
}

func (d *dialog) choose(i int) {
	d.close()
	d.choices[i].do()
}

// accept makes the default choice, if there is one.
func (d *dialog) accept() {
	if len(d.choices) > 0 {
		d.choose(0)
	}
}

func (d *dialog) key(key fyne.KeyName) bool {
	switch key {
	case fyne.KeyEscape:
		d.close()
	case fyne.KeyReturn, fyne.KeyEnter:
		d.accept()
	default:
		return false
	}
	return true
}

func (w *Window) confirm(title, question string, choices ...choice) {
	text := controls.NewSheet(w.dialogHost, func(page *controls.Page) { page.Paragraph(question, paint.Regular, page.Text) })
	w.showDialog(title, fyne.NewSize(520, 96), text, choices...)
}

// newDialogEntry returns a text box in which Enter and Escape act on the dialog.
func (w *Window) newDialogEntry(placeholder, text string) *controls.Entry {
	entry := controls.NewEntry(w.dialogHost, placeholder)
	entry.SetText(text)
	entry.CursorColumn = len([]rune(text))
	entry.OnKey = func(key fyne.KeyName) bool { return w.dialog != nil && w.dialog.key(key) }
	return entry
}

// form lays out labels and their controls, given in turn.
func (w *Window) form(rows ...formRow) *fyne.Container {
	grid := container.New(layout.NewFormLayout())
	for _, row := range rows {
		grid.Add(container.NewVBox(controls.NewHint(w.dialogHost, row.label+"   ")))
		grid.Add(row.control)
	}
	return container.New(layout.NewCustomPaddedLayout(2, 2, 10, 10), grid)
}

type formRow struct {
	label   string
	control fyne.CanvasObject
}

// showMenu opens a context menu at a position on the canvas.
func (w *Window) showMenu(at fyne.Position, items ...*fyne.MenuItem) {
	w.host.Tooltip.Hide()
	w.hideMenu()
	w.popUpMenu = widget.NewPopUpMenu(fyne.NewMenu("", items...), w.host.Canvas)
	w.popUpMenu.ShowAtPosition(at)
}

// hideMenu keeps a menu from outliving its page, since shortcuts work while one is open.
func (w *Window) hideMenu() {
	if w.popUpMenu != nil {
		w.popUpMenu.Hide()
		w.popUpMenu = nil
	}
}

// covered reports whether a dialog or a menu lies over the window, and has the keyboard.
func (w *Window) covered() bool { return w.host.Canvas.Overlays().Top() != nil }

// below returns the position under an object, for its drop-down menu.
func below(object fyne.CanvasObject) fyne.Position {
	return fyne.CurrentApp().Driver().AbsolutePositionForObject(object).AddXY(0, object.Size().Height+2)
}
