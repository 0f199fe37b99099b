package codeview

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"tokay/app"
	"tokay/internal/seedtest"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func fixture(name string) []byte { return must(os.ReadFile(filepath.Join("testdata", name))) }

func write(t *testing.T, path string, content []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, part := range wanted {
		if !strings.Contains(got, part) {
			t.Errorf("%q lacks %q", got, part)
		}
	}
}

// opened is a profile with samples in one library.
type opened struct {
	*Reader
	t        *testing.T
	snapshot *app.Snapshot
	view     *analysis.View
}

// open makes a profile with a sample at each address.
func open(t *testing.T, library string, options app.Options, addresses ...uint64) *opened {
	t.Helper()
	var samples, stacks, frames, texts []string
	for i, address := range addresses {
		samples = append(samples, fmt.Sprintf("[%d,%d]", i, i))
		stacks = append(stacks, fmt.Sprintf("[null,%d]", i))
		frames = append(frames, fmt.Sprintf("[%d]", i))
		texts = append(texts, fmt.Sprintf(`"%#x"`, 0x100000+address))
	}
	name := filepath.Base(library)
	profile := fmt.Sprintf(`{"meta":{"version":27,"interval":1,"startTime":0},
		"libs":[{"start":1048576,"end":1073741824,"offset":0,"name":%q,"debugName":%q}],
		"threads":[{"name":"main","pid":1,"tid":1,"stringTable":[%s],
		"samples":{"schema":{"stack":0,"time":1},"data":[%s]},
		"stackTable":{"schema":{"prefix":0,"frame":1},"data":[%s]},
		"frameTable":{"schema":{"location":0},"data":[%s]}}]}`, name, name,
		strings.Join(texts, ","), strings.Join(samples, ","), strings.Join(stacks, ","), strings.Join(frames, ","))
	path := write(t, filepath.Join(t.TempDir(), "profile.json"), []byte(profile))

	options.Fixes = []app.NamedFix{{Library: name, Fix: symbolicate.Fix{File: library}}}
	if options.Symbols.CacheDir == "" {
		options.Symbols.CacheDir = t.TempDir()
	}
	document := must(app.Open(t.Context(), app.Input{Path: path}, options))
	t.Cleanup(document.Close)
	if err := document.Start(nil); err != nil {
		t.Fatal(err)
	}
	snapshot := must(document.Wait(t.Context()))
	return &opened{NewReader(document), t, snapshot, must(snapshot.Analyzer.View(t.Context(), analysis.Query{}))}
}

func (o *opened) request(function string) Request {
	list := must(o.view.FunctionList(o.t.Context()))
	at := slices.IndexFunc(list, func(row analysis.FuncWeights) bool { return strings.Contains(row.Function.Name, function) })
	if at < 0 {
		o.t.Fatalf("no function is called %s: %s", function, o.snapshot.Libraries[0].Explanation)
	}
	return Request{Snapshot: o.snapshot, View: o.view, Function: list[at].Func, Effort: Full}
}

func (o *opened) source(function string) *Source {
	return must(o.Source(o.t.Context(), o.request(function)))
}

// agree does what the Download button does.
func (o *opened) agree(offer Offer) {
	if err := o.document.AllowHosts(offer.Hosts, false); err != nil {
		o.t.Fatal(err)
	}
	o.Ask(offer.Hosts)
}

// testServer notes the paths that it is asked for.
type testServer struct {
	*httptest.Server
	host  string
	mutex sync.Mutex
	paths []string
}

func serve(t *testing.T, handler http.HandlerFunc) *testServer {
	s := &testServer{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		s.paths = append(s.paths, r.URL.Path)
		s.mutex.Unlock()
		handler(w, r)
	}))
	t.Cleanup(s.Close)
	s.host = s.Listener.Addr().String()
	return s
}

func (s *testServer) asked() []string {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.paths)
}

func sending(content []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content) }
}

func TestMain(m *testing.M) {
	os.Unsetenv("DEBUGINFOD_URLS")
	seedtest.FixSeed()
	os.Exit(m.Run())
}
