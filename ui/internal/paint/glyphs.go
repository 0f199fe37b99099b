package paint

import (
	"image"
	"image/draw"
	"unicode"

	"fyne.io/fyne/v2"
	stock "fyne.io/fyne/v2/theme"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"tokay/ui/internal/theme"
)

// Font is one of the text styles.
type Font uint8

// The fonts.
const (
	Regular Font = iota
	Bold
	Mono
	Small
	Heading
	Title
	Display
	fontCount
)

// subpixels is how many horizontal positions of a glyph are cached for each pixel.
const subpixels = 4

type glyph struct {
	advance float32 // in units, so that text measures the same at every scale
	masks   map[maskKey]*image.Alpha
	shaped  bool // the font lacks it, or it changes with its neighbours
}

type maskKey struct {
	scale    float32
	subpixel int
}

// typeface caches the glyphs of one Font.
type typeface struct {
	resource func() fyne.Resource
	size     float32
	font     *opentype.Font
	faces    map[float32]font.Face // by scale
	ascii    [128]*glyph
	glyphs   map[rune]*glyph
}

var typefaces = [fontCount]typeface{
	Regular: {resource: stock.DefaultTextFont, size: theme.TextSize},
	Bold:    {resource: stock.DefaultTextBoldFont, size: theme.TextSize},
	Mono:    {resource: stock.DefaultTextMonospaceFont, size: theme.TextSize - 1.5},
	Small:   {resource: stock.DefaultTextFont, size: theme.TextSize - 2},
	Heading: {resource: stock.DefaultTextBoldFont, size: theme.TextSize - 2},
	Title:   {resource: stock.DefaultTextBoldFont, size: theme.TextSize + 1},
	Display: {resource: stock.DefaultTextBoldFont, size: 2 * theme.TextSize},
}

func (t *typeface) face(scale float32) font.Face {
	if t.font == nil {
		t.font = must(opentype.Parse(t.resource().Content()))
		t.faces, t.glyphs = map[float32]font.Face{}, map[rune]*glyph{}
	}
	if t.faces[scale] == nil {
		t.faces[scale] = must(opentype.NewFace(t.font, &opentype.FaceOptions{Size: float64(t.size * scale), DPI: 72}))
	}
	return t.faces[scale]
}

// must is for the fonts that are compiled in.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (t *typeface) glyph(r rune) *glyph {
	if int(r) < len(t.ascii) && t.ascii[r] != nil {
		return t.ascii[r]
	}
	if known, ok := t.glyphs[r]; ok {
		return known
	}
	advance, present := t.face(1).GlyphAdvance(printable(r))
	simple := present && unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Common)
	fresh := &glyph{advance: float32(advance) / 64, shaped: !simple, masks: map[maskKey]*image.Alpha{}}
	t.glyphs[r] = fresh
	if int(r) < len(t.ascii) {
		t.ascii[r] = fresh
	}
	return fresh
}

func (t *typeface) mask(r rune, key maskKey) *image.Alpha {
	masks := t.glyph(r).masks
	if known, ok := masks[key]; ok {
		return known
	}
	dot := fixed.Point26_6{X: fixed.Int26_6(key.subpixel * 64 / subpixels)}
	bounds, source, origin, _, _ := t.face(key.scale).Glyph(dot, printable(r))
	mask := image.NewAlpha(bounds)
	if source != nil {
		draw.Draw(mask, bounds, source, origin, draw.Src)
	}
	embolden(mask)
	masks[key] = mask
	return mask
}

// embolden raises partial coverage. Unhinted outlines blended without gamma look faint.
func embolden(mask *image.Alpha) {
	for i, coverage := range mask.Pix {
		mask.Pix[i] = coverage + uint8(uint32(coverage)*uint32(0xff-coverage)/0x200)
	}
}

// printable turns control codes, and the marks that reorder text, into spaces.
func printable(r rune) rune {
	if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
		return ' '
	}
	return r
}
