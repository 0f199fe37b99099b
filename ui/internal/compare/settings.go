package compare

import (
	"fyne.io/fyne/v2"

	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filters"
	"tokay/ui/internal/widgets"
)

// settingsRow has the filters that apply to both sides, and the choice of scale.
type settingsRow struct {
	filters analysis.Query
	scale   diff.Scale

	factory   *widgets.Factory
	recompute func()
	row       *fyne.Container
	searchBox *controls.Entry
	// isOn says for each button that shows a setting whether it should look switched on.
	isOn map[*controls.Button]func() bool
}

func newSettingsRow(factory *widgets.Factory, first analysis.Query, swapSides, recompute func()) *settingsRow {
	spacer := controls.AtLeast(0, 0)
	s := &settingsRow{
		filters:   first,
		factory:   factory,
		recompute: recompute,
		row:       controls.Row(34, spacer),
		isOn:      map[*controls.Button]func() bool{},
	}
	for _, each := range filters.Implementations {
		button := factory.Button(each.Label, "", s.thenRecompute(func() { s.filters.Implementation = each.Value }))
		s.add(button, func() bool { return s.filters.Implementation == each.Value })
	}
	for _, each := range filters.Switches {
		button := factory.Toggle(each.Label, each.Tip, s.thenRecompute(func() { each.Flip(&s.filters) }))
		s.add(button, func() bool { return each.IsOn(s.filters) })
	}
	s.row.Objects = append(s.row.Objects, spacer)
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
}
