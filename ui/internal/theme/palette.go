// Package theme holds Tokay's colours and sizes, for Fyne's widgets and for painted views alike.
package theme

import (
	"image/color"

	"golang.org/x/image/colornames"
)

// Palette is every colour of one variant.
type Palette struct {
	Dark bool

	Content, Stripe, Chrome, Sidebar, Control color.NRGBA // backgrounds
	Line, Border                              color.NRGBA
	Text, Dim                                 color.NRGBA
	Accent, AccentText, OnAccent              color.NRGBA // as a fill, as text, and text on the fill
	Good, Bad, Warn, Gain                     color.NRGBA
	Notice, NoticeBorder                      color.NRGBA
}

var light = Palette{
	Content: rgb(0xffffff), Stripe: rgb(0xf6f7f9), Chrome: rgb(0xf3f4f6), Sidebar: rgb(0xfafbfc), Control: rgb(0xffffff),
	Line: rgb(0xdde0e4), Border: rgb(0xc5cad1),
	Text: rgb(0x1b1f24), Dim: rgb(0x646c77),
	Accent: rgb(0x0f7b8a), AccentText: rgb(0x0f7b8a), OnAccent: rgb(0xffffff),
	Good: rgb(0x17803a), Bad: rgb(0xc42b2b), Warn: rgb(0xb95400), Gain: rgb(0x2a6fd6),
	Notice: rgb(0xfff5dd), NoticeBorder: rgb(0xefd69b),
}

var dark = Palette{
	Dark:    true,
	Content: rgb(0x1a1d21), Stripe: rgb(0x1f2328), Chrome: rgb(0x25292f), Sidebar: rgb(0x1e2126), Control: rgb(0x2f343b),
	Line: rgb(0x353a42), Border: rgb(0x4b525c),
	Text: rgb(0xe4e7eb), Dim: rgb(0x99a2ad),
	Accent: rgb(0x14808f), AccentText: rgb(0x4fc6d6), OnAccent: rgb(0xffffff),
	Good: rgb(0x5cc97e), Bad: rgb(0xff7b72), Warn: rgb(0xf0a14a), Gain: rgb(0x6cabff),
	Notice: rgb(0x3a3118), NoticeBorder: rgb(0x6b5a26),
}

var categoryColors = map[string]color.NRGBA{
	"blue": rgb(0x45a1ff), "brown": rgb(0xa4745a), "darkgray": rgb(0x80858c), "darkgrey": rgb(0x80858c),
	"green": rgb(0x2bb24c), "grey": rgb(0xb1b1b6), "gray": rgb(0xb1b1b6), "lightblue": rgb(0x8fcdf5),
	"lightgreen": rgb(0x8ddb7c), "lightred": rgb(0xff8f8f), "magenta": rgb(0xe35bd6), "orange": rgb(0xff8a3d),
	"purple": rgb(0x9059ff), "red": rgb(0xe5484d), "yellow": rgb(0xf0c12c),
	"ink": rgb(0x6f7cc9), "teal": rgb(0x1fbfb0),
}

// Category returns the colour for a name from a profile's category list.
func (p *Palette) Category(name string) color.NRGBA {
	if known, ok := categoryColors[name]; ok {
		return known
	}
	if css, ok := colornames.Map[name]; ok {
		return color.NRGBA(css)
	}
	if name == "transparent" {
		return p.Line
	}
	return categoryColors["grey"]
}

// Wash returns a pale fill of a colour, and the ink for text on it. It is pale in the dark
// too, where a darkened yellow would be mud.
func (p *Palette) Wash(c color.NRGBA) (fill, ink color.NRGBA) {
	if p.Dark {
		return Mix(p.Content, Mix(light.Content, c, 0.68), 0.86), light.Text
	}
	return Mix(p.Content, c, 0.55), p.Text
}

// Fade makes a colour translucent.
func Fade(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(float64(c.A) * opacity)
	return c
}

// Mix returns the opaque colour that lies a share of the way from one colour to another.
func Mix(from, to color.NRGBA, share float64) color.NRGBA {
	between := func(a, b uint8) uint8 { return uint8(float64(a) + (float64(b)-float64(a))*share) }
	return color.NRGBA{between(from.R, to.R), between(from.G, to.G), between(from.B, to.B), 0xff}
}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}
