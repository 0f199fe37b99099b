package ui

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/app/cli"
	"tokay/internal/app/viewstate"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/page"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/view"
)

const everyTrack = "../testdata/tracks/profile.json"

// loadTracks opens a profile in a window so tall that the timeline need not scroll.
func (r *rig) loadTracks(path string) *page.Page {
	r.window.Resize(fyne.NewSize(1280, 1600))
	return r.load(path)
}

// exportTracks writes the profile in the processed format, with some more members in its meta.
func (r *rig) exportTracks(moreMeta string) string {
	path := filepath.Join(r.TempDir(), "exported.json")
	var output bytes.Buffer
	code := cli.Main([]string{"symbolicate", everyTrack, "--no-symbols", "-o", path}, cli.Stdio{Out: &output, Err: &output}, nil)
	if code != 0 {
		r.Fatal(output.String())
	}
	content, err := os.ReadFile(path)
	r.must(err)
	content = bytes.Replace(content, []byte(`"meta":{`), []byte(`"meta":{`+moreMeta), 1)
	r.must(os.WriteFile(path, content, 0o600))
	return path
}

// trackY returns a height just inside the top of the first track whose name's tooltip holds a phrase.
func (r *rig) trackY(phrase string) float32 {
	r.Helper()
	pane := r.timeline()
	for y := float32(paint.RulerHeight); y < pane.Size().Height; y++ {
		tip, _ := pane.OnHover(30, y)
		if strings.Contains(tip, phrase) {
			return y + 2
		}
	}
	r.Fatalf("no track's tooltip holds %q", phrase)
	return 0
}

func (r *rig) tipAt(time float64, y float32) string {
	tip, _ := r.timeline().OnHover(r.timelineAxis().X(time), y)
	return tip
}

func (r *rig) searchTracks(text, button string) {
	r.choose("Timeline", "Tracks")
	r.write(text)
	r.tap(button)
	r.press(fyne.KeyEscape)
}

func (r *rig) dragTrack(fromY, toY float32) {
	pane := r.timeline()
	pane.MouseDown(mouse(30, fromY, 0))
	pane.Dragged(&fyne.DragEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(30, toY)}})
	pane.MouseUp(mouse(30, toY, 0))
	pane.DragEnd()
	r.settle()
}

func (r *rig) wantShownThreads(want ...int) {
	r.Helper()
	got := r.profile().ShownThreads()
	if !slices.Equal(got, want) {
		r.Errorf("the timeline shows the threads %v, want %v", got, want)
	}
}

func TestTracksShowTheirValuesAlsoAfterAnExport(t *testing.T) {
	r := newRig(t)
	for _, path := range []string{everyTrack, r.exportTracks("")} {
		p := r.loadTracks(path)
		r.searchTracks("delay", "Show Matches")
		view.MarkRange(p, analysis.Range{Start: 21, End: 61})
		r.settle()

		r.wantText(r.tipAt(45, r.trackY("RAPL")+10), "4.32 W", "Selected: 40 µWh · mean 3.6 W", "In view: 100 µWh")
		r.wantText(r.tipAt(75, r.trackY("Open sockets")+10), "Open now: 4\nOpened in the range: 6")
		r.wantText(r.tipAt(45, r.trackY("Browsertime")), "Visual progress: 60%")
		r.wantText(r.tipAt(31, r.trackY("a click or a key would have waited")), "A click here would have waited 30 ms")
		// The marker at 50 ms lacks one of the numbers.
		r.wantText(r.tipAt(52, r.trackY("waiting (teal), running (orange)")), "Waiting: 3", "Running: 6")

		memory := r.trackY("allocated memory")
		r.wantText(r.tipAt(37, memory), "GCSlice")
		r.wantText(r.tipAt(50, memory), "GCMajor")
		r.wantText(r.tipAt(6, r.trackY("thread 2 ")), "GCMinor")
		parent := r.trackY("thread 1 ")
		r.wantText(r.tipAt(82, parent), "prefs.js")
		unwanted := r.tipAt(92, parent) + r.tipAt(37, parent)
		if unwanted != "" {
			t.Errorf("the thread's track marks %q", unwanted)
		}

		r.choose("View", "Info")
		text := p.View("info").(view.WithText).Text()
		r.wantText(text, "Memory: -1 kB", "Speed index", "44 ms", "4.0% of the time")
	}
}

