package controls

import (
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// ScrollBarWidth is the room that a Scroll's bar takes.
const ScrollBarWidth = 10

const leastThumb = 28

// Scroll is a vertical position with a painted bar. It counts in float64 because
// Fyne's float32 offsets lose whole rows in lists of millions.
type Scroll struct {
	Offset float64

	area    paint.Rect
	content float64
	grabbed bool
	grip    float32 // from the thumb's top to the mouse
}

// Fit says which area shows how tall a content, and keeps the offset inside it.
func (s *Scroll) Fit(area paint.Rect, content float64) {
	s.area, s.content = area, content
	s.By(0)
}

func (s *Scroll) limit() float64 { return max(0, s.content-float64(s.area.H)) }

// Needed reports whether the content is taller than its area.
func (s *Scroll) Needed() bool { return s.limit() > 0 }

// By moves down by a distance.
func (s *Scroll) By(distance float64) { s.Offset = max(0, min(s.Offset+distance, s.limit())) }

// Wheel moves by notches of the mouse wheel.
func (s *Scroll) Wheel(notches float32) { s.By(float64(-notches * 3 * theme.RowHeight)) }

// Reveal moves as little as it takes to show a span of the content.
func (s *Scroll) Reveal(top, height float64) {
	s.Offset = min(max(s.Offset, top+height-float64(s.area.H)), top)
	s.By(0)
}

func (s *Scroll) track() paint.Rect { return s.area.From(s.area.Right() - ScrollBarWidth) }

func (s *Scroll) thumb() paint.Rect {
	thumb := s.track()
	thumb.H = max(leastThumb, float32(float64(s.area.H)*float64(s.area.H)/s.content))
	thumb.Y += float32(s.Offset / s.limit() * float64(s.area.H-thumb.H))
	return thumb
}

// Paint draws the bar, if one is needed.
func (s *Scroll) Paint(c *paint.Canvas) {
	if s.Needed() {
		c.Rounded(s.thumb().Inset(2, 2), 3, theme.Fade(c.Dim, 0.5))
	}
}

// Press reports whether a press is on the bar. Beside the thumb, it brings the thumb there.
func (s *Scroll) Press(at Press) bool {
	if s.grabbed = s.Needed() && s.track().Holds(at.X, at.Y); !s.grabbed {
		return false
	}
	thumb := s.thumb()
	if s.grip = at.Y - thumb.Y; !thumb.Holds(at.X, at.Y) {
		s.grip = thumb.H / 2
	}
	return s.Drag(at.Y)
}

// Drag follows the mouse, and reports whether the last press was on the bar.
func (s *Scroll) Drag(y float32) bool {
	if s.grabbed && s.Needed() {
		s.Offset = float64((y-s.grip-s.area.Y)/max(1, s.area.H-s.thumb().H)) * s.limit()
		s.By(0)
	}
	return s.grabbed
}

// Grabbed reports whether the last press was on the bar.
func (s *Scroll) Grabbed() bool { return s.grabbed }
