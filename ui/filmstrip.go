package ui

import (
	"bytes"
	"context"
	"image"
	_ "image/jpeg" // Screenshots are JPEG or PNG.
	_ "image/png"

	"golang.org/x/image/draw"

	"tokay/model/analysis/marker"
	"tokay/ui/internal/paint"
)

const (
	thumbnailWidth = 60
	// maxFilmPixels refuses a picture far larger than the few hundred pixels a side that Firefox records.
	maxFilmPixels = 16 << 20
	maxFilmFrames = 200
)

// filmFrame is a decoded screenshot. Its pictures are nil if it could not be decoded.
type filmFrame struct{ whole, thumbnail image.Image }

// filmStrip draws screenshots, which it has decoded on a worker as they come into sight.
type filmStrip struct {
	markers  *marker.Index
	decoding *task
	repaint  func()
	frames   map[marker.Marker]filmFrame
	// enlarged is the screenshot under the mouse, which is at the time hovered.
	enlarged marker.Marker
	hovered  float64
}

func newFilmStrip(p *profilePage, repaint func()) *filmStrip {
	return &filmStrip{markers: p.markers, decoding: p.task(""), repaint: repaint, frames: map[marker.Marker]filmFrame{}}
}

func (f *filmStrip) paint(c *paint.Canvas, film *marker.Lane, axis paint.Axis) {
	var missing []marker.Marker
	slot := paint.Rect{X: axis.Area.X, Y: axis.Area.Y + 1, W: thumbnailWidth, H: axis.Area.H - 2}
	for ; slot.X < axis.Area.Right(); slot.X += thumbnailWidth + 1 {
		shot, ok := film.At(axis.Value(slot.X+thumbnailWidth/2), 0)
		if frame, decoded := f.frames[shot]; ok && !decoded {
			missing = append(missing, shot)
		} else if ok && frame.thumbnail != nil {
			c.Picture(slot, frame.thumbnail)
		}
	}
	f.decode(missing)
}

// enlarge shows the screenshot of a time at full size, or none if film is nil.
func (f *filmStrip) enlarge(film *marker.Lane, time float64) {
	var shot marker.Marker
	if film != nil {
		shot, _ = film.At(time, 0)
	}
	if shot != f.enlarged {
		f.enlarged, f.hovered = shot, time
		f.repaint()
	}
}

func (f *filmStrip) paintEnlarged(c *paint.Canvas, axis paint.Axis) {
	if f.enlarged == (marker.Marker{}) {
		return
	}
	frame, decoded := f.frames[f.enlarged]
	if !decoded {
		f.decode([]marker.Marker{f.enlarged})
	}
	if frame.whole == nil {
		return
	}
	size, height := frame.whole.Bounds().Size(), axis.Area.H-6
	width := height * float32(size.X) / float32(size.Y)
	box := paint.Rect{X: axis.X(f.hovered) + 24, Y: 3, W: width, H: height}
	if box.Right() > axis.Area.Right() {
		box.X -= width + 48
	}
	c.Fill(box.Inset(-1, -1), c.Dim)
	c.Picture(box, frame.whole)
}

func (f *filmStrip) decode(shots []marker.Marker) {
	if len(shots) == 0 || f.decoding.busy() {
		return
	}
	f.decoding.start(func(context.Context) func() {
		frames := make([]filmFrame, len(shots))
		for i, shot := range shots {
			frames[i] = shrunk(f.markers.Image(shot), 2*thumbnailWidth, 2*int(trackHeights[screenshotTrack]))
		}
		return func() {
			if len(f.frames) > maxFilmFrames {
				clear(f.frames)
			}
			for i, shot := range shots {
				f.frames[shot] = frames[i]
			}
			f.repaint()
		}
	})
}

// shrunk decodes a picture, and makes a thumbnail of a size.
func shrunk(file []byte, width, height int) filmFrame {
	size, _, err := image.DecodeConfig(bytes.NewReader(file))
	if pixels := size.Width * size.Height; err != nil || pixels == 0 || pixels > maxFilmPixels {
		return filmFrame{}
	}
	whole, _, err := image.Decode(bytes.NewReader(file))
	if err != nil {
		return filmFrame{}
	}
	thumbnail := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.BiLinear.Scale(thumbnail, thumbnail.Rect, whole, whole.Bounds(), draw.Src, nil)
	return filmFrame{whole, thumbnail}
}
