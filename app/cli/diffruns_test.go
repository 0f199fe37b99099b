package cli

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// testRun is a recording of a page, in which main calls layout and paint.
type testRun struct {
	layout, paint int
	// port is that of the page's server, and line is where layout starts.
	port, line int
	// hasWorker puts a thread before the page's.
	hasWorker bool
}

func (r testRun) json(startTime int) string {
	thread := func(name string, layout, paint int) string {
		var samples []string
		for time := range layout + paint {
			stack := 1
			if time >= layout {
				stack = 2
			}
			samples = append(samples, fmt.Sprintf("[%d,%d]", stack, time))
		}
		return fmt.Sprintf(`{"name":%q,"processType":"tab","pid":1,"tid":%d,
			"samples":{"schema":{"stack":0,"time":1},"data":[%s]},
			"markers":{"schema":{"name":0,"startTime":1,"endTime":2,"phase":3,"category":4,"data":5},
				"data":[[3,0,%d,1,0,{"type":"UserTiming","name":"frame"}],[4,0,5,1,0,null]]},
			"stackTable":{"schema":{"prefix":0,"frame":1},"data":[[null,0],[0,1],[0,2]]},
			"frameTable":{"schema":{"location":0,"category":1},"data":[[0,0],[1,0],[2,0]]},
			"stringTable":["main (http://localhost:%[5]d/app.js:1:1)","layout (http://localhost:%[5]d/app.js:%[6]d:1)",
				"paint (http://localhost:%[5]d/app.js:90:1)","UserTiming","Reflow (sync)"]}`,
			name, len(name), strings.Join(samples, ","), layout, r.port, r.line)
	}
	threads := thread("GeckoMain", r.layout, r.paint)
	if r.hasWorker {
		threads = thread("DOM Worker", 0, 200) + "," + threads
	}
	return fmt.Sprintf(`{"meta":{"version":27,"interval":1,"startTime":%d,"markerSchema":[],
		"categories":[{"name":"Other","color":"grey","subcategories":["Other"]}]},"libs":[],"threads":[%s]}`,
		startTime, threads)
}

// writeRuns writes five runs that differ by a few samples, and each have a port of their own.
func writeRuns(t *testing.T, run testRun) string {
	t.Helper()
	folder := t.TempDir()
	for i, wobble := range []int{0, 2, -2, 1, -1} {
		varied := run
		varied.layout += wobble
		varied.port = 8000 + i
		writeIn(t, folder, fmt.Sprintf("run-%d.json", i), varied.json(1+i))
	}
	return folder
}

func writeIn(t *testing.T, folder, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// wantDiff checks the exit code, and looks for phrases in both outputs with their spaces collapsed.
func wantDiff(t *testing.T, args []string, wantCode int, phrases ...string) (stdout string) {
	t.Helper()
	var out, errs bytes.Buffer
	code := Main(append([]string{"diff"}, args...), Stdio{Out: &out, Err: &errs}, nil)
	text := strings.Join(strings.Fields(out.String()+errs.String()), " ")
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is not in:\n%s%s", phrase, &out, &errs)
		}
	}
	if code != wantCode {
		t.Errorf("%q exits with %d, want %d:\n%s", args, code, wantCode, &errs)
	}
	return out.String()
}

func TestDiffOfRunsNamesTheCauseAndGates(t *testing.T) {
	before := writeRuns(t, testRun{layout: 100, paint: 300, line: 10})
	after := writeRuns(t, testRun{layout: 180, paint: 300, line: 14})
	// With five runs a side, the bounds are the third lowest and the third highest difference: 77 and 83.
	wantDiff(t, []string{before, after, "--fail-above", "5"}, exitRegressed,
		"Slower: the typical run went from 400 ms to 480 ms, a change of +20.0% (between +19.2% and +20.8%), "+
			"and layout accounts for most of it",
		"100.0 180.0 +80.0 +", "user timing frame", "5.0 5.0 +0.0 -0.2 to +0.2 layout Reflow (sync)")
	wantDiff(t, []string{before, after, "--fail-above", "25"}, 0)
	wantDiff(t, []string{after, before, "--fail-above", "0", "--summary"}, 0, "Faster:")
	wantDiff(t, []string{before, before, "--fail-above", "0", "--summary", "--csv"}, 0, "5,5,400,400,-3,3,same")

	var rows []struct {
		Name        string
		Significant bool
		Low, High   float64
	}
	if err := json.Unmarshal([]byte(wantDiff(t, []string{before, after, "--json"}, 0)), &rows); err != nil {
		t.Fatal(err)
	}
	if len(rows) != 3 || rows[0].Name != "layout" || !rows[0].Significant || rows[1].Significant || rows[0].Low > 80 {
		t.Errorf("got %+v", rows)
	}
}

