package controls

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// Entry is a text box that lets its owner see keys first, to steer a list from it.
type Entry struct {
	widget.Entry
	OnKey func(fyne.KeyName) bool
	// LeavesOnTab makes Tab go on to the next control, which it otherwise does only from a box of one line.
	LeavesOnTab bool
}

// NewEntry returns an empty text box.
func NewEntry(host *Host, placeholder string) *Entry {
	e := &Entry{}
	e.PlaceHolder = placeholder
	e.Scroll = fyne.ScrollHorizontalOnly
	e.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	e.ExtendBaseWidget(e)
	host.releases = append(host.releases, func() { e.OnKey, e.OnChanged = nil, nil })
	return e
}

// TypedKey implements fyne.Focusable.
func (e *Entry) TypedKey(event *fyne.KeyEvent) {
	if e.OnKey == nil || !e.OnKey(event.Name) {
		e.Entry.TypedKey(event)
	}
}

// AcceptsTab implements fyne.Tabbable.
func (e *Entry) AcceptsTab() bool { return !e.LeavesOnTab && e.Entry.AcceptsTab() }
