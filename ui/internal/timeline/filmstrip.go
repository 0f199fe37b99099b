package timeline

import (
	"context"
	"image"

	"tokay/model/analysis/marker"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/task"
)

const (
	thumbnailWidth = 60
	// maxDecoded is how many screenshots are kept before all are dropped and decoded again as needed.
	maxDecoded = 200
)

// screenshot is a decoded picture. Both images are nil if it could not be decoded.
type screenshot struct {
	whole     image.Image
	thumbnail image.Image
}

// filmStrip draws screenshots, which it has decoded on a worker as they come into sight.
type filmStrip struct {
	markers  *marker.Index
	decoding *task.Task
	repaint  func()
	decoded  map[marker.Marker]screenshot
	// enlarged is the screenshot under the mouse, or the zero Marker. The mouse is at hoveredTime.
	enlarged    marker.Marker
	hoveredTime float64
}

func newFilmStrip(markers *marker.Index, decoding *task.Task, repaint func()) *filmStrip {
	return &filmStrip{markers: markers, decoding: decoding, repaint: repaint, decoded: map[marker.Marker]screenshot{}}
}

// paint fills a track with thumbnails, each of what the window showed at the time in its middle.
func (f *filmStrip) paint(canvas *paint.Canvas, lane *marker.Lane, axis paint.Axis) {
	var missing []marker.Marker
	for x := axis.Area.X; x < axis.Area.Right(); x += thumbnailWidth + 1 {
		shot, exists := lane.At(axis.Value(x+thumbnailWidth/2), 0)
		if !exists {
			continue
		}
		picture, isDecoded := f.decoded[shot]
		if !isDecoded {
			missing = append(missing, shot)
		}
		if picture.thumbnail != nil {
			slot := paint.Rect{X: x, Y: axis.Area.Y + 1, W: thumbnailWidth, H: axis.Area.H - 2}
			canvas.Picture(slot, picture.thumbnail)
		}
	}
	f.decode(missing)
}

// enlarge shows the screenshot of a time at full size.
func (f *filmStrip) enlarge(lane *marker.Lane, time float64) {
	shot, _ := lane.At(time, 0)
	f.setEnlarged(shot, time)
}

func (f *filmStrip) enlargeNothing() { f.setEnlarged(marker.Marker{}, 0) }

func (f *filmStrip) setEnlarged(shot marker.Marker, time float64) {
	if shot != f.enlarged {
		f.enlarged = shot
		f.hoveredTime = time
		f.repaint()
	}
}

// paintEnlarged paints the hovered screenshot at the right of the mouse, or at the left if there is no room.
func (f *filmStrip) paintEnlarged(canvas *paint.Canvas, axis paint.Axis) {
	const gap = 24
	if f.enlarged == (marker.Marker{}) {
		return
	}
	picture, isDecoded := f.decoded[f.enlarged]
	if !isDecoded {
		f.decode([]marker.Marker{f.enlarged})
	}
	if picture.whole == nil {
		return
	}
	size := picture.whole.Bounds().Size()
	box := paint.Rect{X: axis.X(f.hoveredTime) + gap, Y: 3, H: axis.Area.H - 6}
	box.W = box.H * float32(size.X) / float32(size.Y)
	if box.Right() > axis.Area.Right() {
		box.X -= box.W + 2*gap
	}
	canvas.Fill(box.Inset(-1, -1), canvas.Dim)
	canvas.Picture(box, picture.whole)
}

func (f *filmStrip) decode(shots []marker.Marker) {
	if len(shots) == 0 || f.decoding.Busy() {
		return
	}
	f.decoding.Start(func(context.Context) (func(), error) {
		pictures := make([]screenshot, len(shots))
		for i, shot := range shots {
			pictures[i] = decodeScreenshot(f.markers.Image(shot))
		}
		return func() {
			if len(f.decoded) > maxDecoded {
				clear(f.decoded)
			}
			for i, shot := range shots {
				f.decoded[shot] = pictures[i]
			}
			f.repaint()
		}, nil
	})
}

// decodeScreenshot makes the thumbnail at twice its size, so that it is sharp on a dense screen.
func decodeScreenshot(file []byte) screenshot {
	whole := paint.DecodePicture(file)
	if whole == nil {
		return screenshot{}
	}
	return screenshot{whole: whole, thumbnail: paint.Scaled(whole, 2*thumbnailWidth, 2*screenshotHeight)}
}
