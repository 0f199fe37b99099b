package ui

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/page"
)

func inWebApp(parts ...string) string {
	path, _ := filepath.Abs(filepath.Join(append([]string{"../testdata/web"}, parts...)...))
	return path
}

// loadWebApp opens a copy of the minified app's profile, as if the app had been served from an origin.
func (r *rig) loadWebApp(origin string) *page.Page {
	content, err := os.ReadFile(inWebApp("profile.json"))
	r.must(err)
	return r.load(r.writeFile("shop.json", []byte(strings.ReplaceAll(string(content), "https://shop.test", origin))))
}

// pickFrom opens the drop-down button with a text, and takes the item at a position by the keyboard.
func (r *rig) pickFrom(text string, position int) {
	r.Helper()
	for _, button := range onScreen[*controls.Button](r) {
		if strings.HasPrefix(button.Text, text) && button.OnKey != nil {
			r.tap(text)
			r.press(slices.Repeat([]fyne.KeyName{fyne.KeyDown}, position+1)...)
			r.press(fyne.KeyReturn)
			return
		}
	}
	r.Fatalf("no drop-down button %q is on screen", text)
}

// shownCode returns the rows of the code panel that have samples.
func (r *rig) shownCode() string {
	list := r.tableTitled("Line")
	text := ""
	for _, row := range allRows(list) {
		if row[columnOf(list, "Total")] != "" {
			text += row[columnOf(list, "Line")] + " " + row[columnOf(list, "Source")] + "\n"
		}
	}
	return text
}

func TestDroppedBuildNamesScriptsAndKeepsSelectionAndTransforms(t *testing.T) {
	r := newRig(t)
	p := r.loadWebApp("https://shop.test")
	r.wantText(r.labelText(), "app.js, which looks minified")
	r.goToFunction("f527")
	r.write("fs")
	r.wantText(r.tableTitled("Line").Empty, "Drop the build's dist folder")

	r.drop(inWebApp("esbuild"))
	r.wantText(r.labelText(), "It mapped app.js")
	if strings.Contains(r.labelText(), "minified") {
		t.Error("the banner still asks for a map")
	}
	r.wantSelected("Store.load")
	r.wantText(fmt.Sprint(p.Result().View.Breadcrumbs()), "Focus: Store.load")
	r.wantText(r.shownCode(), "@Store.load")

	r.tap("Show Own Code")
	r.wantRows([]int{columnOf(r.currentTable(), "Function")}, "Store.load")
}

func TestBundleWithoutMapOpensAtTheColumn(t *testing.T) {
	r := newRig(t)
	r.loadWebApp("https://shop.test")
	r.goToFunction("f527")
	r.write("s")
	bundle, err := os.ReadFile(inWebApp("esbuild", "app.js"))
	r.must(err)
	dist := t.TempDir()
	r.must(os.WriteFile(filepath.Join(dist, "app.js"), bundle, 0o600))
	r.drop(dist)
	r.wantText(r.shownCode(), ":527 ", "@Store.load")
}

func TestMapOfAnotherBuildIsRefusedForcedAndUndone(t *testing.T) {
	r := newRig(t)
	r.loadWebApp("https://shop.test")
	r.drop(inWebApp("other-build", "app.js.map"))
	r.wantText(r.labelText(), "another build")
	r.tap("See Why")
	r.wantText(r.selected("Library"), "app.js")
	r.wantText(r.selected("Total"), "100")
	r.wantText(r.sheetText(), "MAPS TRIED", "app.js.map", "Functions that fit")
	refused := r.selected("Status")

	r.follow("Use Anyway")
	r.wantText(r.selected("Status"), "Forced")
	r.choose("Edit", "Undo")
	r.wantText(r.selected("Status"), refused)

	// A map that is dropped on the script's row is the user's choice.
	list := r.currentTable()
	corner := fyne.CurrentApp().Driver().AbsolutePositionForObject(list.Pane)
	r.dropAt(corner.AddXY(20, list.RowArea(0).Y+2), inWebApp("other-build", "app.js.map"))
	r.settle()
	r.wantText(r.selected("Status"), "Forced")
	r.tap("Reset")
	r.wantText(r.selected("Status"), refused)
}

