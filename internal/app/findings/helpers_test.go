package findings_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tokay/app"
	"tokay/app/cli"
	"tokay/internal/app/findings"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/model/export"
)

const pageURL = "https://shop.example/"

// scene is a profile that a test writes down, with one sample in each millisecond.
//
// A stack is its frames from the root, joined by ";". The start of a frame says what it is:
//
//	sort           a function of the page's script; sort:12 is at line 12, and every function starts at line 1
//	npm/render     one in node_modules
//	chrome/start   one of the browser's scripts
//	@Layout        a label, which is in the category of that name if there is one
//	bin/main       a native function of the program; likewise libc/ and xul/
type scene struct {
	builder *model.Builder
	tracks  []*track
}

// track is one thread of a scene.
type track struct {
	scene   *scene
	thread  model.Thread
	markers model.MarkerBuilder
	causes  []model.Cause
	rows    int32
}

func newScene() *scene {
	s := &scene{builder: model.NewBuilder()}
	s.builder.Profile().Meta.CPUUnit = "µs"
	return s
}

// newPage returns the main thread of a web page, in a scene of its own.
func newPage() *track { return newScene().page("10") }

// newBrowser returns the main thread of Firefox's parent process, in a scene without a page.
func newBrowser() *track { return newScene().parent() }

func (s *scene) page(pid string) *track {
	t := s.firefoxThread(pid, "tab")
	t.thread.Site = "https://shop.example"
	s.builder.Profile().Pages = []model.Page{{TabID: 1, InnerWindowID: 7, URL: pageURL}}
	return t
}

func (s *scene) parent() *track { return s.firefoxThread("1", "default") }

func (s *scene) firefoxThread(pid, processType string) *track {
	s.builder.Profile().Meta.Features = []string{"js", "stackwalk", "cpu"}
	t := s.thread("GeckoMain", pid)
	t.thread.ProcessType = processType
	t.thread.IsMain = true
	return t
}

func (s *scene) thread(name, pid string) *track {
	t := &track{scene: s, thread: model.NewThread(name)}
	t.thread.PID = pid
	t.thread.TID = strconv.Itoa(100 + len(s.tracks))
	t.thread.Sampling = model.Sampling{Tick: 1, WallClock: true, Runs: true, HasCPU: true}
	s.tracks = append(s.tracks, t)
	return t.idle(10)
}

var labelCategories = map[string]model.CategoryID{
	"Idle": model.CategoryIdle, "Layout": model.CategoryLayout, "GC": model.CategoryGC, "Graphics": model.CategoryGraphics,
}

var libraries = map[string]model.Lib{
	"bin":  {Name: "bank", Path: "/home/u/bank"},
	"libc": {Name: "libc.so.6", Path: "/usr/lib/libc.so.6"},
	"xul":  {Name: "libxul.so", Path: "/opt/firefox/libxul.so"},
}

var scriptFiles = map[string]string{
	"":       pageURL + "app.js",
	"npm":    pageURL + "node_modules/view/index.js",
	"chrome": "chrome://browser/content/browser.js",
	"addon":  "moz-extension://1f/content.js",
}

func (s *scene) stack(text string) model.StackID {
	stack := model.StackID(model.None)
	for name := range strings.SplitSeq(text, ";") {
		stack = s.builder.Stack(stack, s.frame(name))
	}
	return stack
}

func (s *scene) frame(text string) model.FrameID {
	frame := model.BlankFrame()
	label, isLabel := strings.CutPrefix(text, "@")
	if isLabel {
		category, known := labelCategories[label]
		if known {
			frame.Category = category
		}
		return s.builder.FuncFrame(frame, s.builder.Func(model.Func{Name: label, Kind: model.Label}))
	}
	owner, name, hasOwner := strings.Cut(text, "/")
	if !hasOwner {
		owner, name = "", text
	}
	lib, isNative := libraries[owner]
	if isNative {
		return s.builder.FuncFrame(frame, s.builder.Func(model.Func{Name: name, Kind: model.Native, Lib: s.builder.Lib(lib)}))
	}
	name, lineText, _ := strings.Cut(name, ":")
	line, _ := strconv.Atoi(lineText)
	frame.Line = int32(line)
	frame.Category = model.CategoryJavaScript
	function := model.Func{Name: name, Kind: model.Script, File: scriptFiles[owner], Line: 1, Column: 1}
	return s.builder.FuncFrame(frame, s.builder.Func(function))
}

