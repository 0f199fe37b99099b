package theme

import (
	"image/color"

	"fyne.io/fyne/v2"
	stock "fyne.io/fyne/v2/theme"
)

// Sizes shared by the painted views, in Fyne's units.
const (
	RowHeight = 20
	TextSize  = 13
)

// The choices of variant, as the settings store them.
const (
	System = ""
	Light  = "light"
	Dark   = "dark"
)

// New returns the theme for a choice of System, Light or Dark.
func New(choice string) fyne.Theme { return &dense{Theme: stock.DefaultTheme(), choice: choice} }

// Current returns the palette in force.
func Current() *Palette {
	settings := fyne.CurrentApp().Settings()
	if theme, ok := settings.Theme().(*dense); ok {
		return theme.palette(settings.ThemeVariant())
	}
	return &light
}

// dense tightens Fyne's padding and gives its widgets the palette's colours.
type dense struct {
	fyne.Theme
	choice string
}

func (t *dense) palette(system fyne.ThemeVariant) *Palette {
	if t.choice == Dark || t.choice != Light && system == stock.VariantDark {
		return &dark
	}
	return &light
}

func (t *dense) Color(name fyne.ThemeColorName, system fyne.ThemeVariant) color.Color {
	p := t.palette(system)
	switch name {
	case stock.ColorNameBackground, stock.ColorNameHeaderBackground, stock.ColorNameOverlayBackground:
		return p.Chrome
	case stock.ColorNameMenuBackground, stock.ColorNameInputBackground:
		return p.Control
	case stock.ColorNameButton, stock.ColorNameSeparator:
		return p.Line
	case stock.ColorNameInputBorder:
		return Mix(p.Border, p.Dim, 0.15)
	case stock.ColorNameForeground:
		// Menus draw shortcuts with the low byte of 95% of this alpha. For 0xffff that is too faint to read.
		r, g, b, _ := p.Text.RGBA()
		return color.RGBA64{R: uint16(r), G: uint16(g), B: uint16(b), A: 0xff78}
	case stock.ColorNamePlaceHolder:
		return p.Dim
	case stock.ColorNameDisabled:
		return Mix(p.Dim, p.Chrome, 0.35)
	case stock.ColorNamePrimary:
		return p.Accent
	case stock.ColorNameForegroundOnPrimary:
		return p.OnAccent
	case stock.ColorNameHyperlink:
		return p.AccentText
	case stock.ColorNameFocus, stock.ColorNameSelection:
		return Fade(p.AccentText, 0.25)
	}
	if p.Dark {
		return t.Theme.Color(name, stock.VariantDark)
	}
	return t.Theme.Color(name, stock.VariantLight)
}

var sizes = map[fyne.ThemeSizeName]float32{
	stock.SizeNameText:            TextSize,
	stock.SizeNamePadding:         3,
	stock.SizeNameInnerPadding:    5,
	stock.SizeNameLineSpacing:     2,
	stock.SizeNameInlineIcon:      16,
	stock.SizeNameInputRadius:     4,
	stock.SizeNameSelectionRadius: 2,
}

func (t *dense) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return t.Theme.Size(name)
}
