package compare

import (
	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filters"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/widgets"
)

// settingsRow has the filters that apply to both sides, and the choice of scale.
type settingsRow struct {
	filters analysis.Query
	scale   diff.Scale

	factory    *widgets.Factory
	recompute  func()
	row        *fyne.Container
	searchBox  *controls.Entry
	timeButton *controls.Button
	// searchNote fills the middle of the row, and tells of a bad regular expression.
	searchNote *controls.Label
	// isOn says for each button that shows a setting whether it should look switched on.
	isOn map[*controls.Button]func() bool
}

func newSettingsRow(factory *widgets.Factory, first analysis.Query, swapSides, recompute func()) *settingsRow {
	s := &settingsRow{
		filters:   first,
		factory:   factory,
		recompute: recompute,
		isOn:      map[*controls.Button]func() bool{},
	}
	s.searchNote = controls.NewLabel(factory.Host, func(palette *theme.Palette) []paint.Span {
		return paint.Inked(report.BadSearch(s.filters.Search), palette.Warn)
	})
	s.row = controls.Row(34, s.searchNote)
	for _, each := range filters.Implementations {
		button := factory.Button(each.Label, "", s.thenRecompute(func() { s.filters.Implementation = each.Value }))
		s.add(button, func() bool { return s.filters.Implementation == each.Value })
	}
	s.timeButton = factory.DropDown(filters.TimeTip, func() []*fyne.MenuItem {
		return filters.TimeItems(s.filters.CPU, s.setTime)
	})
	s.add(s.timeButton, func() bool { return s.filters.CPU != analysis.AnyCPUState })
	for _, each := range filters.Switches {
		button := factory.Toggle(each.Label, each.Tip, s.thenRecompute(func() { each.Flip(&s.filters) }))
		s.add(button, func() bool { return each.IsOn(s.filters) })
	}
	s.row.Objects = append(s.row.Objects, s.searchNote)
	s.addScale(diff.Absolute, "Times", "Compare times, whatever the sampling intervals")
	s.addScale(diff.Shares, "Shares", "Compare shares of each side's total")

	swapButton := factory.Button("Swap", "Swap before and after", s.thenRecompute(swapSides))
	s.searchBox = factory.SearchBox("Search functions (Ctrl+F)", func(terms string) {
		s.filters.Search = terms
		recompute()
	})
	s.row.Objects = append(s.row.Objects, swapButton, controls.Wide(widgets.SearchWidth, s.searchBox))
	return s
}

func (s *settingsRow) setTime(time analysis.CPUState) {
	s.filters.CPU = time
	s.recompute()
}

func (s *settingsRow) thenRecompute(change func()) func() {
	return func() {
		change()
		s.recompute()
	}
}

func (s *settingsRow) add(button *controls.Button, isOn func() bool) {
	s.row.Objects = append(s.row.Objects, button)
	s.isOn[button] = isOn
}

func (s *settingsRow) addScale(scale diff.Scale, label, tip string) {
	button := s.factory.Button(label, tip, s.thenRecompute(func() { s.scale = scale }))
	s.add(button, func() bool { return s.scale == scale })
}

func (s *settingsRow) update() {
	for button, isOn := range s.isOn {
		button.SetOn(isOn())
	}
	s.timeButton.SetText(filters.Times[s.filters.CPU].Label)
	s.searchNote.Update()
	controls.Relayout(s.row)
}
