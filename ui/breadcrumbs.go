package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// A crumb leads back to the place that had its first steps alone.
type crumb struct {
	label string
	area  paint.Rect
}

const crumbGap = 16

func newBreadcrumbs(p *profilePage) *controls.Surface {
	var strip *controls.Surface
	crumbAt := func(x, y float32) (int, string) {
		for i, crumb := range layOutCrumbs(p.crumbLabels(), strip.Bounds()) {
			if crumb.area.Holds(x, y) {
				return i, crumb.label
			}
		}
		return -1, ""
	}
	strip = controls.NewSurface(p.host, func(c *paint.Canvas) {
		crumbs := layOutCrumbs(p.crumbLabels(), c.Bounds())
		for i, crumb := range crumbs {
			if i == len(crumbs)-1 && i > 0 {
				c.Text(crumb.area, crumb.label, paint.Bold, c.Palette.Text)
			} else {
				c.Text(crumb.area, crumb.label, paint.Regular, c.Dim)
			}
			if i > 0 {
				c.TextCentered(paint.Rect{X: crumb.area.X - crumbGap, W: crumbGap, H: crumb.area.H}, "›", paint.Regular, c.Dim)
			}
		}
	})
	strip.Min = fyne.NewSize(0, controls.ButtonHeight)
	strip.OnClick = func(at controls.Press) {
		if i, _ := crumbAt(at.X, at.Y); i >= 0 && i < len(p.crumbLabels())-1 {
			p.keepSteps(i)
		}
	}
	strip.OnHover = func(x, y float32) (string, desktop.Cursor) {
		i, label := crumbAt(x, y)
		if i >= 0 && i < len(p.crumbLabels())-1 {
			return "Go back to: " + label, desktop.PointerCursor
		}
		return label, nil
	}
	return strip
}

// crumbLabels names a transform as the scene does, since its function may have got a name since.
func (p *profilePage) crumbLabels() []string {
	var current []string
	if p.scene != nil && !p.computing.busy() {
		current = p.scene.view.Breadcrumbs()
	}
	labels := []string{"Full range"}
	for _, step := range p.place.steps {
		if step.transform != nil && len(current) > 0 {
			step.label, current = current[0], current[1:]
		}
		labels = append(labels, step.label)
	}
	if marked := p.place.dragged; marked != noRange {
		labels = append(labels, duration(marked.Duration()))
	}
	return labels
}

// layOutCrumbs shortens the longest labels until all fit.
func layOutCrumbs(labels []string, room paint.Rect) []crumb {
	crumbs := make([]crumb, len(labels))
	for longest := room.W; ; longest *= 0.9 {
		x := room.X
		for i, label := range labels {
			font := paint.Regular
			if i == len(labels)-1 {
				font = paint.Bold
			}
			crumbs[i] = crumb{label, paint.Rect{X: x, W: min(font.Width(label), longest), H: room.H}}
			x = crumbs[i].area.Right() + crumbGap
		}
		if x-crumbGap <= room.Right() || longest < 12 {
			return crumbs
		}
	}
}
