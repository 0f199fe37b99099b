package compare

import (
	"fyne.io/fyne/v2"

	"tokay/model/analysis/diff"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filters"
	"tokay/ui/internal/widgets"
)

// settingsRow has the filters that apply to both sides, and the choice of scale.
type settingsRow struct {
	page      *Page
	row       *fyne.Container
	searchBox *controls.Entry
	// isOn says for each button that shows a setting whether it should look switched on.
	isOn map[*controls.Button]func() bool
}

func newSettingsRow(p *Page) *settingsRow {
	factory := p.Controls()
	spacer := controls.AtLeast(0, 0)
	s := &settingsRow{page: p, row: controls.Row(34, spacer), isOn: map[*controls.Button]func() bool{}}
	for _, each := range filters.Implementations {
		button := factory.Button(each.Label, "", s.thenRecompute(func() { p.filters.Implementation = each.Value }))
		s.add(button, func() bool { return p.filters.Implementation == each.Value })
	}
	for _, each := range filters.Switches {
		button := factory.Toggle(each.Label, each.Tip, s.thenRecompute(func() { each.Flip(&p.filters) }))
		s.add(button, func() bool { return each.IsOn(p.filters) })
	}
	s.row.Objects = append(s.row.Objects, spacer)
	s.addScale(diff.Absolute, "Times", "Compare times, whatever the sampling intervals")
	s.addScale(diff.Shares, "Shares", "Compare shares of each side's total")

	swapButton := factory.Button("Swap", "Swap before and after", s.thenRecompute(p.swapSides))
	s.searchBox = factory.SearchBox("Search functions (Ctrl+F)", func(terms string) {
		p.filters.Search = terms
		p.recompute()
	})
	s.row.Objects = append(s.row.Objects, swapButton, controls.Wide(widgets.SearchWidth, s.searchBox))
	return s
}

func (s *settingsRow) thenRecompute(change func()) func() {
	return func() {
		change()
		s.page.recompute()
	}
}

func (s *settingsRow) add(button *controls.Button, isOn func() bool) {
	s.row.Objects = append(s.row.Objects, button)
	s.isOn[button] = isOn
}

func (s *settingsRow) addScale(scale diff.Scale, label, tip string) {
	button := s.page.Controls().Button(label, tip, s.thenRecompute(func() { s.page.scale = scale }))
	s.add(button, func() bool { return s.page.scale == scale })
}

func (s *settingsRow) update() {
	for button, isOn := range s.isOn {
		button.SetOn(isOn())
	}
}
