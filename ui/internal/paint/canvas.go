// Package paint draws shapes and text straight into pixels. Fyne keeps a texture for
// every string that it shows, which is too slow and too large for views that scroll.
// Everything here belongs to the UI goroutine.
package paint

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/draw"

	"tokay/ui/internal/theme"
)

// Rect is an area in Fyne's units.
type Rect struct{ X, Y, W, H float32 }

// Right returns the area's right edge.
func (r Rect) Right() float32 { return r.X + r.W }

// Bottom returns the area's lower edge.
func (r Rect) Bottom() float32 { return r.Y + r.H }

// Inset shrinks the area on every side.
func (r Rect) Inset(dx, dy float32) Rect { return Rect{r.X + dx, r.Y + dy, r.W - 2*dx, r.H - 2*dy} }

// From returns the part of the area to the right of x.
func (r Rect) From(x float32) Rect { return Rect{x, r.Y, r.Right() - x, r.H} }

// Overlaps reports whether two rectangles share some area.
func (r Rect) Overlaps(other Rect) bool {
	return r.X < other.Right() && other.X < r.Right() && r.Y < other.Bottom() && other.Y < r.Bottom()
}

// Holds reports whether a point lies in the area.
func (r Rect) Holds(x, y float32) bool {
	return x >= r.X && x < r.Right() && y >= r.Y && y < r.Bottom()
}

// Canvas is an image that is drawn on in Fyne's units.
type Canvas struct {
	*theme.Palette
	Scale float32 // pixels in a unit
	image *image.RGBA
	clip  image.Rectangle
}

// Reset makes the canvas transparent and of a size in pixels, reusing its memory.
func (c *Canvas) Reset(width, height int, scale float32) {
	c.clip = image.Rect(0, 0, width, height)
	c.Scale, c.Palette = scale, theme.Current()
	if c.image == nil || c.image.Rect != c.clip {
		c.image = image.NewRGBA(c.clip)
	} else {
		clear(c.image.Pix)
	}
}

// Image returns the pixels.
func (c *Canvas) Image() *image.RGBA { return c.image }

// Bounds returns the whole canvas.
func (c *Canvas) Bounds() Rect {
	return Rect{0, 0, float32(c.image.Rect.Dx()) / c.Scale, float32(c.image.Rect.Dy()) / c.Scale}
}

// Within confines what draw paints to an area.
func (c *Canvas) Within(area Rect, draw func()) {
	outer := c.clip
	c.clip = c.pixels(area).Intersect(outer)
	draw()
	c.clip = outer
}

func (c *Canvas) pixel(unit float32) int {
	// A box far off screen must not overflow.
	return int(math.Round(float64(min(max(unit*c.Scale, -1e6), 1e6))))
}

func (c *Canvas) pixels(r Rect) image.Rectangle {
	return image.Rectangle{Min: image.Pt(c.pixel(r.X), c.pixel(r.Y)), Max: image.Pt(c.pixel(r.Right()), c.pixel(r.Bottom()))}
}

// Fill paints an area, at least one pixel wide and high unless it is empty.
func (c *Canvas) Fill(r Rect, ink color.NRGBA) {
	if r.W <= 0 || r.H <= 0 {
		return
	}
	area := c.pixels(r)
	area.Max = image.Pt(max(area.Max.X, area.Min.X+1), max(area.Max.Y, area.Min.Y+1))
	if area = area.Intersect(c.clip); area.Empty() {
		return
	}
	var first []byte
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := c.image.Pix[c.image.PixOffset(area.Min.X, y):][:4*area.Dx()]
		if ink.A == 0xff && first != nil {
			copy(row, first)
			continue
		}
		for x := 0; x < len(row); x += 4 {
			blend(row[x:], ink, 0xff)
		}
		first = row
	}
}

// HLine paints a hairline along the top of an area.
func (c *Canvas) HLine(r Rect, ink color.NRGBA) { c.Fill(Rect{r.X, r.Y, r.W, 1 / c.Scale}, ink) }

// Underline paints a hairline along the bottom of an area.
func (c *Canvas) Underline(r Rect, ink color.NRGBA) {
	c.HLine(Rect{r.X, r.Bottom() - 1/c.Scale, r.W, 0}, ink)
}

// VLine paints a hairline along the left of an area.
func (c *Canvas) VLine(r Rect, ink color.NRGBA) { c.Fill(Rect{r.X, r.Y, 1 / c.Scale, r.H}, ink) }

// Picture paints an image, stretched over an area.
func (c *Canvas) Picture(r Rect, picture image.Image) {
	if target, ok := c.image.SubImage(c.clip).(*image.RGBA); ok {
		draw.ApproxBiLinear.Scale(target, c.pixels(r), picture, picture.Bounds(), draw.Over, nil)
	}
}

// stamp paints ink through a mask whose origin is put at a pixel.
func (c *Canvas) stamp(mask *image.Alpha, at image.Point, ink color.NRGBA) {
	area := mask.Rect.Add(at).Intersect(c.clip)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		row := c.image.Pix[c.image.PixOffset(area.Min.X, y):]
		for x, coverage := range mask.Pix[mask.PixOffset(area.Min.X-at.X, y-at.Y):][:area.Dx()] {
			if coverage != 0 {
				blend(row[4*x:], ink, coverage)
			}
		}
	}
}

// blend lays ink over one premultiplied pixel.
func blend(pixel []byte, ink color.NRGBA, coverage uint8) {
	pixel = pixel[:4]
	over := uint32(ink.A) * uint32(coverage) / 0xff
	under := 0xff - over
	pixel[0] = uint8((uint32(ink.R)*over + uint32(pixel[0])*under) / 0xff)
	pixel[1] = uint8((uint32(ink.G)*over + uint32(pixel[1])*under) / 0xff)
	pixel[2] = uint8((uint32(ink.B)*over + uint32(pixel[2])*under) / 0xff)
	pixel[3] = uint8((0xff*over + uint32(pixel[3])*under) / 0xff)
}
