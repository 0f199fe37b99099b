package ui

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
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
	grown := r.timeline().Size().Height
	p.ShowSource()
	r.settle()
	if grown <= heightAtFirst || r.timeline().Size().Height != grown {
		t.Errorf("in a large window, the timeline is %v high, and %v above the code", grown, r.timeline().Size().Height)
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

func TestTheSidebarDoesNotRepeatTheFiguresOfAFunctionsOnlyCall(t *testing.T) {
	r := newRig(t)
	r.load(r.synthetic("p.json", slices.Concat(repeated(3, "main", "draw", "copy"), repeated(1, "main", "copy"))...))
	r.goToFunction("copy")
	r.wantText(r.sheetText(), "THIS CALL NODE", "EVERYWHERE")
	r.goToFunction("draw")
	if strings.Contains(r.sheetText(), "EVERYWHERE") {
		t.Errorf("the sidebar has the same figures twice:\n%s", r.sheetText())
	}
}

func TestADialogIsAsWideAsItsForm(t *testing.T) {
	r := newRig(t)
	r.showServers()
	r.settle()
	driver := fyne.CurrentApp().Driver()
	dialog := r.shell.Overlays.Dialog().Content()
	edge := driver.AbsolutePositionForObject(dialog).X + dialog.Size().Width
	labels := onScreen[*controls.Label](r)
	r.wantText(r.labelText(), "DEBUGINFOD_URLS")
	for _, label := range labels {
		right := driver.AbsolutePositionForObject(label).X + label.Size().Width
		if right > edge {
			t.Errorf("%q ends at %v, and the dialog at %v", label.Text(), right, edge)
		}
	}
}

func TestTheHoverLineGoesWithItsChart(t *testing.T) {
	r := newRig(t)
	r.load(pageLoad)
	without := r.hoverLines()
	r.tap("Stack Chart")
	r.focusedPane().MouseMoved(mouse(400, 40, 0))
	r.choose("View", "Call Tree")
	if !slices.Equal(r.hoverLines(), without) {
		t.Errorf("there are lines at %v, want %v", r.hoverLines(), without)
	}
}
