package ui

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/table"
)

const codeFixtures = "../internal/app/codeview/testdata"

// openTotal selects a function that has two samples in an inlined call on line 12, and one in a jump on line 11.
func (r *rig) openTotal() {
	library, err := filepath.Abs(filepath.Join(codeFixtures, "x86_64.so"))
	r.must(err)
	r.load(r.writeFile("total.json", fmt.Appendf(nil, `{"meta":{"version":27,"interval":1,"startTime":0},
		"libs":[{"start":1048576,"end":2097152,"offset":0,"name":"x86_64.so","path":%q}],
		"threads":[{"name":"main","pid":1,"tid":1,"stringTable":["0x101334","0x10134b"],
		"samples":{"schema":{"stack":0,"time":1},"data":[[0,0],[0,1],[1,2]]},
		"stackTable":{"schema":{"prefix":0,"frame":1},"data":[[null,0],[null,1]]},
		"frameTable":{"schema":{"location":0},"data":[[0],[1]]}}]}`, library)))
	r.goToFunction("total")
}

// markedRows lists what the tinted rows hold in a column.
func markedRows(list *table.Table, title string) string {
	var texts []string
	for row, cells := range allRows(list) {
		if list.Marked(int32(row)) {
			texts = append(texts, cells[columnOf(list, title)])
		}
	}
	return fmt.Sprint(texts)
}

// The addresses and lines are llvm-objdump's.
func TestAssemblyAndSourceFollowEachOther(t *testing.T) {
	r := newRig(t)
	r.openTotal()
	r.write("a")
	r.answer, _ = filepath.Abs(filepath.Join(codeFixtures, "total.cpp"))
	r.tap("Locate…")
	source, assembly := r.tableTitled("Line"), r.tableTitled("Instruction")
	r.wantText(fmt.Sprint(allRows(assembly)), "call   external@plt", "geometry::finish<int>")

	r.write("h")
	r.wantText(assembly.SelectedText(), "0x1334", "total.cpp:12 › scale scale.h:3 › square scale.h:1")
	r.wantText(markedRows(source, "Line"), "[12]")
	r.write("h")
	r.wantText(assembly.SelectedText(), "0x134b")
	r.wantText(markedRows(source, "Line"), "[11]")
	assembly.Focus()
	r.press(fyne.KeyReturn)
	r.wantText(assembly.SelectedText(), "0x1330")

	source.Select(13 - 1)
	r.wantText(markedRows(assembly, "Address"), "[0x133c 0x133e 0x1343]")
}

func TestASourceIsDownloadedAfterConsent(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		http.ServeFile(w, request, filepath.Join(codeFixtures, filepath.Base(request.URL.Path)))
	}))
	defer server.Close()
	t.Setenv("DEBUGINFOD_URLS", server.URL)
	r := newRig(t)
	r.openTotal()
	r.write("s")
	r.wantText(r.tableTitled("Line").Empty, "Choose Download to ask "+server.Listener.Addr().String())
	r.tap("Download")
	if requests.Load() != 0 {
		t.Fatal("the server was asked before the user agreed")
	}
	r.tap("Allow for This Profile")
	r.wantText(fmt.Sprint(allRows(r.tableTitled("Line"))), "sum += scale(values[i]);")

	// The next file needs no click.
	r.goToFunction("square")
	r.wantText(fmt.Sprint(allRows(r.tableTitled("Line"))), "value * value")
}
