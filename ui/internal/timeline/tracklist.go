package timeline

import (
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
}

func (t *Timeline) showTrackList() {
	factory := t.host.Overlays().Controls
	l := &trackList{timeline: t}
	l.table = table.New(factory.Host,
		table.Column{Title: "Shown", Width: 70},
		table.Column{Title: "Track"},
		table.Column{Title: "Process", Width: 80, Right: true},
		table.Column{Title: "Samples", Width: 80, Right: true},
		table.Column{Title: "Busy", Width: 80, Right: true},
	)
	l.table.SetRows(table.List(len(t.tracks)), l.cell, table.None)
	l.table.OnActivate = func(int32) { l.toggleSelected() }
	l.table.OnClick = l.click

	isShownAndBusy := func(track *track) bool { return track.shown && !track.summary.Idle }
	buttons := controls.Row(36, nil,
		factory.Button("Show All", "", func() { l.showOnly(func(*track) bool { return true }) }),
		factory.Button("Hide Idle", "", func() { l.showOnly(isShownAndBusy) }),
		factory.Button("Hide Others", "", func() { l.showOnly(func(*track) bool { return false }) }),
		factory.Hint("Click a circle, or press Enter, to show or hide a track."),
	)
	content := controls.Column(l.table.Pane, buttons, l.table.Pane)
	dialog := t.host.Overlays().ShowDialog("Tracks", fyne.NewSize(680, 400), content,
		widgets.Choice{Label: "Select This Thread", Do: l.selectThread},
		widgets.Choice{Label: "Merge All Shown", Do: t.selectShownThreads},
	)
	dialog.Leave.SetText("Close") // What was shown or hidden stays so, which "Cancel" would deny.
	l.table.Select(0)
	l.table.Focus()
}

// selectedTrack returns nil if no row is selected.
func (l *trackList) selectedTrack() *track {
	row := l.table.Selected()
	if row == table.None {
		return nil
	}
	return l.timeline.tracks[row]
}

func (l *trackList) click(at controls.Press) {
	onCircle := at.X < l.table.Columns[shownColumn].Width && l.table.RowAt(at.Y) != table.None
	if onCircle && !at.Double {
		l.toggleSelected()
	}
}

func (l *trackList) toggleSelected() {
	selected := l.selectedTrack()
	l.showOnly(func(track *track) bool {
		if track == selected {
			return !track.shown
		}
		return track.shown
	})
}

// showOnly shows the wanted tracks and hides the others, except those of the threads in view.
func (l *trackList) showOnly(wanted func(*track) bool) {
	for _, track := range l.timeline.tracks {
		track.shown = wanted(track) || l.timeline.isSelected(track)
	}
	l.timeline.Update()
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
	track := l.timeline.tracks[row]
	switch {
	case column == shownColumn:
		return table.Cell{Spans: []paint.Span{circle(track.shown)}}
	case column == nameColumn && track.leads:
		return table.Cell{Spans: []paint.Span{{Text: track.label, Font: paint.Bold}}}
	case column == nameColumn:
		return table.Text("     " + track.label)
	case track.kind != threadTrack:
		return table.Cell{}
	case column == processColumn:
		return cells.Dim(l.timeline.profile.Threads[track.thread].PID)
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
