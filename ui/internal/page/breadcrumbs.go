package page

import (
	"cmp"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

// crumbGap is the room for the arrow between two breadcrumbs.
const crumbGap = 16

// breadcrumbs shows the steps that have narrowed the view. A click on one goes back to it.
type breadcrumbs struct {
	page  *Page
	strip *controls.Surface
}

// crumb is one label of the strip, and where it lies.
type crumb struct {
	label  string
	area   paint.Rect
	isLast bool
}

func newBreadcrumbs(p *Page) *breadcrumbs {
	b := &breadcrumbs{page: p}
	b.strip = controls.NewSurface(p.Controls().Host, b.paint)
	b.strip.Min = fyne.NewSize(0, controls.ButtonHeight)
	b.strip.OnClick = b.click
	b.strip.OnHover = b.hover
	return b
}

// Breadcrumbs returns the labels of the breadcrumbs, starting with the one that leads back to everything.
func (p *Page) Breadcrumbs() []string {
	labels := []string{"Full range"}
	current := p.transformLabels()
	for _, step := range p.state.Steps {
		labels = append(labels, cmp.Or(current[step.Transform], step.Label))
	}
	if p.state.Marked != viewstate.NoRange {
		labels = append(labels, report.Duration(p.state.Marked.Duration()))
	}
	return labels
}

// transformLabels returns what the result on screen calls each of its transforms.
// That follows the names, which a function may have got since its transform was made.
func (p *Page) transformLabels() map[*analysis.Transform]string {
	if p.result == nil {
		return nil
	}
	inOrder := p.result.View.Breadcrumbs()
	labels := map[*analysis.Transform]string{}
	for _, step := range p.result.State.Steps {
		if step.Transform != nil && len(inOrder) > 0 {
			labels[step.Transform] = inOrder[0]
			inOrder = inOrder[1:]
		}
	}
	return labels
}

// layOut shortens the longest labels until all fit in the room.
func (b *breadcrumbs) layOut(room paint.Rect) []crumb {
	const leastWidth = 12
	labels := b.page.Breadcrumbs()
	widest := room.W
	for {
		crumbs := placeCrumbs(labels, room, widest)
		fits := crumbs[len(crumbs)-1].area.Right() <= room.Right()
		if fits || widest < leastWidth {
			return crumbs
		}
		widest *= 0.9
	}
}

func placeCrumbs(labels []string, room paint.Rect, widest float32) []crumb {
	crumbs := make([]crumb, len(labels))
	x := room.X
	for i, label := range labels {
		isLast := i == len(labels)-1
		font := paint.Regular
		if isLast {
			font = paint.Bold
		}
		area := paint.Rect{X: x, W: min(font.Width(label), widest), H: room.H}
		crumbs[i] = crumb{label: label, area: area, isLast: isLast}
		x = area.Right() + crumbGap
	}
	return crumbs
}

func (b *breadcrumbs) paint(canvas *paint.Canvas) {
	for i, each := range b.layOut(canvas.Bounds()) {
		if each.isLast && i > 0 {
			canvas.Text(each.area, each.label, paint.Bold, canvas.Palette.Text)
		} else {
			canvas.Text(each.area, each.label, paint.Regular, canvas.Dim)
		}
		if i > 0 {
			gap := paint.Rect{X: each.area.X - crumbGap, W: crumbGap, H: each.area.H}
			canvas.TextCentered(gap, "›", paint.Regular, canvas.Dim)
		}
	}
}

func (b *breadcrumbs) click(at controls.Press) {
	for steps, each := range b.layOut(b.strip.Bounds()) {
		if each.area.Holds(at.X, at.Y) && !each.isLast {
			b.page.keepSteps(steps)
			return
		}
	}
}

func (b *breadcrumbs) hover(x, y float32) (string, desktop.Cursor) {
	for _, each := range b.layOut(b.strip.Bounds()) {
		if !each.area.Holds(x, y) {
			continue
		}
		if each.isLast {
			return each.label, nil
		}
		return "Go back to: " + each.label, desktop.PointerCursor
	}
	return "", nil
}
