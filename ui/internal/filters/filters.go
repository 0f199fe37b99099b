// Package filters names the filters of a query for the user, and says how each is switched.
// A profile's page and a comparison offer the same ones, as buttons and in menus.
package filters

import (
	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/ui/internal/command"
)

// Implementation is a choice of frames by the language of their code.
type Implementation struct {
	Value analysis.Implementation
	Label string
}

// Implementations lists the choices, in the order of their values.
var Implementations = []Implementation{
	{analysis.AllFrames, "All frames"},
	{analysis.JSFrames, "JavaScript"},
	{analysis.NativeFrames, "Native"},
}

// ImplementationTip explains the drop-down button that offers them.
const ImplementationTip = "Which frames to show: all, JavaScript or native"

// ImplementationItems returns the menu of that button.
func ImplementationItems(current analysis.Implementation, choose func(analysis.Implementation)) []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, each := range Implementations {
		items = append(items, command.CheckedItem(each.Label, each.Value == current, func() { choose(each.Value) }))
	}
	return items
}

// SourceLabels names each source of weights. It is indexed by analysis.Source.
var SourceLabels = []string{
	analysis.Timing:              "Timing",
	analysis.JSAllocations:       "JavaScript allocations",
	analysis.NativeAllocations:   "Native allocations",
	analysis.NativeDeallocations: "Native deallocations",
	analysis.RetainedAllocations: "Retained memory",
	analysis.FreedAllocations:    "Freed memory, where allocated",
}

// Switch is a filter that is on or off.
type Switch struct {
	Label string
	Tip   string
	// Needs is what a profile must hold for the filter to change anything.
	Needs report.Contents
	IsOn  func(analysis.Query) bool
	Flip  func(*analysis.Query)
}

// Switches lists those filters, in the order of their buttons.
var Switches = []Switch{
	{
		Label: "Fold unnamed",
		Tip:   "Show each run of unnamed frames in one library as one row",
		Needs: report.HasAddresses,
		IsOn:  func(q analysis.Query) bool { return q.FoldUnnamed },
		Flip:  func(q *analysis.Query) { q.FoldUnnamed = !q.FoldUnnamed },
	},
	{
		Label: "Inlines",
		Tip:   "Show inlined calls as frames of their own",
		Needs: report.HasAddresses,
		IsOn:  func(q analysis.Query) bool { return !q.NoInlines },
		Flip:  func(q *analysis.Query) { q.NoInlines = !q.NoInlines },
	},
	{
		Label: "Hide idle",
		Tip:   "Leave out the samples in which the thread had nothing to do",
		Needs: report.HasIdleTime,
		IsOn:  func(q analysis.Query) bool { return q.NoIdle },
		Flip:  func(q *analysis.Query) { q.NoIdle = !q.NoIdle },
	},
	{
		Label: "Own code",
		Tip:   "Give the time of packages, the browser and the system to your code that called them",
		Needs: report.HasFiles,
		IsOn:  func(q analysis.Query) bool { return q.OwnCode },
		Flip:  func(q *analysis.Query) { q.OwnCode = !q.OwnCode },
	},
}