func TestDiffOfTooFewRunsIsUnsure(t *testing.T) {
	before := writeRuns(t, testRun{layout: 100, paint: 300})
	after := filepath.Join(writeRuns(t, testRun{layout: 180, paint: 300}), "run-0.json")
	wantDiff(t, []string{before, after, "--fail-above", "5"}, 0, "Unsure:", "Record 8 a side", "do not show that it is real")
	single := filepath.Join(before, "run-0.json")
	wantDiff(t, []string{single, after, "--fail-above", "5", "--summary", "--json"}, exitRegressed,
		`"low": null`, `"verdict": "unsure"`, "one run a side shows little")
}

func TestDiffOfRunsPairsThreadsByKind(t *testing.T) {
	before := writeRuns(t, testRun{layout: 100, paint: 300})
	after := writeRuns(t, testRun{layout: 100, paint: 300, hasWorker: true})
	wantDiff(t, []string{before, after}, 0, "Slower", `the "before" runs have no partner for DOM Worker in Content Process`)
	wantDiff(t, []string{before, after, "--paired"}, 0, "The same")
	wantDiff(t, []string{before, after, "--thread", "0"}, 0, "The same")
	wantDiff(t, []string{before, after, "--thread", "DOM Worker"}, exitUsage, "none of the chosen threads")
	writeIn(t, before, "run-0.json", testRun{layout: 100, paint: 300, hasWorker: true}.json(1))
	wantDiff(t, []string{before, after, "--thread", "DOM Worker"}, 0, "(in 1 of 5 before)")
}

func TestDiffOfRunsTellsOfStrayAndDamagedFiles(t *testing.T) {
	run := testRun{layout: 100, paint: 300}
	before := writeRuns(t, run)
	after := writeRuns(t, run)
	writeIn(t, after, "results.json", `{"passed": true}`)
	writeIn(t, after, "run-copy.json", run.json(1))
	wantDiff(t, []string{before, after}, 0, "results.json was skipped", "seem to be copies", "median of 6 runs")
	writeIn(t, after, "run-3.json", run.json(1)[:500])
	wantDiff(t, []string{before, after}, exitFailed, "run-3.json: ", "remove it or record it again")
	wantDiff(t, []string{before, t.TempDir()}, exitFailed, "it holds no profile")
}

// minifiedRuns has a bundle whose one function is layout under another name, and that bundle's source map.
func minifiedRuns(minified string, samples int) map[string]string {
	files := map[string]string{"app.js.map": `{"version":3,"file":"app.js","sources":["page.js"],"names":["layout"],
		"sourcesContent":["function layout(){}"],"mappings":"AAAA,SAASA,CAAM"}`}
	for i := range 5 {
		run := testRun{layout: samples + i, port: 8000, line: 1}.json(1 + i)
		run = strings.Replace(run, "layout (http://localhost:8000/app.js:1:1)", minified+" (http://localhost:8000/app.js:1:11)", 1)
		for _, other := range []string{"app.js:1:1)", "app.js:90:1)"} {
			run = strings.Replace(run, other, "other.js:1:1)", 1)
		}
		files[fmt.Sprintf("run-%d.json", i)] = run
	}
	return files
}

func zipOfFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		member, err := writer.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(member, files[name])
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	folder := t.TempDir()
	writeIn(t, folder, "runs.zip", archive.String())
	return filepath.Join(folder, "runs.zip")
}

func TestEachSideOfRunsHasItsOwnSourceMap(t *testing.T) {
	before := zipOfFiles(t, minifiedRuns("a", 100))
	after := zipOfFiles(t, minifiedRuns("q", 150))
	wantDiff(t, []string{before, after}, 0, "layout accounts for most of it", "102.0 152.0 +50.0")
}

