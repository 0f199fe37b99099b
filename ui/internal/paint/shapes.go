package paint

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/vector"
)

// Rounded paints an area with round corners.
func (c *Canvas) Rounded(r Rect, radius float32, ink color.NRGBA) {
	area := c.pixels(r)
	round := min(float64(radius*c.Scale), float64(min(area.Dx(), area.Dy()))/2)
	visible := area.Intersect(c.clip)
	for y := visible.Min.Y; y < visible.Max.Y; y++ {
		dy := round - 0.5 - float64(min(y-area.Min.Y, area.Max.Y-1-y))
		for x := visible.Min.X; x < visible.Max.X; x++ {
			coverage := 1.0
			if dx := round - 0.5 - float64(min(x-area.Min.X, area.Max.X-1-x)); dx > 0 && dy > 0 {
				coverage = min(max(round+0.5-math.Hypot(dx, dy), 0), 1)
			}
			blend(c.image.Pix[c.image.PixOffset(x, y):], ink, uint8(coverage*0xff))
		}
	}
}

// Box paints a rounded area with a border. The fill must be opaque.
func (c *Canvas) Box(r Rect, radius float32, fill, border color.NRGBA) {
	c.Rounded(r, radius, border)
	c.Rounded(r.Inset(1, 1), radius-1, fill)
}

// Icon is a small shape. The font has no arrows, so they are drawn.
type Icon uint8

// The icons.
const (
	NoIcon Icon = iota
	PointRight
	PointDown
	PointUp
	Warning
	Back
	Forward
	Cross
	Diamond
	Dot
	Ring
	Square
)

// IconSize is the width and height of an Icon.
const IconSize = 10

type point struct{ x, y float32 }

// outlines are polygons in a square of IconSize. One that winds the other way cuts a hole.
var outlines = map[Icon][][]point{
	PointRight: {{{2.5, 1.5}, {8, 5}, {2.5, 8.5}}},
	PointDown:  {{{1.5, 2.5}, {8.5, 2.5}, {5, 8}}},
	PointUp:    {{{5, 2}, {8.5, 7.5}, {1.5, 7.5}}},
	Warning:    {{{5, 0.5}, {9.8, 9}, {0.2, 9}}},
	Back:       {{{6.5, 0}, {7.6, 1.1}, {3.7, 5}, {7.6, 8.9}, {6.5, 10}, {1.5, 5}}},
	Forward:    {{{3.5, 0}, {8.5, 5}, {3.5, 10}, {2.4, 8.9}, {6.3, 5}, {2.4, 1.1}}},
	Cross:      {{{1, 2}, {2, 1}, {9, 8}, {8, 9}}, {{8, 1}, {9, 2}, {2, 9}, {1, 8}}},
	Diamond:    {{{5, 0}, {10, 5}, {5, 10}, {0, 5}}},
	Dot:        {circle(4.5, 1)},
	Ring:       {circle(4.5, 1), circle(3.3, -1)},
	Square:     {{{2, 0.5}, {8, 0.5}, {9.5, 2}, {9.5, 8}, {8, 9.5}, {2, 9.5}, {0.5, 8}, {0.5, 2}}},
}

func circle(radius, direction float64) []point {
	corners := make([]point, 24)
	for i := range corners {
		sin, cos := math.Sincos(direction * 2 * math.Pi * float64(i) / float64(len(corners)))
		corners[i] = point{float32(IconSize/2 + radius*cos), float32(IconSize/2 + radius*sin)}
	}
	return corners
}

type iconKey struct {
	icon  Icon
	scale float32
}

var iconMasks = map[iconKey]*image.Alpha{}

// Icon paints an icon at the left of an area, centred from top to bottom.
func (c *Canvas) Icon(r Rect, icon Icon, ink color.NRGBA) {
	key := iconKey{icon, stableScale(c.Scale)}
	mask, ok := iconMasks[key]
	if !ok {
		mask = rasterize(outlines[icon], key.scale)
		iconMasks[key] = mask
	}
	c.stamp(mask, image.Pt(c.pixel(r.X), c.pixel(r.Y+(r.H-IconSize)/2)), ink)
}

func rasterize(polygons [][]point, scale float32) *image.Alpha {
	side := int(IconSize*scale) + 1
	pen := vector.NewRasterizer(side, side)
	for _, corners := range polygons {
		pen.MoveTo(corners[0].x*scale, corners[0].y*scale)
		for _, corner := range corners[1:] {
			pen.LineTo(corner.x*scale, corner.y*scale)
		}
		pen.ClosePath()
	}
	mask := image.NewAlpha(pen.Bounds())
	pen.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	return mask
}

// stableScale rounds away the noise in a scale that was derived from a size in whole pixels.
func stableScale(scale float32) float32 { return float32(math.Round(float64(scale)*10) / 10) }
