// Package view is the contract between a profile's page and its views, which are the tabs under the
// timeline. A view is a package that offers a Spec, and is handed a Host. It reaches the profile, the
// window and the other views through that Host alone.
//
// The package holds only interfaces and plain values, so that a view never imports the page.
package view

import (
	"fyne.io/fyne/v2"

	"tokay/internal/app/drop"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
)

// Spec is a row of the table of views. It says what a view is and what it can do.
type Spec struct {
	ID    viewstate.ViewID
	Title string
	// Key, if set, shows the view. The views without one are numbered in order, so a view that is put
	// among them needs a Key, or else it would take the digit that users know for another.
	Key fyne.Shortcut
	// New makes the view for one page.
	New func(Host) View

	// HasNodes is set if the view shows the selected call node. The page then adds the frame filters,
	// the sidebar and the code panel, and the Function menu applies.
	HasNodes bool
	// ListsFunctions is set if a row stands for all calls of a function. The selected node is the heaviest.
	ListsFunctions bool
	// Needs is what a profile must hold for the view to have anything to show, and so to get a tab.
	Needs report.Contents
	// NeedsWhole is set if the view passes verdicts or describes the file, and so waits until all of it is read.
	NeedsWhole bool
	// Searchable is set if the view follows the search for functions. The page then adds the search box.
	Searchable bool
	// Invert changes the state as View › Invert should. It is nil if the view has no inverse.
	Invert func(*viewstate.State)

	// Menu is the title of the menu that holds the view's Commands, if it has any.
	Menu string
	// Commands binds the view's commands to current, which returns this view of the page on screen, or nil.
	Commands func(current func() any) []command.Command
}

// View is one of the tabs under the timeline. It may also implement any of the interfaces below.
type View interface {
	// Object returns what to put on screen for the present state.
	Object() fyne.CanvasObject
	// Focus gives the keyboard to the view's main control.
	Focus()
	// Plan is called on the UI goroutine whenever the view is on screen and out of date. It may amend
	// the request. The Builder runs on a worker, so Plan must copy all that it needs of the view.
	Plan(*Request) Builder
}

// WithControls is a view that has controls of its own in the row above it.
type WithControls interface {
	// Controls brings them up to date, and returns those for the left and the right of the breadcrumbs.
	Controls() (left, right []fyne.CanvasObject)
}

// WithTable is a view whose rows can be copied and exported.
type WithTable interface {
	// Table returns the table that the user is working in, or nil.
	Table() *table.Table
}

// WithTimeAxis is a view that lays time out from left to right. The timeline lines up with it.
type WithTimeAxis interface {
	// TimeAxis returns the axis, measured from the page's left edge, or false while the view shows none.
	TimeAxis() (paint.Axis, bool)
}

// WithText is a view that is copied as a whole.
type WithText interface {
	Text() string
}

// WithSummary is a view that has its own line for the status bar.
type WithSummary interface {
	Summary() string
}

// WithSearchBox is a view that searches for something other than functions.
type WithSearchBox interface {
	SearchBox() *controls.Entry
}

// WithBadge is a view whose tab can ask for attention.
type WithBadge interface {
	// Badge returns a count to show on the tab, or "".
	Badge() string
}

// DocumentFollower is a view that shows more of the document than its names.
type DocumentFollower interface {
	// DocumentChanged is called for each new snapshot, whether or not the view is on screen.
	DocumentChanged()
}

// DropTarget is a view that has a use of its own for a file that is dropped on it.
type DropTarget interface {
	// DropAt returns what to do with a file that is dropped at a position on the canvas, or nil.
	DropAt(at fyne.Position) DropUse
}

// DropUse puts a dropped file to use, and reports whether it is of a kind that it takes.
type DropUse func(drop.Item) bool

// SlowSelector is a view that needs a worker to turn a click into the selected node.
type SlowSelector interface {
	// WhenSelected calls next as soon as the selected node is the one that the user last clicked.
	WhenSelected(next func())
}
