package filters

import (
	"fyne.io/fyne/v2"

	"tokay/model/analysis"
	"tokay/ui/internal/command"
)

// Time is a choice of which of a thread's time counts.
type Time struct {
	Label  string
	noIdle bool
	cpu    analysis.CPUState
}

// Times lists the choices, in the order of their menu.
var Times = []Time{
	{Label: "All time"},
	{Label: "Without idle", noIdle: true},
	{Label: "Running", cpu: analysis.Running},
	{Label: "Waiting", cpu: analysis.Waiting},
	{Label: "Waiting, not idle", noIdle: true, cpu: analysis.Waiting},
}

// TimeTip explains the drop-down button that offers them.
const TimeTip = "Which time counts: all, all but idle, only running or only waiting"

// TimeOf returns the choice that describes a query.
func TimeOf(query analysis.Query) Time {
	for _, each := range Times {
		if each.cpu == query.CPU && each.noIdle == query.NoIdle {
			return each
		}
	}
	return Time{Label: "Running, not idle", noIdle: true, cpu: analysis.Running}
}

// Apply makes the choice in a query.
func (t Time) Apply(query *analysis.Query) {
	query.NoIdle = t.noIdle
	query.CPU = t.cpu
}

// TimeItems returns the menu of the drop-down button.
func TimeItems(query analysis.Query, choose func(Time)) []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, each := range Times {
		items = append(items, command.CheckedItem(each.Label, each == TimeOf(query), func() { choose(each) }))
	}
	return items
}
