package ui

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/table"
	"tokay/ui/internal/timeline"
)

// wholeRows counts the rows that fit in a table.
func wholeRows(list *table.Table) int {
	first := list.RowArea(list.TopRow() + 1)
	return int((list.Size().Height-first.Y)/first.H) + 1
}

// shownColumns returns the titles on screen.
func shownColumns(list *table.Table) string {
	var titles []string
	for i, column := range list.Columns {
		if list.Shows(i) {
			titles = append(titles, column.Title)
		}
	}
	return strings.Join(titles, ", ")
}

func TestTheTimelineGivesWayToTheCodePanelInASmallWindow(t *testing.T) {
	r := newRig(t)
	p := r.load(recording)
	tree := r.currentTable()
	heightAtFirst := r.timeline().Size().Height
	_, trackAtFirst, _ := r.hoverFor(&r.timeline().Surface, "GeckoMain in 127.0.0.1")
	if wholeRows(tree) < 16 {
		t.Errorf("the tree has %d rows", wholeRows(tree))
	}

	p.ShowSource()
	r.settle()
	if r.timeline().Size().Height != timeline.OneTrackHeight || wholeRows(tree) < 9 {
		t.Errorf("the timeline is %v high, and the tree has %d rows", r.timeline().Size().Height, wholeRows(tree))
	}
	r.hoverFor(&r.timeline().Surface, "GeckoMain in 127.0.0.1")

	r.press(fyne.KeyEscape)
	_, track, _ := r.hoverFor(&r.timeline().Surface, "GeckoMain in 127.0.0.1")
	if r.timeline().Size().Height != heightAtFirst || track != trackAtFirst {
		t.Errorf("the timeline is back at %v with the track at %v, want %v and %v",
			r.timeline().Size().Height, track, heightAtFirst, trackAtFirst)
	}

	r.window.Resize(fyne.NewSize(1920, 1080))
	p.ShowSource()
	r.settle()
	if r.timeline().Size().Height != heightAtFirst {
		t.Errorf("in a large window, the timeline shrank to %v", r.timeline().Size().Height)
	}
}

func TestCountsOfSamplesStepAsideInANarrowTable(t *testing.T) {
	r := newRig(t)
	r.load(r.synthetic("p.json", slices.Concat(repeated(3, "main", "draw"), repeated(1, "main"))...))
	tree := r.currentTable()
	r.wantText(shownColumns(tree), "Total, Total ms, Self ms, Function")
	r.wantText(r.selected("Samples"), "3") // A copy and an export have them.
	r.window.Resize(fyne.NewSize(1920, 1080))
	r.wantText(shownColumns(tree), "Total, Total ms, Samples, Self ms, Self, Function")

	r.window.Resize(fyne.NewSize(1280, 720))
	r.load(heapProfile)
	r.wantText(shownColumns(r.currentTable()), "Total, Bytes, Self bytes, Function")
}
