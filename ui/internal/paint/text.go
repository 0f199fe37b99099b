package paint

import (
	"image"
	"image/color"
	"iter"
	"math"
	"strings"
	"unicode/utf8"
)

const ellipsis = "…"

// maxWordBytes keeps a long shaped run in parts, so that it can be cut off and wrapped.
const maxWordBytes = 36

// A piece is one glyph or one shaped word of a text.
type piece struct {
	start, end int
	letter     rune
	word       *word
	width      float32
}

func (t *typeface) pieces(text string) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		for at := 0; at < len(text); {
			letter, size := utf8.DecodeRuneInString(text[at:])
			glyph := t.glyph(letter)
			next := piece{start: at, end: at + size, letter: letter, width: glyph.advance}
			if glyph.shaped {
				end := at + t.wordLength(text[at:])
				if word := shape(text[at:end], t.size); word != nil {
					next = piece{start: at, end: end, word: word, width: word.width}
				}
			}
			if !yield(next) {
				return
			}
			at = next.end
		}
	}
}

// wordLength includes the spaces between shaped letters, so right-to-left phrases keep their order.
func (t *typeface) wordLength(text string) (length int) {
	for at, letter := range text {
		if letter == ' ' {
			continue
		}
		if at >= maxWordBytes || !t.glyph(letter).shaped {
			break
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		length = at + size
	}
	return length
}

// fit returns how many bytes of a text fit in a width, and how wide they are.
func (f Font) fit(text string, room float32) (length int, width float32) {
	for piece := range typefaces[f].pieces(text) {
		if width+piece.width > room+0.01 {
			break
		}
		length, width = piece.end, width+piece.width
	}
	return length, width
}

// Width measures a text.
func (f Font) Width(text string) float32 {
	_, width := f.fit(text, math.MaxFloat32)
	return width
}

// Fits reports whether a text is shown whole in a width.
func (f Font) Fits(text string, room float32) bool {
	length, _ := f.fit(text, room)
	return length == len(text)
}

// Tail cuts off the start of a text until it fits in a width, as suits a path.
func (f Font) Tail(text string, room float32) string {
	excess := f.Width(text) - room
	if excess <= 0 {
		return text
	}
	cut, _ := f.fit(text, excess+2*f.Width(ellipsis))
	return ellipsis + text[cut:]
}

// LineHeight is the distance between wrapped lines.
func (f Font) LineHeight() float32 { return float32(math.Round(float64(typefaces[f].size) * 1.35)) }

// Wrap breaks a text into at most limit lines. The last keeps the rest, to be cut off when drawn.
func (f Font) Wrap(text string, room float32, limit int) []string {
	var lines []string
	for len(lines) < limit-1 {
		paragraph, _, _ := strings.Cut(text, "\n")
		length, _ := f.fit(paragraph, room)
		if length == len(text) {
			break
		}
		if length < len(paragraph) {
			length = breakPoint(paragraph, length)
		}
		lines = append(lines, text[:length])
		if text = text[length:]; strings.HasPrefix(text, "\n") || strings.HasPrefix(text, " ") {
			text = text[1:]
		}
	}
	return append(lines, text)
}

// breakPoint prefers a space, and then the punctuation of paths and C++ names.
func breakPoint(text string, fitting int) int {
	if space := strings.LastIndexByte(text[:fitting+1], ' '); space > fitting/2 {
		return space
	}
	if mark := strings.LastIndexAny(text[:fitting], `:/\,<(_-`); mark > fitting/2 {
		return mark + 1
	}
	_, first := utf8.DecodeRuneInString(text)
	return max(fitting, first)
}

// Text paints one line at the left of an area, cut off with an ellipsis, and returns where it ends.
func (c *Canvas) Text(r Rect, text string, font Font, ink color.NRGBA) float32 {
	if font.Fits(text, r.W) {
		return c.letters(r, text, font, ink)
	}
	length, _ := font.fit(text, r.W-font.Width(ellipsis))
	if length == 0 {
		return r.Right()
	}
	c.letters(r.From(c.letters(r, text[:length], font, ink)), ellipsis, font, ink)
	return r.Right()
}

// TextRight paints one line at the right of an area.
func (c *Canvas) TextRight(r Rect, text string, font Font, ink color.NRGBA) {
	c.Text(r.From(max(r.X, r.Right()-font.Width(text))), text, font, ink)
}

// TextCentered paints one line in the middle of an area.
func (c *Canvas) TextCentered(r Rect, text string, font Font, ink color.NRGBA) {
	c.Text(r.From(r.X+max(0, (r.W-font.Width(text))/2)), text, font, ink)
}

// Message says in the middle of an area why it is empty.
func (c *Canvas) Message(r Rect, text string) {
	lines, height := Regular.Wrap(text, min(r.W-32, 560), 6), Regular.LineHeight()
	top := r.Y + (r.H-height*float32(len(lines)))*0.4
	for i, line := range lines {
		c.TextCentered(Rect{r.X, top + height*float32(i), r.W, height}, line, Regular, c.Dim)
	}
}

func (c *Canvas) letters(r Rect, text string, font Font, ink color.NRGBA) float32 {
	face, scale, x := &typefaces[font], stableScale(c.Scale), r.X
	baseline := c.pixel(r.Y + r.H/2 + face.size*0.35)
	for piece := range face.pieces(text) {
		whole, part := math.Modf(float64(x * c.Scale))
		at := image.Pt(int(whole), baseline)
		if piece.word != nil {
			c.stamp(piece.word.mask(face.size, scale), at, ink)
		} else {
			c.stamp(face.mask(piece.letter, maskKey{scale, int(max(part, 0) * subpixels)}), at, ink)
		}
		x += piece.width
	}
	return x
}
