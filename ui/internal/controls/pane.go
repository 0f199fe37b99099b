package controls

import (
	"fyne.io/fyne/v2"

	"tokay/ui/internal/paint"
)

// Pane is a Surface that takes the keyboard.
type Pane struct {
	Surface
	// KeepsFocusAway leaves the keyboard where it is on a click; Tab still reaches the pane.
	KeepsFocusAway bool
	focused        bool
}

// NewPane returns a surface that takes keys.
func NewPane(host *Host, onPaint func(*paint.Canvas)) *Pane {
	p := &Pane{}
	p.init(p, host, onPaint)
	return p
}

// Focus gives the keyboard to the pane, which must be on screen.
func (p *Pane) Focus() { p.host.Canvas.Focus(p.outer.(fyne.Focusable)) }

// Focused reports whether the pane has the keyboard.
func (p *Pane) Focused() bool { return p.focused }

// FocusGained implements fyne.Focusable.
func (p *Pane) FocusGained() {
	p.focused = true
	p.Refresh()
}

// FocusLost implements fyne.Focusable.
func (p *Pane) FocusLost() {
	p.focused = false
	p.Refresh()
}

// TypedKey implements fyne.Focusable.
func (p *Pane) TypedKey(event *fyne.KeyEvent) {
	p.host.Tooltip.Hide()
	if p.OnKey == nil || !p.OnKey(event.Name) {
		p.host.OnKey(event.Name)
	}
}

// TypedRune implements fyne.Focusable.
func (p *Pane) TypedRune(letter rune) {
	if p.OnRune == nil || !p.OnRune(letter) {
		p.host.OnRune(letter)
	}
}
