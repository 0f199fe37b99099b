// Package timeaxis ties together the panes of a page that lay time out from left to right: the timeline
// and the chart under it. One line marks, in all of them, the time that the mouse is on in any of them.
//
// It builds on controls, and knows no profile and no view.
package timeaxis

import (
	"image/color"
	"math"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

// Group is the panes of one page. The zero value has none.
type Group struct {
	// OnMoved, if set, is called when a pane's axis may lie elsewhere than before.
	OnMoved func()

	members []member
	// hovering is set while the mouse is on an axis, at hoveredTime.
	hovering    bool
	hoveredTime float64
}

type member struct {
	axis func() paint.Axis
	// line lies over the pane, so that moving it repaints nothing. It has no size while it is not wanted,
	// because Fyne does not redraw the window for an object that has been hidden from the start.
	line *canvas.Rectangle
}

// Join adds a pane, and returns what to put on screen in its place. It adds to the pane's handlers of
// hovering and resizing, so set those first.
func (g *Group) Join(pane *controls.Pane, axis func() paint.Axis) fyne.CanvasObject {
	line := canvas.NewRectangle(color.Transparent)
	line.Resize(fyne.Size{})
	g.members = append(g.members, member{axis: axis, line: line})
	pane.OnRelease(func() {
		g.members = slices.DeleteFunc(g.members, func(each member) bool { return each.line == line })
	})

	own := pane.Handlers
	pane.OnHover = func(x, y float32) (string, desktop.Cursor) {
		g.hover(axis(), x, y)
		return own.OnHover(x, y)
	}
	pane.OnLeave = func() {
		g.HideLines()
		callIfSet(own.OnLeave)
	}
	pane.OnResize = func() {
		callIfSet(own.OnResize)
		g.Moved()
	}
	return container.NewStack(pane, container.NewWithoutLayout(line))
}

// HideLines takes the lines away until the mouse next moves on an axis.
func (g *Group) HideLines() {
	g.hovering = false
	g.PlaceLines()
}

// Moved tells the others that a pane's axis lies elsewhere than before.
func (g *Group) Moved() { callIfSet(g.OnMoved) }

func callIfSet(handler func()) {
	if handler != nil {
		handler()
	}
}

func (g *Group) hover(axis paint.Axis, x, y float32) {
	g.hovering = axis.Area.Holds(x, y)
	g.hoveredTime = axis.Value(x)
	g.PlaceLines()
}

// PlaceLines puts each pane's line at the hovered time. Call it when a pane shows other times than before.
func (g *Group) PlaceLines() {
	ink := theme.Fade(theme.Current().Text, 0.55)
	for _, each := range g.members {
		axis := each.axis()
		inRange := g.hovering && axis.Start <= g.hoveredTime && g.hoveredTime <= axis.End
		if !inRange {
			each.line.Resize(fyne.Size{})
			continue
		}
		x := math.Round(float64(axis.X(g.hoveredTime)))
		each.line.FillColor = ink
		each.line.Move(fyne.NewPos(float32(x), axis.Area.Y))
		each.line.Resize(fyne.NewSize(1, axis.Area.H))
	}
}
