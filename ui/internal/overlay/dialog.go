package overlay

import (
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/widgets"
)

// Dialog is a box over the window that the user asked for.
type Dialog struct {
	// Leave is the button that closes the dialog without a choice.
	Leave *controls.Button
	// OnClose, if set, is called however the dialog ends.
	OnClose func()
	// Check, if set, is called before any choice. An error is shown beside the buttons, and keeps the dialog open.
	Check func() error

	layer   *Layer
	popUp   *widget.PopUp
	choices []widgets.Choice
	// refusal is the text of refusalLabel.
	refusal      string
	refusalLabel *controls.Label
}

// ShowDialog shows content of at least a size, in place of any other dialog. Each choice gets a
// button that closes the dialog, and the first is the default. Escape and Leave only close it.
func (l *Layer) ShowDialog(title string, size fyne.Size, content fyne.CanvasObject, choices ...widgets.Choice) *Dialog {
	if l.dialog != nil {
		l.dialog.Close()
	}
	d := &Dialog{layer: l, choices: choices}
	heading := controls.NewLabel(l.Controls.Host, func(*theme.Palette) []paint.Span {
		return []paint.Span{{Text: title, Font: paint.Title}}
	})

	room := l.Controls.Canvas.Size().SubtractWidthHeight(60, 130)
	size.Width = max(size.Width, content.MinSize().Width)
	size = size.Min(room)
	body := container.NewStack(controls.AtLeast(0, size.Height), content)
	box := controls.Column(body, controls.Row(36, heading, heading), body, d.newButtonRow())
	d.popUp = widget.NewModalPopUp(container.NewStack(controls.AtLeast(size.Width, 0), box), l.Controls.Canvas)

	l.dialog = d
	l.Controls.Tooltip.Hide()
	d.popUp.Show()
	return d
}

// newButtonRow puts the default choice last, at the right.
func (d *Dialog) newButtonRow() *fyne.Container {
	factory := d.layer.Controls
	d.Leave = factory.Button("Cancel", "", d.Close)
	if len(d.choices) == 0 {
		d.Leave.Text = "Close"
	}
	d.refusalLabel = controls.NewLabel(factory.Host, func(palette *theme.Palette) []paint.Span {
		return paint.Inked(d.refusal, palette.Bad)
	})
	row := controls.Row(42, d.refusalLabel, d.refusalLabel, d.Leave)
	for i, choice := range slices.Backward(d.choices) {
		button := factory.Button(choice.Label, "", func() { d.choose(choice) })
		button.On = i == 0
		row.Objects = append(row.Objects, button)
	}
	return row
}

// Confirm asks a question that the choices answer.
func (l *Layer) Confirm(title, question string, choices ...widgets.Choice) {
	text := l.Controls.Sheet(func(page *controls.Page) { page.Paragraph(question, paint.Regular, page.Text) })
	l.ShowDialog(title, fyne.NewSize(520, 96), text, choices...)
}

// Content returns all that the dialog shows, with its title and buttons.
func (d *Dialog) Content() fyne.CanvasObject { return d.popUp.Content }

// Close takes the dialog away. It does nothing if the dialog has gone already.
func (d *Dialog) Close() {
	if d.layer.dialog != d {
		return
	}
	d.layer.dialog = nil
	// Fyne does not tell a text box that its dialog has gone, so its cursor would keep the window repainting.
	d.layer.Controls.Canvas.Unfocus()
	d.popUp.Hide()
	if d.OnClose != nil {
		d.OnClose()
	}
	d.layer.onDialogClosed()
}

// Accept makes the default choice, if there is one.
func (d *Dialog) Accept() {
	if len(d.choices) > 0 {
		d.choose(d.choices[0])
	}
}

func (d *Dialog) choose(choice widgets.Choice) {
	if d.Check != nil {
		err := d.Check()
		if err != nil {
			d.refusal = err.Error()
			d.refusalLabel.Update()
			return
		}
	}
	d.Close()
	choice.Do()
}

// HandleKey lets Escape close the dialog and Enter accept it. It reports whether it used the key.
func (d *Dialog) HandleKey(key fyne.KeyName) bool {
	switch key {
	case fyne.KeyEscape:
		d.Close()
	case fyne.KeyReturn, fyne.KeyEnter:
		d.Accept()
	default:
		return false
	}
	return true
}
