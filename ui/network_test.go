package ui

import (
	"math"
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
	x, _, tip := r.hoverFor(&r.timeline().Surface, "DOMContentLoaded event")
	// In the file, the navigation begins at 527.7 ms and the event at 4044.7 ms.
	r.wantText(tip, "3.52 s after the navigation began", "https://example.test/orders.html")

	markers := p.Document().Markers.Markers(p.State().Filters.Threads...)
	event := slices.IndexFunc(markers, func(m marker.Marker) bool { return m.Name == "DOMContentLoaded" })
	want := r.timelineAxis().X(markers[event].Start)
	if math.Abs(float64(x-want)) > 2 {
		t.Errorf("the line is at %v, want %v", x, want)
	}
	x, _, _ = r.hoverFor(&r.timeline().Surface, "Navigation began")
	want = r.timelineAxis().X(markers[event].Start - (4044.7 - 527.7))
	if math.Abs(float64(x-want)) > 2 {
		t.Errorf("the navigation's line is at %v, want %v", x, want)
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
