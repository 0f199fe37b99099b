package ui

import (
	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// choice is something that the user can ask for with a button.
type choice struct {
	label string
	do    func()
}

// banner tells of trouble where the user is looking, without stopping them.
type banner struct {
	host      *controls.Host
	box, row  *fyne.Container
	label     *controls.Label
	dismiss   *controls.Button
	buttons   []*controls.Button
	text      string
	dismissed bool
	relayout  func()
}

// newBanner returns a hidden banner. It calls relayout when it appears or goes.
func newBanner(host *controls.Host, relayout func()) *banner {
	b := &banner{host: host, relayout: relayout}
	b.label = controls.NewLabel(host, func(p *theme.Palette) []paint.Span {
		return []paint.Span{{Icon: paint.Warning, Ink: p.Warn}, {Text: " " + b.text}}
	})
	b.dismiss = controls.NewButton(host, controls.Link, "", func() {
		b.dismissed = true
		b.hide()
	}).WithIcon(paint.Cross).WithTip("Dismiss")
	b.row = controls.Row(30, b.label)
	b.box = controls.On(controls.Notice, controls.Column(nil, b.row, controls.Rule()))
	b.box.Hide()
	return b
}

func (b *banner) show(text string, choices ...choice) {
	b.text, b.row.Objects = text, []fyne.CanvasObject{b.label}
	for i, choice := range choices {
		if i == len(b.buttons) {
			b.buttons = append(b.buttons, controls.NewButton(b.host, controls.Outlined, "", nil))
		}
		b.buttons[i].SetText(choice.label)
		b.buttons[i].OnTap = choice.do
		b.row.Objects = append(b.row.Objects, b.buttons[i])
	}
	b.row.Objects = append(b.row.Objects, b.dismiss)
	if controls.SetShown(b.box, true) {
		b.relayout()
	}
	b.label.Update()
	controls.Relayout(b.row)
}

func (b *banner) hide() {
	if b.text = ""; controls.SetShown(b.box, false) {
		b.relayout()
	}
}