func (t *track) now() float64 {
	times := t.thread.Samples.Time
	if len(times) == 0 {
		return 0
	}
	return times[len(times)-1] + 1
}

// sample adds one sample after some ms, in which the thread has used a share of a CPU.
func (t *track) sample(ms, cpu float64, stack model.StackID) {
	samples := &t.thread.Samples
	samples.Time = append(samples.Time, t.now()+ms-1)
	samples.Stack = append(samples.Stack, stack)
	samples.CPU = append(samples.CPU, 1000*ms*cpu)
	samples.EventDelay = append(samples.EventDelay, 0)
}

// use adds ms samples that have a share of a CPU.
func (t *track) use(ms int, cpu float64, stack string) *track {
	id := t.scene.stack(stack)
	for range ms {
		t.sample(1, cpu, id)
	}
	return t
}

func (t *track) run(ms int, stack string) *track  { return t.use(ms, 1, stack) }
func (t *track) wait(ms int, stack string) *track { return t.use(ms, 0, stack) }
func (t *track) idle(ms int) *track               { return t.wait(ms, "@Idle") }

// fields is a marker's payload. The key "stack" holds the text of its stack.
type fields map[string]any

func (t *track) markAt(name string, start, end float64, payload fields) {
	row := model.MarkerRow{Name: name, Phase: model.Interval, Start: start, End: end, Category: model.CategoryOther}
	stack, hasStack := payload["stack"].(string)
	if hasStack {
		t.causes = append(t.causes, model.Cause{Row: t.rows, Stack: t.scene.stack(stack), Time: math.NaN()})
		delete(payload, "stack")
	}
	if payload != nil {
		row.Type, _ = payload["type"].(string)
		row.Payload, _ = json.Marshal(payload)
	}
	t.markers.Add(row)
	t.rows++
}

// mark puts a marker around what body adds.
func (t *track) mark(name string, payload fields, body func()) *track {
	start := t.now()
	body()
	t.markAt(name, start, t.now(), payload)
	return t
}

// task adds a long task that runs one stack.
func (t *track) task(ms int, stack string) *track {
	return t.mark("LongTask", nil, func() { t.run(ms, stack) }).idle(5)
}

// request adds a request of the page. extra overrides the fields of its end.
func (t *track) request(url, contentType string, start, end float64, extra fields) {
	payload := func(status string) fields {
		return fields{"type": "Network", "id": t.rows / 2, "URI": pageURL + url, "status": status, "innerWindowID": 7}
	}
	first := payload("STATUS_START")
	last := payload("STATUS_STOP")
	last["contentType"] = contentType
	last["requestMethod"] = "GET"
	for key, value := range extra {
		last[key] = value
	}
	t.markAt("Load: "+url, start, start, first)
	t.markAt("Load: "+url, start, end, last)
}

