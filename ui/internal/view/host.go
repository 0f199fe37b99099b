package view

import (
	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/app/settings"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/overlay"
	"tokay/ui/internal/task"
	"tokay/ui/internal/timeaxis"
	"tokay/ui/internal/widgets"
)

// Host is all that a view may use of its page. Call it on the UI goroutine only.
type Host interface {
	Profile
	Navigator
	Diagnosis
	Window
	// TimeAxes returns the panes that share the timeline's hover line.
	TimeAxes() *timeaxis.Group
}

// Profile is the part of a Host that gives access to the open profile.
type Profile interface {
	Document() *app.Document
	// Snapshot returns the names and the state of each library, as the page last saw them.
	Snapshot() *app.Snapshot
	// Contents says what kinds of data the profile holds.
	Contents() report.Contents
	// Edit changes the document off the UI goroutine, and reports an error.
	Edit(change func(*app.Document) error)
	// AddPath uses a file or folder as if it had been dropped on the page, and tells the user what that changed.
	AddPath(path string)
}

// Navigator is the part of a Host that reads and changes what the user is looking at.
type Navigator interface {
	State() viewstate.State
	// Result returns the result that is on screen. It is nil until the first has arrived.
	Result() *Result

	// Navigate changes the state, as a step that Back undoes.
	Navigate(change func(*viewstate.State))
	// Jump is Navigate, after which the view scrolls to the selection and takes the keyboard.
	Jump(change func(*viewstate.State))
	// Adjust changes the state without a step in the history, as for each key of a search.
	Adjust(change func(*viewstate.State))
	// Record notes a change that the view has already shown, so nothing is worked out again.
	Record(change func(*viewstate.State))
	// Drag moves the marked range while the mouse is still moving. It adds no step to the history.
	Drag(marked analysis.Range)
	// Refresh has the view on screen plan and build again, for a change that is not in the state.
	Refresh()

	// FollowUpTask returns a task for work that adds to a result. It gives way while a newer one is worked out.
	FollowUpTask() *task.Task

	// SelectNode selects a node of a result. It does nothing if another result has replaced that one.
	SelectNode(result *Result, node analysis.NodeID)
	// ShowFunction selects the heaviest call of a function, and shows it in a view that has nodes.
	ShowFunction(function *analysis.Function, in viewstate.ViewID)
	// ShowSource opens the selected function's source under the view.
	ShowSource()
	// ShowNodeMenu opens the selected node's context menu at a position on the canvas.
	ShowNodeMenu(at fyne.Position)
}

// Window is the part of a Host that gives access to the window. The methods are those of shell.Scope.
type Window interface {
	Controls() *widgets.Factory
	Overlays() *overlay.Layer
	Task(label string) *task.Task
	InOrder(job func() error, done func(error))
	AskPath(kind filedialog.Kind, title, name string, chosen func(path string))
	ChangeSettings(change func(*settings.Settings), done func())
	EditDocuments(change func(*app.Document) error)
	Report(err error)
	Announce(done string)
	Copy(text string)
	UpdateWindow()
}

// MarkRange marks a span in the timeline, as a step that Back undoes.
func MarkRange(host Navigator, marked analysis.Range) {
	host.Navigate(func(state *viewstate.State) { state.Mark(marked) })
}

// ClearRange takes away the marked range, if there is one.
func ClearRange(host Navigator) {
	if host.State().Marked != viewstate.NoRange {
		MarkRange(host, viewstate.NoRange)
	}
}