func TestMapIsDownloadedOnlyAfterConsent(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		requests.Add(1)
		http.ServeFile(w, request, inWebApp("esbuild", "app.js.map"))
	}))
	defer server.Close()
	r := newRig(t)
	r.loadWebApp(server.URL)
	r.goToFunction("f527")
	r.tap("Download")
	r.wantText(r.sheetText(), strings.TrimPrefix(server.URL, "http://"))
	if requests.Load() != 0 {
		t.Error("the host was contacted before the user agreed")
	}
	r.tap("Allow for This Profile")
	r.wantSelected("Store.load")
}

func TestOwnCodeAndBreakdown(t *testing.T) {
	const render = "render (https://cdn.test/node_modules/@ui/list/a.js:1)"
	const row = "row (https://a.test/app.js:7)"
	r := newRig(t)
	r.load(r.synthetic("page.json", slices.Concat(
		repeated(6, "main", render, row, "measure"), repeated(3, "main", render), repeated(1, "main"))...))
	r.tap("Own code")
	r.wantRows(nameAndTotal, "(not your code) 10", "row 6")

	r.choose("View", "Libraries")
	r.pickFrom("Libraries and scripts", 1)
	list := r.currentTable()
	columns := []int{columnOf(list, "Package"), columnOf(list, "Self"), columnOf(list, "Total")}
	r.wantRows(columns, "(scripts without a source map) 60.0% 60.0%", "@ui/list 30.0% 90.0%", "(no script) 10.0% 10.0%")
	r.pickFrom("By package", 3)
	r.wantRows(columns, "https://a.test 60.0% 60.0%", "https://cdn.test 30.0% 90.0%", "(no script) 10.0% 10.0%")
}

func TestTabSelectorNarrowsThreadsAndSamples(t *testing.T) {
	r := newRig(t)
	r.loadPage()
	isSelector := func(button *controls.Button) bool { return button.Text == "All tabs" }
	if slices.ContainsFunc(onScreen[*controls.Button](r), isSelector) {
		t.Error("a profile without pages has a tab selector")
	}

	// Each thread has one sample in its page and one outside it, and the second thread has a slower one too.
	thread := func(pid int, samples string) string {
		return fmt.Sprintf(`{"name":"GeckoMain","processType":"tab","pid":%d,"tid":%[1]d,
			"stringTable":["root","f (https://site%[1]d.test/a.js:1:1)"],
			"frameTable":{"schema":{"location":0,"innerWindowID":1,"category":2,"subcategory":3},"data":[[0],[1,%[1]d,1,1]]},
			"stackTable":{"schema":{"prefix":0,"frame":1},"data":[[null,0],[0,1]]},
			"samples":{"schema":{"stack":0,"time":1},"data":[%s]}}`, pid, samples)
	}
	p := r.load(r.writeFile("tabs.json", []byte(`{"meta":{"version":34,"interval":1,"categories":[
			{"name":"Other","color":"grey","subcategories":["Other"]},
			{"name":"JavaScript","color":"yellow","subcategories":["Other","JIT (ion)"]}]},
		"pages":[{"tabID":1,"innerWindowID":1,"url":"https://site1.test/"},
			{"tabID":2,"innerWindowID":2,"url":"https://site2.test/"}],
		"threads":[`+thread(1, "[0,0],[1,1]")+","+thread(2, "[0,0],[1,1],[1,2]")+`]}`)))
	r.pickFrom("All tabs", 1)
	r.wantRows(nameAndTotal, "root 1", "f 1")
	r.wantText(fmt.Sprint(p.ShownThreads()), "[0]")
	r.wantText(r.sheetText(), "BY JIT TIER\nJIT (ion)", "site1.test")

	r.choose("View", "Back")
	r.wantRows(nameAndTotal, "root 3", "f 2")
	if len(p.ShownThreads()) != 2 {
		t.Errorf("after Back the tracks are %v", p.ShownThreads())
	}
}
