package ui

import (
	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

// showTrackMenu lists every track by process. It is a table because a menu cannot hold hundreds.
func (t *timeline) showTrackMenu() {
	p, tools := t.p, kit{t.p.w, t.p.w.dialogHost}
	list := table.New(tools.host, table.Column{Title: "Shown", Width: 70}, table.Column{Title: "Track"},
		table.Column{Title: "Process", Width: 80, Right: true}, table.Column{Title: "Samples", Width: 80, Right: true},
		table.Column{Title: "Busy", Width: 80, Right: true})
	list.SetRows(table.List(len(t.tracks)), func(row int32, column int) table.Cell { return t.trackCell(t.tracks[row], column) }, table.None)
	flip := func() {
		if row := list.Selected(); row != table.None {
			t.setShown(t.tracks[row], !t.tracks[row].shown)
			list.Refresh()
		}
	}
	list.OnActivate = func(int32) { flip() }
	list.OnClick = func(at controls.Press) {
		if at.X < list.Columns[0].Width && list.RowAt(at.Y) != table.None && !at.Double {
			flip()
		}
	}
	setAll := func(shown func(*track) bool) func() {
		return func() {
			for _, track := range t.tracks {
				track.shown = shown(track) || t.isSelected(track)
			}
			t.update()
			list.Refresh()
		}
	}
	bulk := controls.Row(36, nil,
		tools.button("Show All", "", setAll(func(*track) bool { return true })),
		tools.button("Hide Idle", "", setAll(func(track *track) bool { return track.shown && (track.thread < 0 || !p.threads[track.thread].Idle) })),
		tools.button("Hide Others", "", setAll(func(*track) bool { return false })),
		controls.NewHint(tools.host, "Click a circle, or press Enter, to show or hide a track."))
	p.w.showDialog("Tracks", fyne.NewSize(680, 400), controls.Column(list.Pane, bulk, list.Pane),
		choice{"Select This Thread", func() {
			if row := list.Selected(); row != table.None && t.tracks[row].thread >= 0 {
				p.selectThread(t.tracks[row].thread, false)
				t.reveal(t.tracks[row].thread)
			}
		}},
		choice{"Merge All Shown", func() { p.selectThreads(t.shownThreads()) }},
	).leave.SetText("Close") // What was shown or hidden stays so.
	list.Select(0)
	list.Focus()
}

func (t *timeline) trackCell(track *track, column int) table.Cell {
	palette := theme.Current()
	switch {
	case column == 0 && track.shown:
		return table.Cell{Spans: []paint.Span{{Icon: paint.Dot, Ink: palette.AccentText}}}
	case column == 0:
		return table.Cell{Spans: []paint.Span{{Icon: paint.Ring, Ink: palette.Dim}}}
	case column == 1 && track.leads:
		return table.Cell{Spans: []paint.Span{{Text: track.label, Font: paint.Bold}}}
	case column == 1:
		return table.Text("     " + track.label)
	case track.kind != threadTrack:
		return table.Cell{}
	case column == 2:
		return dimCell(t.p.profile.Threads[track.thread].PID)
	case column == 3:
		return figureCell(float64(t.p.threads[track.thread].Samples))
	}
	return table.Text(duration(t.p.threads[track.thread].Busy))
}
