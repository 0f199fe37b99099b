package controls

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
)

// Host is what the controls of one window share.
type Host struct {
	Canvas  fyne.Canvas
	Tooltip *Tooltip
	// OnKey and OnRune get what the focused control does not use.
	OnKey  func(fyne.KeyName)
	OnRune func(rune)
	// Now tells the time of a click.
	Now func() time.Time

	releases []func()
}

// Branch returns a host whose controls can be released apart from the others.
func (h *Host) Branch() *Host {
	branch := *h
	branch.releases = nil
	return &branch
}

// Release makes the host's controls drop their callbacks, and with them all that those
// refer to. The controls must have left the screen for good.
func (h *Host) Release() {
	for _, release := range h.releases {
		release()
	}
	h.releases = nil
}

// Modifiers returns the keys that are held down. Key and scroll events do not carry them.
func Modifiers() fyne.KeyModifier {
	if driver, ok := fyne.CurrentApp().Driver().(desktop.Driver); ok {
		return driver.CurrentKeyModifiers()
	}
	return 0
}