func TestAMessageLeadsToBothItsEnds(t *testing.T) {
	r := newRig(t)
	p := r.loadTracks(everyTrack)
	r.searchTracks("ipc", "Show Matches")
	sent := r.trackY("messages that the thread sent")
	r.wantText(r.tipAt(65, sent+14), "Msg_Ask", "received from")
	r.click(r.timeline(), r.timelineAxis().X(20), sent)

	markers := p.Document().Markers
	selected := markers.Find(p.State().Option(viewstate.SelectedMarker))
	if p.State().View != viewstate.Markers || selected.Name != "IPCOut" || selected.Thread != 0 {
		t.Fatalf("the click led to %+v in %s", selected, p.State().View)
	}
	r.wantText(markers.Label(selected, marker.InTable), "Msg_Ping")

	// The first item of a message's menu leads to the other thread.
	r.choose("View", "Back")
	r.timeline().OnMenu(controls.Press{X: r.timelineAxis().X(20), Y: sent}, fyne.NewPos(100, 100))
	r.press(fyne.KeyDown, fyne.KeyReturn)
	received := markers.Find(p.State().Option(viewstate.SelectedMarker))
	if received.Name != "IPCIn" || received.End != 26 || !slices.Equal(p.State().Filters.Threads, []int{1}) {
		t.Errorf("the menu led to %+v", received)
	}
}

func TestTheLayoutOfTracksBelongsToTheView(t *testing.T) {
	r := newRig(t)
	p := r.loadTracks(everyTrack)
	r.wantShownThreads(0, 1, 2, 3)
	// A thread stays under the first of its process, which takes the others along.
	r.dragTrack(r.trackY("thread 4 "), paint.RulerHeight)
	r.wantShownThreads(0, 1, 3, 2)
	r.dragTrack(r.trackY("thread 2 "), r.trackY("thread 1 "))
	r.wantShownThreads(1, 3, 2, 0)
	r.searchTracks("nothing, WORKER", "Hide Matches")
	r.wantShownThreads(1, 3, 0)

	stored, err := json.Marshal(p.State().Save(p.Document().Profile))
	r.must(err)
	r.choose("View", "Back")
	r.choose("View", "Back")
	r.wantShownThreads(0, 1, 3, 2)

	p = r.loadTracks(r.exportTracks(""))
	var saved viewstate.Saved
	r.must(json.Unmarshal(stored, &saved))
	state, err := saved.Resolve(p.Document().Profile)
	r.must(err)
	p.GoTo(state)
	r.settle()
	r.wantShownThreads(1, 3, 0)
}

func TestAProfileChoosesItsFirstThreads(t *testing.T) {
	r := newRig(t)
	for meta, want := range map[string]struct{ shown, selected []int }{
		`"initialVisibleThreads":[3,0,99],"initialSelectedThreads":[2,3,-1],`: {[]int{0, 2, 3}, []int{2, 3}},
		`"initialVisibleThreads":[3],`:                                        {[]int{3}, []int{3}},
		`"initialVisibleThreads":"damaged","initialSelectedThreads":[0],`:     {[]int{0, 1, 2, 3}, []int{0}},
	} {
		p := r.loadTracks(r.exportTracks(meta))
		r.wantShownThreads(want.shown...)
		if !slices.Equal(p.State().Filters.Threads, want.selected) {
			t.Errorf("with %s the threads %v are selected", meta, p.State().Filters.Threads)
		}
	}
}

func TestThreadsThatMostlyWaitHaveTracksIfTheirSwitchesWereRecorded(t *testing.T) {
	r := newRig(t)
	r.loadTracks("../internal/model/perfdata/testdata/switches.data.gz")
	r.wantShownThreads(0, 1, 2)
}

func TestATrackOfAHiddenProcessNamesItAndIsNotIndented(t *testing.T) {
	r := newRig(t)
	r.load(pageLoad)
	r.window.Resize(fyne.NewSize(1280, 2400))
	r.searchTracks("delay", "Show Matches")
	pane := r.timeline()
	picture := pane.Render(int(pane.Size().Width), int(pane.Size().Height))
	isIndented := func(phrase string) bool {
		top := int(r.trackY(phrase))
		for y := top; y < top+16; y++ {
			for x := 10; x < 20; x++ {
				if picture.At(x, y) != picture.At(5, y) {
					return false
				}
			}
		}
		return true
	}
	if !isIndented("127.0.0.1 · Event delay") || isIndented("Web Content · Event delay") {
		t.Error("the delay of a hidden process passes for that of the process above it")
	}
}
