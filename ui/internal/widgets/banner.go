package widgets

import (
	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// Choice is something that the user can ask for with a button.
type Choice struct {
	Label string
	Do    func()
}

// Banner is a strip that tells of trouble where the user is looking, without stopping them.
type Banner struct {
	// Box is the strip, for its owner's layout.
	Box *fyne.Container
	// Dismissed is set once the user has closed the banner. It is up to the owner to respect that.
	Dismissed bool

	factory  *Factory
	row      *fyne.Container
	label    *controls.Label
	dismiss  *controls.Button
	buttons  []*controls.Button
	text     string
	relayout func()
}

// Banner returns a hidden banner. It calls relayout when it appears or goes.
func (f *Factory) Banner(relayout func()) *Banner {
	b := &Banner{factory: f, relayout: relayout}
	b.label = controls.NewLabel(f.Host, func(palette *theme.Palette) []paint.Span {
		return []paint.Span{{Icon: paint.Warning, Ink: palette.Warn}, {Text: " " + b.text}}
	})
	b.dismiss = f.IconButton(paint.Cross, "Dismiss", func() {
		b.Dismissed = true
		b.Hide()
	})
	b.row = controls.Row(30, b.label)
	b.Box = controls.On(controls.Notice, controls.Column(nil, b.row, controls.Rule()))
	b.Box.Hide()
	return b
}

// Text returns what the banner says, or "" while it is hidden.
func (b *Banner) Text() string { return b.text }

// Show shows a text with a button for each choice, in place of what the banner said before.
func (b *Banner) Show(text string, choices ...Choice) {
	b.text = text
	b.row.Objects = []fyne.CanvasObject{b.label}
	for i, choice := range choices {
		if i == len(b.buttons) {
			b.buttons = append(b.buttons, b.factory.Button("", "", nil))
		}
		b.buttons[i].SetText(choice.Label)
		b.buttons[i].OnTap = choice.Do
		b.row.Objects = append(b.row.Objects, b.buttons[i])
	}
	b.row.Objects = append(b.row.Objects, b.dismiss)
	b.setShown(true)
	b.label.Update()
	controls.Relayout(b.row)
}

// Hide takes the banner away.
func (b *Banner) Hide() {
	b.text = ""
	b.setShown(false)
}

func (b *Banner) setShown(shown bool) {
	changed := controls.SetShown(b.Box, shown)
	if changed {
		b.relayout()
	}
}
