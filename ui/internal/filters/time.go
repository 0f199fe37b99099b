package filters

import (
	"fyne.io/fyne/v2"

	"tokay/model/analysis"
	"tokay/ui/internal/command"
)

// Time is a choice of which of a thread's time counts.
type Time struct {
	Value analysis.CPUState
	Label string
}

// Times lists the choices, in the order of their values.
var Times = []Time{
	{analysis.AnyCPUState, "All time"},
	{analysis.Running, "Running"},
	{analysis.Waiting, "Waiting"},
}

// TimeTip explains the drop-down button that offers them.
const TimeTip = "Which time counts: all, only running or only waiting"

// TimeItems returns the menu of that button.
func TimeItems(current analysis.CPUState, choose func(analysis.CPUState)) []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, each := range Times {
		items = append(items, command.CheckedItem(each.Label, each.Value == current, func() { choose(each.Value) }))
	}
	return items
}
