package paint

import (
	"image"
	"image/color"
	"io"
	"log"
	"slices"
	"strings"

	"github.com/go-text/render"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

// systemFonts draw the scripts that the built-in font lacks. It is nil until they are loaded.
var systemFonts *fontscan.FontMap

// LoadSystemFonts indexes the system's fonts, which can take seconds, so it belongs on a
// worker. The function that it returns puts them to use, on the UI goroutine.
func LoadSystemFonts() (use func()) {
	fonts := fontscan.NewFontMap(log.New(io.Discard, "", 0))
	if fonts.UseSystemFonts("") != nil {
		return func() {}
	}
	fonts.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}})
	return func() { systemFonts = fonts }
}

// A word is a run of characters that need a system font, shaped as a whole.
type word struct {
	runs  []shaping.Output // from left to right
	width float32
	masks map[float32]*image.Alpha // by scale
}

type wordKey struct {
	text string
	size int
}

// maxWords bounds the cache, since a profile can hold any number of such names.
const maxWords = 4096

var (
	words     = map[wordKey]*word{}
	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper
)

// shape returns nil while no system font is at hand.
func shape(text string, size float32) *word {
	key := wordKey{text, int(size)}
	if known, ok := words[key]; ok || systemFonts == nil {
		return known
	}
	letters := []rune(strings.Map(printable, text))
	input := shaping.Input{Text: letters, RunEnd: len(letters), Size: fixed.I(key.size), Direction: di.DirectionLTR}
	fresh := &word{masks: map[float32]*image.Alpha{}}
	for _, part := range segmenter.Split(input, systemFonts) {
		if part.Face == nil {
			return nil
		}
		run := shaper.Shape(part)
		fresh.runs = append(fresh.runs, run)
		fresh.width += float32(run.Advance) / 64
	}
	if len(fresh.runs) > 0 && fresh.runs[0].Direction == di.DirectionRTL {
		slices.Reverse(fresh.runs)
	}
	if len(words) >= maxWords {
		clear(words)
	}
	words[key] = fresh
	return fresh
}

// mask returns the word's pixels, with the start of its baseline at the origin.
func (w *word) mask(size, scale float32) *image.Alpha {
	if known, ok := w.masks[scale]; ok {
		return known
	}
	baseline := int(1.3 * size * scale)
	mask := image.NewAlpha(image.Rect(0, 0, int(w.width*scale)+2, baseline*3/2))
	pen, x := render.Renderer{FontSize: float32(int(size)), PixScale: scale, Color: color.Black}, 0
	for _, run := range w.runs {
		x = pen.DrawShapedRunAt(run, mask, x, baseline)
	}
	embolden(mask)
	mask.Rect = mask.Rect.Sub(image.Pt(0, baseline))
	w.masks[scale] = mask
	return mask
}