func (s *scene) profile(t *testing.T) *model.Profile {
	t.Helper()
	for _, track := range s.tracks {
		track.idle(10)
		track.thread.Markers = track.markers.Markers()
		track.thread.Markers.Causes = track.causes
		s.builder.AddThread(track.thread)
	}
	p, err := s.builder.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// outcome is a report together with what it was made from.
type outcome struct {
	*findings.Report
	analyzer *analysis.Analyzer
}

// find runs the rules on the track's whole scene.
func (t *track) find(test *testing.T, threads ...int) outcome {
	test.Helper()
	p := t.scene.profile(test)
	analyzer := analysis.New(p, nil)
	snapshot := &app.Snapshot{Profile: p, Analyzer: analyzer}
	report, err := findings.Find(test.Context(), snapshot, marker.NewIndex(p), threads...)
	if err != nil {
		test.Fatal(err)
	}
	return outcome{report, analyzer}
}

// brief spells a finding as "rule function ms×count", with "-" for no function.
func brief(f findings.Finding) string {
	name := "-"
	if f.Function != nil {
		name = f.Function.Name
	}
	return fmt.Sprintf("%s %s %g×%d", f.Rule, name, f.Ms, f.Count)
}

// want checks the brief of every finding, and that each one's evidence can be shown. It returns the first.
func (o outcome) want(t *testing.T, briefs ...string) findings.Finding {
	t.Helper()
	var got []string
	for _, f := range o.Findings {
		got = append(got, brief(f))
	}
	if !slices.Equal(got, briefs) {
		t.Fatalf("got the findings %q, want %q", got, briefs)
	}
	if len(briefs) == 0 {
		return findings.Finding{}
	}
	for _, f := range o.Findings {
		o.checkState(t, f)
		o.checkCommand(t, f)
	}
	return o.Findings[0]
}

// checkState wants the window to land on the finding's thread and range, and in a tree on its function.
func (o outcome) checkState(t *testing.T, f findings.Finding) {
	t.Helper()
	query := f.Show.Query()
	if !slices.Equal(query.Threads, []int{f.Thread}) || query.Range != f.Range {
		t.Errorf("%s shows the threads %v and the range %v", brief(f), query.Threads, query.Range)
	}
	if f.Show.View != viewstate.CallTree || f.Function == nil {
		return
	}
	view, err := o.analyzer.View(t.Context(), query)
	if err != nil {
		t.Fatal(err)
	}
	tree := view.Tree(false)
	node, found := tree.Find(f.Show.Selection.Anchor)
	if !found || !f.Show.Selection.Picked || tree.Node(node).Function != f.Function {
		t.Errorf("%s selects %+v", brief(f), tree.Node(node).Function)
	}
}

// evidenceOf is what the command of a rule that does not print a tree must print.
var evidenceOf = map[string]string{
	"blocking-io": "FileIO", "cycle-collection": "CCSlice", "request-chain": pageURL, "render-blocking": pageURL,
	"missed-samples": "fell behind",
}

// checkCommand saves the profile, and runs the finding's command on the file.
func (o outcome) checkCommand(t *testing.T, f findings.Finding) {
	t.Helper()
	var saved bytes.Buffer
	err := export.Write(t.Context(), &saved, o.analyzer.Profile(), nil, export.Options{})
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "p.json")
	err = os.WriteFile(path, saved.Bytes(), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	line := f.Command("PROFILE", "--no-symbols")
	args := strings.Fields(line)[1:]
	args[1] = path
	var out, messages bytes.Buffer
	code := cli.Main(args, cli.Stdio{Out: &out, Err: &messages}, nil)
	wanted, hasOwn := evidenceOf[f.Rule]
	switch {
	case hasOwn && f.Show.View != viewstate.CallTree:
	case f.Show.View == viewstate.Markers:
		wanted = "GCSlice"
	case f.Function != nil:
		wanted = f.Function.Name
	default:
		wanted = "100.0%"
	}
	if code != 0 || messages.Len() > 0 || !strings.Contains(out.String(), wanted) {
		t.Errorf("%s exits %d without %q:\n%s%s", line, code, wanted, &out, &messages)
	}
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// nearMisses checks that none of some scenes has a finding.
func nearMisses(t *testing.T, start func() *track, scenes map[string]func(*track)) {
	for name, write := range scenes {
		t.Run(name, func(t *testing.T) {
			track := start()
			write(track)
			track.find(t).want(t)
		})
	}
}
