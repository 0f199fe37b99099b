package ui

import (
	"os"
	"path/filepath"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/internal/app/viewstate"
)

func TestPageLoadsAreSummedUpInTheNetworkView(t *testing.T) {
	r := newRig(t)
	p := r.load("../internal/model/chrome/testdata/page.json.gz")
	r.choose("View", "Network")
	r.tap("Page loads")
	r.wantText(r.sheetText(), "First contentful paint\t846 ms", "3 requests", "mostly in priceOrders")

	r.choose("Edit", "Search")
	r.write("css")
	if p.State().Option(viewstate.PageLoads) != "" || len(allRows(r.currentTable())) != 1 {
		t.Error("a search does not lead back to the requests")
	}
}

const twoThreadsLogging = `{"meta":{"version":27,"interval":1},"threads":[
{"name":"GeckoMain","processType":"default","pid":7,"tid":7,"stringTable":["LogMessages"],
 "markers":{"schema":{"name":0,"startTime":1,"phase":2,"data":3},"data":[
  [0,1,0,{"type":"Log","module":"W/nsHttp","name":"slow answer"}]]}},
{"name":"Cache","processType":"default","pid":7,"tid":8,"stringTable":["LogMessages"],
 "markers":{"schema":{"name":0,"startTime":1,"phase":2,"data":3},"data":[
  [0,2,0,{"type":"Log","module":"E/cache2","name":"disk is full"}]]}}]}`

func TestLogListsAllThreadsAndFilters(t *testing.T) {
	r := newRig(t)
	path := filepath.Join(t.TempDir(), "logs.json")
	r.must(os.WriteFile(path, []byte(twoThreadsLogging), 0o600))
	p := r.load(path)
	r.choose("Markers", "Log")
	if rows := allRows(r.currentTable()); len(rows) != 2 {
		t.Fatalf("the rows are %q", rows)
	}
	p.Navigate(func(state *viewstate.State) { state.SetOption(viewstate.LogLevel, "error") })
	r.settle()
	r.tap("Copy Log")
	want := "0.001000 s - [Parent 7: Cache]: E/cache2 disk is full\n"
	if got := fyne.CurrentApp().Clipboard().Content(); got != want {
		t.Errorf("the clipboard holds %q", got)
	}
}
