package controls

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/ui/internal/paint"
)

// Edge is the side of a Split at which its panel lies.
type Edge uint8

// The edges.
const (
	Top Edge = iota
	Bottom
	Right
)

const (
	gripSize   = 5
	leastPanel = 44
)

// leastContent is what a panel must leave to the content: a size or, in a small window, a share.
var leastContent = [...]struct{ size, share float32 }{Top: {340, 0.8}, Bottom: {140, 0.4}, Right: {620, 0.66}}

// Split puts a panel beside the content, with a line between them that can be dragged.
// Unlike Fyne's, the panel keeps its size when the window changes, and can be hidden.
type Split struct {
	*fyne.Container
	// Extent is the panel's width or height, as far as there is room.
	Extent float32
	// Natural, if set, gives the Extent anew at each layout, until the user drags the line.
	Natural func() float32
	// OnMoved is called when the user lets go of the line.
	OnMoved func()
	// LeastHeight is the height below which the content gets all the room, since neither part would be of use.
	LeastHeight float32

	edge           Edge
	panel, content fyne.CanvasObject
	grip           *Surface
	// extraContent and leastGivingWay are the arguments of GiveWay.
	extraContent, leastGivingWay float32
}

// NewSplit returns a split with its panel shown.
func NewSplit(host *Host, edge Edge, extent float32, panel, content fyne.CanvasObject) *Split {
	s := &Split{edge: edge, Extent: extent, panel: panel, content: content}
	host.releases = append(host.releases, func() { s.Natural = nil })
	s.grip = NewSurface(host, func(c *paint.Canvas) {
		if edge == Right {
			c.VLine(c.Bounds().From(gripSize/2), c.Line)
		} else {
			c.HLine(paint.Rect{Y: gripSize / 2, W: c.Bounds().W}, c.Line)
		}
	})
	s.grip.OnHover = func(_, _ float32) (string, desktop.Cursor) {
		if edge == Right {
			return "", desktop.HResizeCursor
		}
		return "", desktop.VResizeCursor
	}
	s.grip.OnDrag = func(_ Press, x, y float32) { s.dragTo(s.grip.Position().AddXY(x, y)) }
	s.grip.OnDragEnd = func() {
		if s.OnMoved != nil {
			s.OnMoved()
		}
	}
	s.Container = container.New(splitLayout{s}, content, panel, s.grip)
	return s
}

// ShowPanel shows or hides the panel.
func (s *Split) ShowPanel(shown bool) {
	if SetShown(s.panel, shown) {
		SetShown(s.grip, shown)
		Relayout(s.Container)
	}
}

// GiveWay shrinks the panel, though not below a size, as far as the content needs some extra room.
// An extra of 0 undoes that, as does a drag of the line. Extent stays as it is.
func (s *Split) GiveWay(extra, least float32) {
	s.extraContent = extra
	s.leastGivingWay = least
	Relayout(s.Container)
}

func (s *Split) dragTo(at fyne.Position) {
	s.Natural = nil
	s.extraContent = 0
	size := s.Size()
	s.Extent = s.fit([...]float32{Top: at.Y, Bottom: size.Height - at.Y, Right: size.Width - at.X}[s.edge], size)
	Relayout(s.Container)
}

func (s *Split) fit(extent float32, size fyne.Size) float32 {
	room := size.Height
	if s.edge == Right {
		room = size.Width
	}
	least := leastContent[s.edge]
	available := room - min(least.size, least.share*room)
	available = min(available, max(available-s.extraContent, s.leastGivingWay))
	return float32(int(max(min(extent, available), leastPanel)))
}

type splitLayout struct{ *Split }

func (splitLayout) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.NewSquareSize(leastPanel) }

func (s splitLayout) Layout(_ []fyne.CanvasObject, size fyne.Size) {
	width, height := size.Width, size.Height
	if s.Natural != nil {
		s.Extent = s.Natural()
	}
	extent := s.fit(s.Extent, size)
	switch {
	case !s.panel.Visible() || height < s.LeastHeight:
		place(s.content, 0, 0, width, height)
		place(s.grip, 0, 0, 0, 0)
		place(s.panel, 0, 0, 0, 0)
	case s.edge == Top:
		place(s.panel, 0, 0, width, extent)
		place(s.grip, 0, extent-gripSize/2, width, gripSize)
		place(s.content, 0, extent+1, width, height-extent-1)
	case s.edge == Bottom:
		place(s.content, 0, 0, width, height-extent-1)
		place(s.grip, 0, height-extent-1-gripSize/2, width, gripSize)
		place(s.panel, 0, height-extent, width, extent)
	default:
		place(s.content, 0, 0, width-extent-1, height)
		place(s.grip, width-extent-1-gripSize/2, 0, gripSize, height)
		place(s.panel, width-extent, 0, extent, height)
	}
}
