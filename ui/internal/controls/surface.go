// Package controls has the window's painted widgets: a Surface for views to draw on, and
// the buttons, labels and side panels that are made from it.
package controls

import (
	"image"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"tokay/ui/internal/paint"
)

// Press is a mouse button going down.
type Press struct {
	X, Y   float32
	Toggle bool // Ctrl or Cmd is held
	Double bool
}

const doubleClickTime = 400 * time.Millisecond

// Handlers paint and drive a Surface. Any may be nil.
type Handlers struct {
	OnPaint func(*paint.Canvas)
	// OnPress comes as the left button goes down, and OnClick as it comes up without a drag.
	OnPress   func(Press)
	OnClick   func(Press)
	OnMenu    func(at Press, onCanvas fyne.Position)
	OnDrag    func(from Press, x, y float32)
	OnDragEnd func()
	// OnHover returns a tooltip or nothing, and the cursor to show.
	OnHover  func(x, y float32) (string, desktop.Cursor)
	OnLeave  func()
	OnScroll func(x, dx, dy float32) // in notches of the wheel
	OnResize func()
	// OnKey and OnRune serve a Pane, and report whether they used the key.
	OnKey  func(fyne.KeyName) bool
	OnRune func(rune) bool
}

// Surface is a widget that is painted and driven through Handlers.
type Surface struct {
	widget.BaseWidget
	Min fyne.Size
	Handlers

	host      *Host
	outer     fyne.CanvasObject
	raster    *canvas.Raster
	canvas    paint.Canvas
	cursor    desktop.Cursor
	press     Press
	pressedAt time.Time
	dragged   bool
	// focusedByClick has the keyboard between a click's MouseUp and its Tapped.
	focusedByClick fyne.Focusable
}

// NewSurface returns a surface that takes no keys.
func NewSurface(host *Host, onPaint func(*paint.Canvas)) *Surface {
	s := &Surface{}
	s.init(s, host, onPaint)
	return s
}

func (s *Surface) init(outer fyne.Widget, host *Host, onPaint func(*paint.Canvas)) {
	s.host = host
	s.outer = outer
	s.OnPaint = onPaint
	s.cursor = desktop.DefaultCursor
	s.raster = canvas.NewRaster(s.Render)
	s.raster.ScaleMode = canvas.ImageScalePixels
	s.ExtendBaseWidget(outer)
	host.releases = append(host.releases, s.release)
}

// OnRelease has a function called when the surface's host releases it.
func (s *Surface) OnRelease(do func()) { s.host.releases = append(s.host.releases, do) }

// release drops the handlers and the pixels. Fyne holds on to a control for a minute after it has left
// the screen, and for as long after that as nothing is painted.
func (s *Surface) release() {
	s.Handlers = Handlers{}
	s.canvas = paint.Canvas{}
	s.raster.Refresh() // This frees the texture.
}

// Render paints the surface at a size in pixels.
func (s *Surface) Render(width, height int) image.Image {
	scale := float32(1)
	if size := s.Size(); size.Width > 0 {
		scale = float32(max(width, height)) / max(size.Width, size.Height)
	}
	s.canvas.Reset(width, height, scale)
	if s.OnPaint != nil {
		s.OnPaint(&s.canvas)
	}
	return s.canvas.Image()
}

// Bounds returns the surface's area, for finding what lies under the mouse.
func (s *Surface) Bounds() paint.Rect { return paint.Rect{W: s.Size().Width, H: s.Size().Height} }

// CreateRenderer implements fyne.Widget.
func (s *Surface) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(s.raster) }

// MinSize implements fyne.Widget.
func (s *Surface) MinSize() fyne.Size { return s.Min }

// Resize implements fyne.Widget.
func (s *Surface) Resize(size fyne.Size) {
	changed := size != s.Size()
	s.BaseWidget.Resize(size)
	if changed && s.OnResize != nil {
		s.OnResize()
	}
}