func TestAFolderInAZipIsOneSideWithItsOwnSourceMap(t *testing.T) {
	// The zip lists only one of its folders, and another's name begins as that one's does.
	files := map[string]string{"before/": "", "before-old/run-0.json": "damaged", "notes/read.txt": "text"}
	for name, text := range minifiedRuns("a", 100) {
		files["before/"+name] = text
	}
	for name, text := range minifiedRuns("q", 150) {
		files[`after\`+name] = strings.ReplaceAll(text, "layout", "reflow")
	}
	archive := zipOfFiles(t, files) + "!/"
	for _, end := range []string{"", "/"} {
		sides := []string{archive + "before" + end, archive + "after" + end}
		wantDiff(t, sides, 0, "median of 5 runs", "102.0 0.0 -102.0", "0.0 152.0 +152.0", "layout", "reflow")
	}
	wantDiff(t, []string{archive + "before", archive + "notes"}, exitFailed, "notes: it holds no profile")
	wantDiff(t, []string{archive + "before", archive + "later"}, exitFailed, "later: file does not exist")

	var errs bytes.Buffer
	out := filepath.Join(t.TempDir(), "named")
	code := Main([]string{"symbolicate", archive + "before", "-o", out}, Stdio{Out: &errs, Err: &errs}, nil)
	written, _ := filepath.Glob(filepath.Join(out, "run-?.json"))
	if code != 0 || len(written) != 5 {
		t.Errorf("a batch exits with %d and writes %q:\n%s", code, written, &errs)
	}
	Main([]string{"info", archive + "before"}, Stdio{Out: &errs, Err: &errs}, nil)
	if !strings.Contains(errs.String(), "is a directory; name one profile in it") {
		t.Errorf("info prints:\n%s", &errs)
	}
}

func TestFunctionsWithASourceMapOnOneSideAreNotJudged(t *testing.T) {
	files := minifiedRuns("a", 100)
	mapped := zipOfFiles(t, files)
	delete(files, "app.js.map")
	unmapped := zipOfFiles(t, files)
	out := wantDiff(t, []string{unmapped, mapped}, 0, "The same:", `app.js has a source map only in the "after" runs`)
	if strings.Contains(out, "did change") {
		t.Errorf("the same recordings differ:\n%s", out)
	}
	wantDiff(t, []string{mapped, unmapped}, 0, `app.js has a source map only in the "before" runs`)
}

func TestOnePairWarnsOfASourceMapOnOneSide(t *testing.T) {
	const folder = "../../testdata/web/"
	const profile = folder + "profile.json"
	wantDiff(t, []string{profile, profile, "--after-symbols", folder + "esbuild"}, 0,
		`app.js has a source map only in the "after" profile`)
}

func TestAMinifiedFunctionThatWasRenamedIsNotNew(t *testing.T) {
	build := func(name, script string, samples int) string {
		files := minifiedRuns(name, samples)
		delete(files, "app.js.map")
		for file, text := range files {
			files[file] = strings.ReplaceAll(text, "app.js:1:11)", script+":1:900)")
		}
		return zipOfFiles(t, files)
	}
	const warning = "app.js is minified and has no source map"
	before := build("a", "app-0a1b2c3d.js", 100)
	out := wantDiff(t, []string{before, build("q", "app-4e5f6a7b.js", 100)}, 0, "The same:", warning)
	if strings.Contains(out, "did change") {
		t.Errorf("a new name passed for a change:\n%s", out)
	}
	wantDiff(t, []string{before, build("a", "app-4e5f6a7b.js", 150)}, 0, "a accounts for most of it", warning)
}

func TestDiffOfRunsComparesChromesMarkers(t *testing.T) {
	trace := func(layoutUs int) string {
		folder := t.TempDir()
		for i := range 2 {
			writeIn(t, folder, fmt.Sprintf("run-%d.json", i), fmt.Sprintf(`{"traceEvents":[
				{"name":"Layout","cat":"devtools.timeline","ph":"X","pid":1,"tid":1,"ts":1000,"dur":%d},
				{"name":"MinorGC","cat":"devtools.timeline","ph":"X","pid":1,"tid":1,"ts":90000,"dur":2000}]}`, layoutUs))
		}
		return folder
	}
	wantDiff(t, []string{trace(10_000), trace(30_000)}, 0, "10.0 30.0 +20.0", "layout Layout", "collection MinorGC")
}

func TestAnotherSitesThreadOnOneSideHasNoPartner(t *testing.T) {
	// withSites gives the first site to the page's thread, and the second to one that is like it.
	withSites := func(sites ...string) string {
		folder := t.TempDir()
		for i := range 5 {
			text := testRun{layout: 100 + i, paint: 300, hasWorker: len(sites) > 1}.json(1 + i)
			for at, name := range []string{"GeckoMain", "DOM Worker"}[:len(sites)] {
				text = strings.Replace(text, `"name":"`+name+`"`, `"name":"GeckoMain","eTLD+1":"https://`+sites[at]+`"`, 1)
			}
			writeIn(t, folder, fmt.Sprintf("run-%d.json", i), text)
		}
		return folder
	}
	before := withSites("shop.test")
	after := withSites("shop.test", "ads.test")
	wantDiff(t, []string{before, after}, 0, "Slower", `the "before" runs have no partner for GeckoMain in ads.test`)
	wantDiff(t, []string{before, after, "--paired"}, 0, "The same")
	wantDiff(t, []string{before, withSites("staging.test"), "--paired"}, 0, "The same")
}
