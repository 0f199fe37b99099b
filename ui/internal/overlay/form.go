package overlay

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
	"fyne.io/fyne/v2/widget"

	"tokay/ui/internal/controls"
)

// Entry returns a text box for a dialog, in which Enter and Escape act on the dialog.
func (l *Layer) Entry(placeholder, text string) *controls.Entry {
	entry := controls.NewEntry(l.Controls.Host, placeholder)
	entry.SetText(text)
	entry.CursorColumn = len([]rune(text))
	entry.OnKey = func(key fyne.KeyName) bool {
		if l.dialog == nil {
			return false
		}
		return l.dialog.HandleKey(key)
	}
	return entry
}

// Check is a check box that leaves Enter and Escape to its dialog. Fyne's own swallows them.
type Check struct {
	widget.Check
	layer *Layer
}

// Check returns a check box for a dialog. onChanged may be nil.
func (l *Layer) Check(label string, onChanged func(checked bool)) *Check {
	check := &Check{layer: l}
	check.Text = label
	check.OnChanged = onChanged
	check.ExtendBaseWidget(check)
	return check
}

// TypedKey implements fyne.Focusable. The space bar ticks the box through TypedRune.
func (c *Check) TypedKey(event *fyne.KeyEvent) {
	if c.layer.dialog != nil {
		c.layer.dialog.HandleKey(event.Name)
	}
}

// Form lays out controls in a column, with their labels at the left.
type Form struct {
	// Box is the whole form, to be the content of a dialog.
	Box *fyne.Container

	layer *Layer
	grid  *fyne.Container
}

// NewForm returns a form without rows.
func (l *Layer) NewForm() *Form {
	grid := container.New(layout.NewFormLayout())
	box := container.New(layout.NewCustomPaddedLayout(2, 2, 10, 10), grid)
	return &Form{Box: box, layer: l, grid: grid}
}

// Add adds a row. The label may be empty.
func (f *Form) Add(label string, control fyne.CanvasObject) {
	f.grid.Add(container.NewVBox(f.layer.Controls.Hint(label + "   ")))
	f.grid.Add(control)
}

// AddHint adds a line of dim text under the last row.
func (f *Form) AddHint(text string) { f.Add("", f.layer.Controls.Hint(text)) }