// MouseDown implements desktop.Mouseable. It counts double clicks itself, since Fyne
// would delay every single click to do so.
func (s *Surface) MouseDown(event *desktop.MouseEvent) {
	s.host.Tooltip.Hide()
	if pane, ok := s.outer.(*Pane); ok && !pane.KeepsFocusAway {
		pane.Focus()
	}
	if event.Button != desktop.MouseButtonPrimary {
		return
	}
	at := event.Position
	near := max(at.X-s.press.X, s.press.X-at.X, at.Y-s.press.Y, s.press.Y-at.Y) < 4
	now := s.host.Now()
	s.press = Press{
		X: at.X, Y: at.Y, Toggle: event.Modifier&fyne.KeyModifierShortcutDefault != 0,
		Double: near && !s.press.Double && now.Sub(s.pressedAt) < doubleClickTime,
	}
	s.pressedAt = now
	s.dragged = false
	if s.OnPress != nil {
		s.OnPress(s.press)
	}
}

// MouseUp implements desktop.Mouseable.
func (s *Surface) MouseUp(event *desktop.MouseEvent) {
	fresh := !s.dragged && !s.pressedAt.IsZero() && s.Bounds().Holds(event.Position.X, event.Position.Y)
	if fresh && event.Button == desktop.MouseButtonPrimary && s.OnClick != nil {
		s.dragged = true // A release that follows no press of its own is no click.
		s.OnClick(s.press)
		s.focusedByClick = s.host.Canvas.Focused()
	}
}

// Tapped implements fyne.Tappable. Just after MouseUp, Fyne takes the keyboard from anything that is not
// under the mouse, such as a menu that the click has opened. Tapped comes after that, and gives it back.
func (s *Surface) Tapped(*fyne.PointEvent) {
	if s.focusedByClick != nil && s.host.Canvas.Focused() == nil {
		s.host.Canvas.Focus(s.focusedByClick)
	}
	s.focusedByClick = nil
}

// TappedSecondary implements fyne.SecondaryTappable.
func (s *Surface) TappedSecondary(event *fyne.PointEvent) {
	if s.OnMenu != nil {
		s.OnMenu(Press{X: event.Position.X, Y: event.Position.Y}, event.AbsolutePosition)
	}
}

// Dragged implements fyne.Draggable.
func (s *Surface) Dragged(event *fyne.DragEvent) {
	if s.OnDrag != nil {
		s.dragged = true
		s.OnDrag(s.press, event.Position.X, event.Position.Y)
	}
}

// DragEnd implements fyne.Draggable.
func (s *Surface) DragEnd() {
	if s.OnDragEnd != nil {
		s.OnDragEnd()
	}
}

// Scrolled implements fyne.Scrollable.
func (s *Surface) Scrolled(event *fyne.ScrollEvent) {
	const notch, most = 25, 12 // Fyne multiplies a fast spin by over a hundred.
	notches := func(delta float32) float32 { return min(max(delta/notch, -most), most) }
	if s.OnScroll != nil {
		s.host.Tooltip.Hide()
		s.OnScroll(event.Position.X, notches(event.Scrolled.DX), notches(event.Scrolled.DY))
	}
}

// MouseIn implements desktop.Hoverable.
func (s *Surface) MouseIn(event *desktop.MouseEvent) { s.MouseMoved(event) }

// MouseMoved implements desktop.Hoverable.
func (s *Surface) MouseMoved(event *desktop.MouseEvent) {
	if s.OnHover == nil {
		return
	}
	tip, cursor := s.OnHover(event.Position.X, event.Position.Y)
	s.cursor = cursor
	if cursor == nil {
		s.cursor = desktop.DefaultCursor
	}
	s.host.Tooltip.Show(tip, event.AbsolutePosition)
}

// MouseOut implements desktop.Hoverable.
func (s *Surface) MouseOut() {
	s.host.Tooltip.Hide()
	if s.OnLeave != nil {
		s.OnLeave()
	}
}

// Cursor implements desktop.Cursorable.
func (s *Surface) Cursor() desktop.Cursor { return s.cursor }
