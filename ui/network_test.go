package ui

import (
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"

	"tokay/internal/app/viewstate"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/page"
	"tokay/ui/internal/paint"
)

// pageLoad is a recording in which example.test asks for orders.html, /hold and orders.js. It has IPC markers.
const pageLoad = "../testdata/profiles/firefox-157.json.gz"

func TestNetworkTrackLeadsToItsRequests(t *testing.T) {
	r := newRig(t)
	p := r.load(pageLoad)
	r.clickOn(&r.timeline().Surface, "orders.js")
	if p.State().View != viewstate.Network {
		t.Fatalf("the click led to %q", p.State().View)
	}
	r.wantText(strings.Join(r.selectedRow(), " "), "/orders.js", "GET 200 js 2.93 kB Normal Miss")
	r.wantText(r.sheetText(), "https://example.test/orders.js", "Request and wait for response")

	r.choose("Edit", "Search")
	r.write("example.test")
	list := r.currentTable()
	title, _ := list.ColumnArea(2)
	r.click(list.Pane, title.X+title.W/2, title.H/2)
	_, export := list.Export()
	var urls []string
	for _, row := range export() {
		urls = append(urls, strings.TrimPrefix(row[0], "https://example.test"))
	}
	if !slices.Equal(urls, []string{"/hold?4.5", "/orders.html", "/orders.js"}) {
		t.Errorf("by duration, the requests are %q", urls)
	}

	r.choose("Edit", "Search")
	r.write("nowhere")
	r.wantText(list.Empty, "No request matches")
}

func TestNetworkKeepsTheOtherViewsKeys(t *testing.T) {
	var keys []string
	for _, each := range page.ViewSwitches(views) {
		if slices.Contains([]string{"Markers", "Libraries", "Health", "Info"}, each.Label) {
			keys = append(keys, string(each.Key.(fyne.KeyboardShortcut).Key()))
		}
	}
	if !slices.Equal(keys, []string{"6", "7", "8", "9"}) {
		t.Errorf("the keys are %q", keys)
	}
}

// hoverLines returns where the lines that mark the hovered time lie on the canvas.
func (r *rig) hoverLines() []float32 {
	var positions []float32
	for _, line := range onScreen[*canvas.Rectangle](r) {
		if line.Size().Width == 1 && line.Size().Height > paint.RulerHeight {
			positions = append(positions, fyne.CurrentApp().Driver().AbsolutePositionForObject(line).X)
		}
	}
	return positions
}

func TestChartsShareTheTimelinesAxisAndHoverLine(t *testing.T) {
	r := newRig(t)
	r.load(pageLoad)
	for _, title := range []string{"Stack Chart", "Markers", "Network"} {
		r.tap(title)
		for _, pane := range []*controls.Pane{r.timeline(), r.focusedPane()} {
			without := r.hoverLines()
			wasThere := func(line float32) bool { return slices.Contains(without, line) }
			for _, x := range []float32{240, 690} {
				pane.MouseMoved(mouse(x, 40, 0))
				at := fyne.CurrentApp().Driver().AbsolutePositionForObject(pane).X + x
				lines := slices.DeleteFunc(r.hoverLines(), wasThere)
				if !slices.Equal(lines, []float32{at, at}) {
					t.Errorf("%s: the mouse is at %v, and the lines are at %v", title, at, lines)
				}
			}
			pane.MouseOut()
			if !slices.Equal(r.hoverLines(), without) {
				t.Errorf("%s: the lines stay after the mouse has left", title)
			}
		}
	}
}

func TestTimelineShowsThePagesMilestones(t *testing.T) {
	r := newRig(t)
	p := r.load(pageLoad)
	markers := p.Document().Markers.Markers(p.State().Filters.Threads...)
	event := slices.IndexFunc(markers, func(m marker.Marker) bool { return m.Name == "DOMContentLoaded" })
	tipAt := func(time float64, offset, y float32) string {
		tip, _ := r.timeline().OnHover(r.timelineAxis().X(time)+offset, y)
		return tip
	}
	// In the file, the navigation begins at 527.7 ms and the event at 4044.7 ms.
	loaded := markers[event].Start
	began := loaded - (4044.7 - 527.7)
	bottom := r.timeline().Size().Height - 5
	r.wantText(tipAt(loaded, 0, bottom), "3.52 s after the navigation began", "https://example.test/orders.html")
	r.wantText(tipAt(began, 0, bottom), "Navigation began")

	// The flag lies beside the line in the ruler, and nowhere on a track.
	const besideLine = 8
	r.wantText(tipAt(began, besideLine, paint.RulerHeight/2), "Navigation began")
	for y := float32(paint.RulerHeight); y < r.timeline().Size().Height; y++ {
		if strings.Contains(tipAt(began, besideLine, y), "Navigation began") {
			t.Fatalf("a flag covers a track at %v", y)
		}
	}
}

func TestMessageIsFollowedAndBackReturns(t *testing.T) {
	r := newRig(t)
	p := r.load(pageLoad)
	sender := p.State().Filters.Threads
	r.tap("Markers")
	r.tap("Table")
	r.choose("Edit", "Search")
	r.write("sent to Parent Process")
	r.press(fyne.KeyDown, fyne.KeyEnd, fyne.KeyHome)
	for !strings.Contains(r.sheetText(), "STEP 1 OF 2") {
		before := r.currentTable().SelectedRow()
		r.press(fyne.KeyDown)
		if r.currentTable().SelectedRow() == before {
			t.Fatal("no message has both ends")
		}
	}
	sent := r.selectedRow()
	message, _, _ := strings.Cut(strings.Fields(sent[2])[1], ",")

	r.write("o")
	if slices.Equal(p.State().Filters.Threads, sender) {
		t.Error("the thread is still the sender")
	}
	r.wantText(r.selectedRow()[2], "IPCIn", message, "received from")
	r.wantText(r.sheetText(), "STEP 2 OF 2")

	r.choose("View", "Back")
	if !slices.Equal(p.State().Filters.Threads, sender) || !slices.Equal(r.selectedRow(), sent) {
		t.Errorf("Back led to %q on %v", r.selectedRow(), p.State().Filters.Threads)
	}
}

func TestMarkersGroupByCauseUnderTheJavaScriptFilter(t *testing.T) {
	r := newRig(t)
	r.load(pageLoad)
	r.tap("Markers")
	r.choose("Edit", "Search")
	r.write("name:Reflow (sync)")
	r.tap("Not grouped")
	r.press(fyne.KeyDown, fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	r.profile().Focus()
	r.press(fyne.KeyHome)
	r.wantText(r.selectedRow()[2], "orders.js")

	r.press(fyne.KeyRight, fyne.KeyDown)
	r.wantText(r.sheetText(), "CAUSED BY", "orders.js", "(root)")
	r.tap("JavaScript causes")
	r.wantText(r.sheetText(), "orders.js")
	if strings.Contains(r.sheetText(), "(root)") {
		t.Errorf("native frames are still listed:\n%s", r.sheetText())
	}
}
