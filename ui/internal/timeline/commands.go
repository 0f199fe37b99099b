package timeline

import (
	"slices"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/ui/internal/chart"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/view"
)

// Commands returns the Timeline menu. It acts on the *Timeline that current returns.
func Commands(current func() any) []command.Command {
	return command.Bind(current, []command.For[*Timeline]{
		{Label: "Tracks…", Key: command.Ctrl(fyne.KeyT), Run: (*Timeline).showTrackList},
		{Label: "Previous Thread", Key: command.Alt(fyne.KeyUp), Run: func(t *Timeline) { t.stepThread(-1, false) }},
		{Label: "Next Thread", Key: command.Alt(fyne.KeyDown), Run: func(t *Timeline) { t.stepThread(1, false) }},
		{Label: "Merge All Shown Threads", Run: (*Timeline).selectShownThreads},
		{},
		{Label: "Select a Range with the Arrows", Letter: 't', Run: func(t *Timeline) { t.Pane.Focus() }},
		{Label: "Zoom into the Range", Letter: 'z', When: (*Timeline).hasMarkedRange, Run: (*Timeline).zoomIn},
		{
			Label: "Clear the Range",
			Key:   command.Bare(fyne.KeyEscape),
			When:  (*Timeline).hasMarkedRange,
			Run:   func(t *Timeline) { view.ClearRange(t.host) },
		},
	}...)
}

func (t *Timeline) hasMarkedRange() bool { return t.host.State().Marked != viewstate.NoRange }

// zoomIn turns the marked range into a breadcrumb.
func (t *Timeline) zoomIn() {
	if !t.hasMarkedRange() {
		return
	}
	t.host.Navigate(func(state *viewstate.State) {
		state.Push(viewstate.Step{Label: report.Duration(state.Marked.Duration()), Zoom: state.Marked})
		state.Marked = viewstate.NoRange
	})
}

func (t *Timeline) selectThread(thread int) { t.host.SelectThreads([]int{thread}) }

func (t *Timeline) selectShownThreads() { t.host.SelectThreads(t.ShownThreads()) }

// toggleThread adds a thread to the selected ones, or takes it away unless it is the only one.
func (t *Timeline) toggleThread(thread int) {
	threads := slices.Clone(t.host.State().Filters.Threads)
	at := slices.Index(threads, thread)
	if at < 0 {
		threads = append(threads, thread)
	} else {
		threads = slices.Delete(threads, at, at+1)
	}
	t.host.SelectThreads(threads)
}

// stepThread selects the next or the previous shown thread: alone or, with merge, beside the selected ones.
func (t *Timeline) stepThread(step int, merge bool) {
	selected := t.host.State().Filters.Threads
	if len(selected) == 0 {
		return
	}
	shown := t.ShownThreads()
	next := slices.Index(shown, selected[len(selected)-1]) + step
	if next < 0 || next >= len(shown) {
		return
	}
	if merge {
		t.toggleThread(shown[next])
	} else {
		t.selectThread(shown[next])
	}
	t.Reveal(shown[next])
}

// key changes the thread with Up and Down, and moves the marked range with Left and Right.
func (t *Timeline) key(key fyne.KeyName) bool {
	shift := controls.Modifiers()&fyne.KeyModifierShift != 0
	switch key {
	case fyne.KeyUp:
		t.stepThread(-1, shift)
	case fyne.KeyDown:
		t.stepThread(1, shift)
	case fyne.KeyLeft:
		t.nudgeRange(-1, shift)
	case fyne.KeyRight:
		t.nudgeRange(1, shift)
	case fyne.KeyReturn:
		t.zoomIn()
	default:
		return false
	}
	return true
}

// nudgeRange moves the marked range, or only its end, by one step. If none is marked, it marks the first tenth.
func (t *Timeline) nudgeRange(direction float64, endOnly bool) {
	const stepsAcross = 50
	state := t.host.State()
	whole := state.Zoomed(t.profile)
	step := whole.Duration() / stepsAcross
	marked := state.Marked
	switch {
	case marked == viewstate.NoRange:
		marked = analysis.Range{Start: whole.Start, End: whole.Start + whole.Duration()/10}
	case endOnly:
		marked.End = max(marked.End+direction*step, marked.Start+step)
		marked.End = min(marked.End, whole.End)
	default:
		marked = chart.Shifted(marked, direction*step, whole)
	}
	t.host.Drag(marked)
}
