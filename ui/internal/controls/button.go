package controls

import (
	"image/color"
	"math"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// Look is a style of button.
type Look uint8

// The looks.
const (
	Outlined Look = iota // filled with the accent colour while On
	Toggle               // tinted while On
	Tab                  // underlined while On
	Link                 // bare text, bold while On
)

// ButtonHeight is the height of every button but a Tab.
const ButtonHeight = 24

// Button is a push button, switch, tab or link.
type Button struct {
	Pane
	Look     Look
	Text     string
	Icon     paint.Icon
	Badge    string // a count that asks for attention
	Tip      string
	On       bool
	Disabled bool
	OnTap    func()
	hovered  bool
}

// NewButton returns a button with a text.
func NewButton(host *Host, look Look, text string, onTap func()) *Button {
	b := &Button{Look: look, Text: text, OnTap: onTap}
	b.init(b, host, b.paint)
	host.releases = append(host.releases, func() { b.OnTap = nil })
	b.OnClick = func(Press) { b.Tap() }
	b.OnKey = func(key fyne.KeyName) bool {
		pressed := key == fyne.KeySpace || key == fyne.KeyReturn
		if pressed {
			b.Tap()
		}
		return pressed
	}
	b.OnHover = func(_, _ float32) (string, desktop.Cursor) {
		b.setHovered(true)
		if b.Tip == "" && b.Size().Width < b.MinSize().Width {
			return b.Text, nil
		}
		return b.Tip, nil
	}
	b.OnLeave = func() { b.setHovered(false) }
	return b
}

// WithTip sets the tooltip.
func (b *Button) WithTip(tip string) *Button {
	b.Tip = tip
	return b
}

// WithIcon sets the icon, which follows the text.
func (b *Button) WithIcon(icon paint.Icon) *Button {
	b.Icon = icon
	return b
}

// Primary marks the button as the likeliest choice.
func (b *Button) Primary() *Button {
	b.On = true
	return b
}

// SetOn switches the button on or off.
func (b *Button) SetOn(on bool) { change(b, &b.On, on) }

// SetText changes the text.
func (b *Button) SetText(text string) { change(b, &b.Text, text) }

// SetBadge changes the badge.
func (b *Button) SetBadge(badge string) { change(b, &b.Badge, badge) }

// SetEnabled lets the button be tapped, or not.
func (b *Button) SetEnabled(enabled bool) { change(b, &b.Disabled, !enabled) }

func (b *Button) setHovered(hovered bool) { change(b, &b.hovered, hovered) }

// change sets a field of a widget, and repaints it only if that made a difference.
func change[T comparable](owner fyne.CanvasObject, field *T, value T) {
	if *field != value {
		*field = value
		owner.Refresh()
	}
}

// Tap does what a click does.
func (b *Button) Tap() {
	if !b.Disabled && b.Visible() && b.OnTap != nil {
		b.OnTap()
	}
}

func (b *Button) font() paint.Font {
	if b.On && (b.Look == Tab || b.Look == Link) {
		return paint.Bold
	}
	return paint.Regular
}

func (b *Button) trailerWidth() (width float32) {
	if b.Badge != "" {
		width += paint.Heading.Width(b.Badge) + 17
	}
	if b.Icon != paint.NoIcon {
		width += paint.IconSize + float32(min(len(b.Text), 1)*5)
	}
	return width
}

// MinSize implements fyne.Widget.
func (b *Button) MinSize() fyne.Size {
	font := b.font()
	padding := float32(20)
	height := float32(ButtonHeight)
	switch {
	case b.Look == Tab:
		font = paint.Bold
		padding = 12
		height = 30 // Selecting a tab must not move its neighbours.
	case b.Look == Link:
		padding = 8
	case b.Text == "":
		padding = 14
	}
	return fyne.NewSize(float32(math.Ceil(float64(font.Width(b.Text)+b.trailerWidth()+padding))), height)
}

func (b *Button) paint(c *paint.Canvas) {
	area := c.Bounds()
	ink := b.paintBackground(c)
	if b.Disabled {
		ink = theme.Fade(c.Dim, 0.55)
	}
	width := min(b.font().Width(b.Text), area.W-b.trailerWidth()-6)
	text := paint.Rect{X: (area.W - width - b.trailerWidth()) / 2, W: width, H: area.H}
	c.Text(text, b.Text, b.font(), ink)
	if b.Badge != "" {
		badge := paint.Rect{X: text.Right() + 5, Y: area.H/2 - 7, W: paint.Heading.Width(b.Badge) + 12, H: 15}
		c.Rounded(badge, 8, c.Warn)
		c.TextCentered(badge, b.Badge, paint.Heading, c.Content)
	}
	if b.Icon != paint.NoIcon {
		c.Icon(area.From(text.Right()+b.trailerWidth()-paint.IconSize), b.Icon, ink)
	}
}

// paintBackground returns the ink that suits it.
func (b *Button) paintBackground(c *paint.Canvas) color.NRGBA {
	area := c.Bounds()
	lit := b.hovered && !b.Disabled || b.focused
	if b.Look == Tab || b.Look == Link {
		if lit {
			c.Rounded(area.Inset(0, 2), 4, theme.Fade(c.Dim, 0.15))
		}
		if b.On && b.Look == Tab {
			c.Fill(paint.Rect{Y: area.H - 2, W: area.W, H: 2}, c.AccentText)
		}
		if b.On == (b.Look == Tab) {
			return c.AccentText
		}
		return c.Palette.Text
	}
	fill := c.Control
	border := c.Border
	ink := c.Palette.Text
	switch {
	case b.On && b.Look == Toggle:
		fill = theme.Mix(c.Control, c.AccentText, 0.14)
		border = theme.Mix(c.Control, c.AccentText, 0.6)
		ink = c.AccentText
	case b.On && !b.Disabled:
		fill = c.Accent
		border = c.Accent
		ink = c.OnAccent
	}
	if lit {
		fill = theme.Mix(fill, ink, 0.1)
	}
	if b.focused {
		border = c.Palette.Text
	}
	c.Box(area, 5, fill, border)
	return ink
}
