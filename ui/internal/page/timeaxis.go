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
