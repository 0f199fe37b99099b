package ui

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/paint"
)

// markerKinds has one marker of each kind, named so that the order of the alphabet is the wrong one.
// The end of "Bailout" was not recorded.
const markerKinds = `{"meta":{"version":36,"interval":1,"startTime":0,
	"categories":[{"name":"Other","color":"grey"},{"name":"DOM","color":"blue"}]},
	"threads":[{"name":"GeckoMain","pid":1,"tid":1,"samples":{"schema":{"stack":0,"time":1},"data":[[0,0],[0,99]]},
	"stackTable":{"schema":{"prefix":0,"frame":1},"data":[[null,0]]},"frameTable":{"schema":{"location":0},"data":[[0]]},
	"stringTable":["Awake","Bailout","DOMEvent","Load 1","Reflow (sync)","UserTiming"],
	"markers":{"schema":{"name":0,"startTime":1,"endTime":2,"phase":3,"category":4,"data":5},"data":[
	[0,1,2,1,0],[1,60,0,2,1],[2,3,4,1,1,{"type":"DOMEvent"}],[3,5,6,1,1,{"type":"Network","id":1,"status":"STATUS_STOP"}],
	[4,7,8,1,1],[5,9,10,1,1,{"type":"UserTiming"}]]}}]}`

func (r *rig) loadMarkerKinds() {
	path := filepath.Join(r.TempDir(), "markers.json")
	r.must(os.WriteFile(path, []byte(markerKinds), 0o600))
	r.load(path)
	r.tap("Markers")
}

func TestMarkerChartLeadsWithWhatAPagesAuthorKnows(t *testing.T) {
	r := newRig(t)
	r.loadMarkerKinds()
	want := []string{"UserTiming", "DOMEvent", "Reflow (sync)", "Network requests", "Bailout", "Awake"}
	var labels []string
	for row := range want {
		label, _ := r.focusedPane().OnHover(20, paint.RulerHeight+float32(row)*paint.BoxHeight+4)
		labels = append(labels, label)
	}
	if !slices.Equal(labels, want) {
		t.Errorf("the lanes are %q, want %q", labels, want)
	}
}

func TestUnfinishedMarkerLooksUnfinishedAloneAndInItsGroup(t *testing.T) {
	r := newRig(t)
	r.loadMarkerKinds()
	r.tap("Table")
	r.press(fyne.KeyEnd)
	r.wantText(r.selectedRow()[1], "at least 40 ms")
	r.tap("Not grouped")
	r.press(fyne.KeyDown, fyne.KeyDown, fyne.KeyReturn)
	r.wantText(r.currentTable().Texts(0)[1], "at least 40 ms")
}
