package page

import (
	"tokay/ui/internal/paint"
	"tokay/ui/internal/timeaxis"
	"tokay/ui/internal/view"
)

// TimeAxes implements view.Host.
func (p *Page) TimeAxes() *timeaxis.Group { return &p.timeAxes }

// ViewAxis implements timeline.Host.
func (p *Page) ViewAxis() (paint.Axis, bool) {
	withAxis, mayHaveAxis := p.currentView().(view.WithTimeAxis)
	if !mayHaveAxis {
		return paint.Axis{}, false
	}
	return withAxis.TimeAxis()
}

// TimelineAxis implements notes.Host.
func (p *Page) TimelineAxis() paint.Axis { return p.timeline.Axis() }

// followAxis repaints what lines up with the axis of the view on screen.
func (p *Page) followAxis() {
	p.timeline.Pane.Refresh()
	p.notes.Strip().Refresh()
}
