package widgets

import (
	"image/color"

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

// Banner is a strip that tells of trouble, or of what an action did, where the user is looking, without stopping them.
type Banner struct {
	// Box is the strip, for its owner's layout.
	Box *fyne.Container
	// Dismissed is set once the user has closed the banner. It is up to the owner to respect that.
	Dismissed bool

	factory    *Factory
	row        *fyne.Container
	label      *controls.Label
	dismiss    *controls.Button
	buttons    []*controls.Button
	text       string
	isGoodNews bool
	relayout   func()
}

// Banner returns a hidden banner. It calls relayout when it appears or goes.
func (f *Factory) Banner(relayout func()) *Banner {
	b := &Banner{factory: f, relayout: relayout}
	b.label = controls.NewLabel(f.Host, func(palette *theme.Palette) []paint.Span {
		icon := paint.Span{Icon: paint.Warning, Ink: palette.Warn}
		if b.isGoodNews {
			icon = paint.Span{Icon: paint.Dot, Ink: palette.Good}
		}
		return []paint.Span{icon, {Text: " " + b.text}}
	})
	b.dismiss = f.IconButton(paint.Cross, "Dismiss", func() {
		b.Dismissed = true
		b.Hide()
	})
	b.row = controls.Row(30, b.label)
	b.Box = controls.On(b.background, controls.Column(nil, b.row, controls.Rule()))
	b.Box.Hide()
	return b
}

func (b *Banner) background(palette *theme.Palette) color.NRGBA {
	if b.isGoodNews {
		return theme.Mix(palette.Content, palette.Good, 0.12)
	}
	return palette.Notice
}

// Text returns what the banner says, or "" while it is hidden.
func (b *Banner) Text() string { return b.text }

// Show shows a warning with a button for each choice, in place of what the banner said before.
func (b *Banner) Show(text string, choices ...Choice) { b.show(text, false, choices) }

// ShowGoodNews is Show for a text that is no warning.
func (b *Banner) ShowGoodNews(text string, choices ...Choice) { b.show(text, true, choices) }

func (b *Banner) show(text string, isGoodNews bool, choices []Choice) {
	b.text = text
	if isGoodNews != b.isGoodNews {
		b.isGoodNews = isGoodNews
		b.Box.Refresh()
	}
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

// HideGoodNews takes the banner away unless it shows a warning, which stays until the user dismisses it.
func (b *Banner) HideGoodNews() {
	if b.isGoodNews {
		b.Hide()
	}
}

func (b *Banner) setShown(shown bool) {
	changed := controls.SetShown(b.Box, shown)
	if changed {
		b.relayout()
	}
}
