// Package overlay shows what lies over the window: one dialog and one pop-up menu at a time.
// Background work goes on behind them.
//
// It gives dialogs their frame, buttons and keys. What a dialog is about is its caller's affair.
package overlay

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"tokay/ui/internal/widgets"
)

// Layer holds the dialog and the pop-up menu of one window.
type Layer struct {
	// Controls makes the controls of dialogs. They may refer to any page, so CloseAll releases them.
	Controls *widgets.Factory

	dialog         *Dialog
	menu           *widget.PopUpMenu
	onDialogClosed func()
}

// NewLayer returns an empty layer. It calls onDialogClosed whenever a dialog has gone.
func NewLayer(controls *widgets.Factory, onDialogClosed func()) *Layer {
	return &Layer{Controls: controls, onDialogClosed: onDialogClosed}
}

// Dialog returns the dialog that is open, or nil.
func (l *Layer) Dialog() *Dialog { return l.dialog }

// Covered reports whether a dialog or a menu lies over the window, and so has the keyboard.
func (l *Layer) Covered() bool { return l.Controls.Canvas.Overlays().Top() != nil }

// ShowMenu opens a pop-up menu at a position on the canvas.
func (l *Layer) ShowMenu(at fyne.Position, items ...*fyne.MenuItem) {
	l.Controls.Tooltip.Hide()
	l.HideMenu()
	l.menu = widget.NewPopUpMenu(fyne.NewMenu("", items...), l.Controls.Canvas)
	l.menu.ShowAtPosition(at)
}

// HideMenu closes the pop-up menu. Shortcuts work while one is open, so it could outlive its page.
func (l *Layer) HideMenu() {
	if l.menu != nil {
		l.menu.Hide()
		l.menu = nil
	}
}

// CloseAll closes the dialog and the menu, and lets go of all that past dialogs refer to.
func (l *Layer) CloseAll() {
	if l.dialog != nil {
		l.dialog.Close()
	}
	l.HideMenu()
	l.Controls.Release()
}
