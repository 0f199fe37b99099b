package timeline

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/model"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/widgets"
)

const (
	shownColumn = iota
	nameColumn
	processColumn
	samplesColumn
	busyColumn
)

// trackList is the dialog that shows and hides tracks. It is a table because a menu cannot hold hundreds.
type trackList struct {
	timeline *Timeline
	table    *table.Table
	// matches are the tracks that the search has found, one for each row.
	matches []*track

	buttons                                    *fyne.Container
	showAll, hideIdle, hideOthers, hideMatches *controls.Button
}

func (t *Timeline) showTrackList() {
	factory := t.host.Overlays().Controls
	l := &trackList{timeline: t}
	l.table = table.New(factory.Host,
		table.Column{Title: "Shown", Width: 70},
		table.Column{Title: "Track"},
		table.Column{Title: "Process", Width: 200},
		table.Column{Title: "Samples", Width: 80, Right: true},
		table.Column{Title: "Busy", Width: 80, Right: true},
	)
	l.table.OnActivate = func(int32) { l.toggleSelected() }
	l.table.OnClick = l.click

	searchBox := controls.NewEntry(factory.Host, "Search by track, thread, process or ID")
	searchBox.OnChanged = l.search
	searchBox.OnKey = l.steer

	hideAll := func() { l.choose(func(*track) bool { return false }) }
	isShownAndBusy := func(track *track) bool { return track.shown && !track.summary.Idle }
	l.showAll = factory.Button("", "", func() { l.choose(func(*track) bool { return true }) })
	l.hideIdle = factory.Button("Hide Idle", "", func() { l.choose(isShownAndBusy) })
	l.hideOthers = factory.Button("Hide Others", "", hideAll)
	l.hideMatches = factory.Button("Hide Matches", "", hideAll)
	l.buttons = controls.Row(36, nil, l.showAll, l.hideIdle, l.hideOthers, l.hideMatches,
		factory.Hint("Click a circle, or press Enter, to show or hide a track."),
	)
	content := controls.Column(l.table.Pane, controls.Row(36, searchBox, searchBox), l.buttons, l.table.Pane)
	dialog := t.host.Overlays().ShowDialog("Tracks", fyne.NewSize(680, 440), content,
		widgets.Choice{Label: "Select This Thread", Do: l.selectThread},
		widgets.Choice{Label: "Merge All Shown", Do: t.selectShownThreads},
	)
	dialog.Leave.SetText("Close") // What was shown or hidden stays so, which "Cancel" would deny.
	l.search("")
	factory.Canvas.Focus(searchBox)
}

// search lists the tracks that match any of the terms between commas, or all if there is no term.
func (l *trackList) search(text string) {
	var terms []string
	for _, term := range strings.Split(strings.ToLower(text), ",") {
		terms = append(terms, strings.TrimSpace(term))
	}
	terms = slices.DeleteFunc(terms, func(term string) bool { return term == "" })
	isSearching := len(terms) > 0

	l.matches = nil
	for _, track := range l.timeline.tracks {
		searched := strings.ToLower(l.searchedText(track))
		isFound := slices.ContainsFunc(terms, func(term string) bool { return strings.Contains(searched, term) })
		if isFound || !isSearching {
			l.matches = append(l.matches, track)
		}
	}
	l.table.SetRows(table.List(len(l.matches)), l.cell, table.None)
	if len(l.matches) > 0 {
		l.table.Select(0)
	}

	showLabel := "Show All"
	if isSearching {
		showLabel = "Show Matches"
	}
	l.showAll.SetText(showLabel)
	controls.SetShown(l.hideIdle, !isSearching)
	controls.SetShown(l.hideOthers, !isSearching)
	controls.SetShown(l.hideMatches, isSearching)
	controls.Relayout(l.buttons)
}

// searchedText joins the names by which a track is found with commas, which no term holds.
func (l *trackList) searchedText(track *track) string {
	if track.thread == model.None {
		return track.label
	}
	thread := &l.timeline.profile.Threads[track.thread]
	names := []string{track.label, report.ProcessName(thread), thread.ProcessName, thread.PID}
	if track.kind == threadTrack {
		names = append(names, thread.Name, thread.TID)
	}
	return strings.Join(names, ",")
}

// steer lets the keys that move through the table work from the search box.
func (l *trackList) steer(key fyne.KeyName) bool {
	switch key {
	case fyne.KeyUp, fyne.KeyDown, fyne.KeyPageUp, fyne.KeyPageDown, fyne.KeyReturn, fyne.KeyEscape:
		l.table.TypedKey(&fyne.KeyEvent{Name: key})
		return true
	}
	return false
}

// selectedTrack returns nil if no row is selected.
func (l *trackList) selectedTrack() *track {
	row := l.table.Selected()
	if row == table.None {
		return nil
	}
	return l.matches[row]
}

func (l *trackList) click(at controls.Press) {
	onCircle := at.X < l.table.Columns[shownColumn].Width && l.table.RowAt(at.Y) != table.None
	if onCircle && !at.Double {
		l.toggleSelected()
	}
}

func (l *trackList) toggleSelected() {
	selected := l.selectedTrack()
	l.choose(func(track *track) bool {
		if track == selected {
			return !track.shown
		}
		return track.shown
	})
}

// choose shows the wanted ones of the listed tracks, and hides the others.
func (l *trackList) choose(wanted func(*track) bool) {
	l.timeline.choose(l.matches, wanted)
	l.table.Refresh()
}

func (l *trackList) selectThread() {
	selected := l.selectedTrack()
	if selected != nil && selected.thread != model.None {
		l.timeline.selectThread(selected.thread)
		l.timeline.Reveal(selected.thread)
	}
}

func (l *trackList) cell(row int32, column int) table.Cell {
	track := l.matches[row]
	switch {
	case column == shownColumn:
		return table.Cell{Spans: []paint.Span{circle(track.shown)}}
	case column == nameColumn && track.leads():
		return table.Cell{Spans: []paint.Span{{Text: track.label, Font: paint.Bold}}}
	case column == nameColumn:
		return table.Text("     " + track.label)
	case column == processColumn && track.thread != model.None:
		thread := &l.timeline.profile.Threads[track.thread]
		return cells.Dim(report.Joined(thread.PID, report.ProcessName(thread)))
	case track.kind != threadTrack:
		return table.Cell{}
	case column == samplesColumn:
		return cells.Figure(float64(track.summary.Samples))
	case column == busyColumn:
		return table.Text(report.Duration(track.summary.Busy))
	}
	return table.Cell{}
}

func circle(filled bool) paint.Span {
	if filled {
		return paint.Span{Icon: paint.Dot, Ink: theme.Current().AccentText}
	}
	return paint.Span{Icon: paint.Ring, Ink: theme.Current().Dim}
}
