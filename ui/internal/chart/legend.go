package chart

import (
	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/view"
)

// Legend is the row under a chart that says what its colours stand for, and lets the user choose that.
type Legend struct {
	// Object is what to put on screen.
	Object fyne.CanvasObject

	host     view.Host
	button   *controls.Button
	label    *controls.Label
	swatches []analysis.Swatch
}

// NewLegend returns an empty legend. The chart's other controls, if it has any, stand at its right.
func NewLegend(host view.Host, others ...fyne.CanvasObject) *Legend {
	const height = 30
	l := &Legend{host: host}
	l.button = host.Controls().DropDown("What the colours of the chart and the tracks stand for", l.items)
	l.label = controls.NewLabel(host.Controls().Host, l.line)
	l.Object = controls.Row(height, l.label, append([]fyne.CanvasObject{l.button, l.label}, others...)...)
	l.Show(nil)
	return l
}

// Show lists some swatches.
func (l *Legend) Show(swatches []analysis.Swatch) {
	l.swatches = swatches
	l.button.SetText(meaningLabel(l.meansLibrary()))
	l.label.Update()
}

func (l *Legend) meansLibrary() bool {
	return l.host.State().ColorBy().MeansLibrary(l.host.Snapshot().Profile)
}

func meaningLabel(byLibrary bool) string {
	if byLibrary {
		return "By library"
	}
	return "By category"
}

func (l *Legend) items() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, byLibrary := range []bool{false, true} {
		choose := func() { l.host.Navigate(func(state *viewstate.State) { state.ColorByLibrary(byLibrary) }) }
		items = append(items, command.CheckedItem(meaningLabel(byLibrary), byLibrary == l.meansLibrary(), choose))
	}
	return items
}

func (l *Legend) line(palette *theme.Palette) []paint.Span {
	var line []paint.Span
	for _, swatch := range l.swatches {
		name := swatch.Name
		if swatch.IsScript {
			name = report.LastPart(name)
		}
		fill, _ := palette.Wash(palette.Category(swatch.Color))
		line = append(line, paint.Span{Icon: paint.Square, Ink: fill}, paint.Span{Text: name + "    ", Font: paint.Small})
	}
	return line
}
