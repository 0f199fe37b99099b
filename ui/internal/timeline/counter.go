package timeline

import (
	"strings"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

func prepareCounter(counter *report.Counter, markers *marker.Index, mainThread int) *trackData {
	data := &trackData{counter: counter, plots: []plot{{graph: counter.Graph, style: filledLine, color: counter.Color}}}
	if counter.Markers != "" {
		data.memory = markers.PlacedMarks(mainThread, counter.Markers)
	}
	return data
}

// paintCounter paints the graph, and above it the markers that the counter asks for.
func paintCounter(canvas *paint.Canvas, track *track, axis paint.Axis) {
	marks := &track.data.memory
	ink := canvas.Category(track.data.counter.Color)
	paintMarks(canvas, axis, &marks.Collections, 1, theme.Fade(ink, 0.35))
	paintMarks(canvas, axis, &marks.Work, 1, theme.Mix(canvas.Palette.Text, ink, 0.75))
	if len(marks.Collections.Markers)+len(marks.Work.Markers) > 0 {
		const marksHeight = 3
		axis.Area.Y += marksHeight
		axis.Area.H -= marksHeight
	}
	paintPlots(canvas, track, axis)
}

// amount spells a prepared counter's total for a span. The zero span stands for the whole recording.
func (t *track) amount(span analysis.Range) string {
	return t.data.counter.Amount(t.data.counter.Totals(span))
}

// rangeAmount returns what stands beside a counter's name while a range is marked or zoomed into, or else nothing.
func (t *Timeline) rangeAmount(track *track) string {
	if track.kind != counterTrack || track.data == nil {
		return ""
	}
	span := t.host.State().Query().Range
	if span == viewstate.NoRange {
		return ""
	}
	return track.amount(span)
}

func (t *Timeline) counterTip(track *track, time float64) string {
	state := t.host.State()
	focus := report.CounterFocus{Time: time, Visible: state.Zoomed(t.profile), Marked: state.Marked}
	return strings.Join(track.data.counter.Tip(focus), "\n")
}
