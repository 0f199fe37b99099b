package ui

import "fyne.io/fyne/v2"

// handleLetter gets what is typed into a view, or while nothing has the keyboard.
// It runs the first command of the menus that has the letter and applies.
func (w *Window) handleLetter(typed rune) {
	if w.shell.Overlays.Covered() {
		return
	}
	for _, menu := range w.menus() {
		for _, each := range menu.Commands {
			if each.Letter == typed && each.Enabled() {
				each.Run()
				return
			}
		}
	}
}

// handleKey gets the keys that the focused control has no use for.
func (w *Window) handleKey(key fyne.KeyName) {
	overlays := w.shell.Overlays
	switch {
	case overlays.Dialog() != nil:
		overlays.Dialog().HandleKey(key)
	case overlays.Covered():
		return // A menu is open, and handles its own keys.
	case key == fyne.KeyF1:
		w.showShortcuts()
	case key == fyne.KeyEscape && w.shell.Notice.Box.Visible():
		w.shell.Notice.Hide()
	case w.profile() != nil:
		used := w.profile().HandleKey(key)
		if !used {
			w.passToView(key)
		}
	}
}

// passToView keeps the arrows working after a click on a button has taken the keyboard from the view.
func (w *Window) passToView(key fyne.KeyName) {
	canvas := w.window.Canvas()
	before := canvas.Focused()
	if before != nil && key != fyne.KeyUp && key != fyne.KeyDown {
		return
	}
	w.shell.FocusPage()
	after := canvas.Focused()
	if after != nil && after != before {
		after.TypedKey(&fyne.KeyEvent{Name: key})
	}
}
