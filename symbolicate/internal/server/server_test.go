package server

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

const (
	cases   = "../../../testdata/cases/"
	symPath = "/libxul.so/9372B8EAB2D12EF67BFC5532990597690/libxul.so.sym"
)

var (
	xul     = locate.Module{Name: "libxul.so", ID: "9372B8EAB2D12EF67BFC5532990597690"}
	symFile = must(os.ReadFile(cases + "breakpad-sym/symbols" + symPath))
	hasty   = Patience{Silence: time.Minute, MinWait: time.Millisecond, MaxWait: 5 * time.Millisecond, Retries: 2}
)

// mock is a server on loopback that notes what it is asked for.
type mock struct {
	*httptest.Server
	mutex sync.Mutex
	paths []string
}

// newMock tells its handler how many times the path was asked for before.
func newMock(t *testing.T, handler func(w http.ResponseWriter, r *http.Request, before int)) *mock {
	m := new(mock)
	m.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		before := m.count(r.URL.Path)
		m.mutex.Lock()
		m.paths = append(m.paths, r.URL.Path)
		m.mutex.Unlock()
		handler(w, r, before)
	}))
	t.Cleanup(m.Close)
	return m
}

func newStore(t *testing.T, files map[string][]byte) *mock {
	return newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		if files[r.URL.Path] == nil {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write(files[r.URL.Path])
	})
}

func (m *mock) asked() []string {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.Clone(m.paths)
}

func (m *mock) count(path string) int {
	return len(slices.DeleteFunc(m.asked(), func(other string) bool { return other != path }))
}

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(w.Write(data))
	w.Close()
	return out.Bytes()
}

func newCache(t *testing.T) Cache { return Cache{Dir: t.TempDir(), Limit: 1 << 30} }

func fetch(ctx context.Context, client *Client, cache Cache, m locate.Module, urls ...string) []Failure {
	defer client.Close()
	var servers []Server
	for _, text := range urls {
		servers = append(servers, must(Parse(text)))
	}
	return client.Fetch(ctx, servers, cache, Need{Module: m, OnProgress: func(string, int64, int64) {}})
}

// contents returns every file under the cache's folder, partial ones too.
func contents(cache Cache) map[string][]byte {
	files := map[string][]byte{}
	must(0, filepath.WalkDir(cache.Dir, func(path string, entry os.DirEntry, err error) error {
		// On Windows a running download keeps a name, under which nobody else can open it.
		if runtime.GOOS == "windows" && strings.HasPrefix(filepath.Base(path), ".tokay-") {
			return nil
		}
		if err == nil && !entry.IsDir() {
			files[entry.Name()] = must(os.ReadFile(path))
		}
		return err
	}))
	return files
}

func cutOff(w http.ResponseWriter) {
	w.Header().Set("Content-Length", fmt.Sprint(len(symFile)))
	_, _ = w.Write(symFile[:len(symFile)/2])
}

func TestReplies(t *testing.T) {
	type reply = func(http.ResponseWriter)
	send := func(body []byte, header ...string) reply {
		return func(w http.ResponseWriter) {
			for pair := range slices.Chunk(header, 2) {
				w.Header().Set(pair[0], pair[1])
			}
			_, _ = w.Write(body)
		}
	}
	status := func(code int, header, value string) reply {
		return func(w http.ResponseWriter) {
			w.Header().Set(header, value)
			w.WriteHeader(code)
		}
	}
	broken := status(500, "Server", "mock")
	for name, test := range map[string]struct {
		replies  []reply // the last one repeats
		attempts int
		failure  string
	}{
		"plain":            {[]reply{send(symFile)}, 1, ""},
		"content encoding": {[]reply{send(gzipped(symFile), "Content-Encoding", "gzip")}, 1, ""},
		"gzipped body":     {[]reply{send(gzipped(symFile))}, 1, ""},
		"redirect":         {[]reply{status(302, "Location", "/storage")}, 1, ""},
		"500 once":         {[]reply{broken, send(symFile)}, 2, ""},
		"429 for a day":    {[]reply{status(429, "Retry-After", "86400"), send(symFile)}, 2, ""},
		"cut off once":     {[]reply{cutOff, send(symFile)}, 2, ""},
		"404":              {[]reply{status(404, "Server", "mock")}, 1, "does not have it"},
		"403":              {[]reply{status(403, "Server", "mock")}, 1, "403 Forbidden"},
		"500":              {[]reply{broken}, 3, "500 Internal Server Error"},
		"cut off":          {[]reply{cutOff}, 3, "cut off"},
		"half a gzip":      {[]reply{send(gzipped(symFile)[:500])}, 1, "unexpected EOF"},
		"endless redirect": {[]reply{status(302, "Location", symPath)}, 10, "redirects"},
		"login page":       {[]reply{send([]byte("<html>"))}, 1, "not an ELF"},
		"empty":            {[]reply{send(nil)}, 1, "not an ELF"},
		"wrong file":       {[]reply{send(bytes.Replace(symFile, []byte("9372B8"), []byte("000001"), 1))}, 1, "another ID"},
	} {
		t.Run(name, func(t *testing.T) {
			server := newMock(t, func(w http.ResponseWriter, r *http.Request, before int) {
				switch r.URL.Path {
				case symPath:
					test.replies[min(before, len(test.replies)-1)](w)
				case "/storage":
					send(symFile)(w)
				default:
					w.WriteHeader(http.StatusNotFound)
				}
			})
			cache := newCache(t)
			failures := fetch(t.Context(), NewClient(hasty), cache, xul, server.URL)
			kept := contents(cache)
			if got := server.count(symPath); got != test.attempts {
				t.Errorf("asked %d times, want %d", got, test.attempts)
			}
			if test.failure == "" {
				if len(failures) > 0 || len(kept) != 1 || !bytes.Equal(kept["libxul.so.sym"], symFile) {
					t.Errorf("kept %d files, with the failures %v", len(kept), failures)
				}
			} else if len(kept) > 0 || len(failures) == 0 || !strings.Contains(failures[0].Err.Error(), test.failure) {
				t.Errorf("kept %d files, with the failures %v; want %q", len(kept), failures, test.failure)
			}
		})
	}
}

func TestSilentServerIsAskedOnce(t *testing.T) {
	for name, start := range map[string]func(http.ResponseWriter){"before the reply": func(http.ResponseWriter) {}, "within it": func(w http.ResponseWriter) {
		cutOff(w)
		w.(http.Flusher).Flush()
	}} {
		server := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
			start(w)
			<-r.Context().Done()
		})
		patience := hasty
		patience.Silence = 300 * time.Millisecond
		client, cache := NewClient(patience), newCache(t)
		failures := slices.Concat(fetch(t.Context(), client, cache, xul, server.URL), fetch(t.Context(), client, cache, xul, server.URL))
		if len(server.asked()) > 1 || len(failures) != 2 || !strings.Contains(failures[1].Err.Error(), "silent") || len(contents(cache)) > 0 {
			t.Errorf("%s: asked for %v, with the failures %v", name, server.asked(), failures)
		}
	}
}

func TestCancelLeavesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		cutOff(w)
		w.(http.Flusher).Flush()
		cancel()
		<-r.Context().Done()
	})
	cache := newCache(t)
	if failures := fetch(ctx, NewClient(hasty), cache, xul, server.URL); len(failures) != 1 || len(contents(cache)) > 0 {
		t.Errorf("kept %d files, with the failures %v", len(contents(cache)), failures)
	}
}

func TestServersAreAskedInTurn(t *testing.T) {
	empty, full, spare := newStore(t, nil), newStore(t, map[string][]byte{"/try" + symPath: symFile}), newStore(t, nil)
	cache := newCache(t)
	failures := fetch(t.Context(), NewClient(hasty), cache, xul, strings.Replace(empty.URL, "//", "//me:secret@", 1), full.URL+"/try/", spare.URL)
	if len(wholeFiles(cache, xul.ID)) != 1 || len(spare.asked()) > 0 || !errors.Is(failures[0].Err, ErrNotFound) {
		t.Errorf("kept %v, with the failures %v", wholeFiles(cache, xul.ID), failures)
	}
	if strings.Contains(failures[0].URL, "secret") {
		t.Errorf("%s shows the password", failures[0].URL)
	}
}

func TestProxy(t *testing.T) {
	origin, proxy := newStore(t, nil), newStore(t, map[string][]byte{symPath: symFile})
	client, cache := NewClient(hasty), newCache(t)
	transport := client.transport
	if transport.Proxy == nil {
		t.Fatal("the proxy variables are not read")
	}
	transport.Proxy = http.ProxyURL(must(url.Parse(proxy.URL))) // the variables never apply to loopback
	if failures := fetch(t.Context(), client, cache, xul, origin.URL); len(failures) > 0 || len(origin.asked()) > 0 {
		t.Errorf("the origin was asked for %v, with the failures %v", origin.asked(), failures)
	}
}

func TestSymstore(t *testing.T) {
	const dir = "/xul.pdb/15D31D725BD219C14C4C44205044422E1/"
	dll := locate.Module{Name: "xul.dll", DebugName: "xul.pdb", ID: "15D31D725BD219C14C4C44205044422E1", CodeID: "d1ee7c8c4000"}
	server, cache := newStore(t, map[string][]byte{dir + "xul.pd_": must(os.ReadFile("../packing/testdata/xul.pd_"))}), newCache(t)
	fetch(t.Context(), NewClient(hasty), cache, dll, server.URL)
	if want := []string{dir + "xul.sym", dir + "xul.pdb", dir + "xul.pd_"}; !slices.Equal(server.asked(), want) {
		t.Errorf("asked for %v, want %v", server.asked(), want)
	}
	if !bytes.Equal(contents(cache)["xul.pdb"], must(os.ReadFile(cases+"pe-pdb/symbols/xul.pdb"))) {
		t.Error("the cabinet's PDB was not kept")
	}

	server, cache = newStore(t, map[string][]byte{"/xul.dll/D1EE7C8C4000/xul.dll": must(os.ReadFile(cases + "pe-pdb/symbols/xul.dll"))}), newCache(t)
	if fetch(t.Context(), NewClient(hasty), cache, dll, server.URL); contents(cache)["xul.dll"] == nil {
		t.Errorf("without a PDB, the DLL was not fetched: asked for %v", server.asked())
	}
}

func TestNamesCannotShapeAURL(t *testing.T) {
	server, cache := newStore(t, nil), newCache(t)
	for _, text := range []string{"..", ".", "../x", `a\b`, ".. ", "[vdso]", "a\n", "\xff", ""} {
		fetch(t.Context(), NewClient(hasty), cache, locate.Module{Name: text, DebugName: text, ID: xul.ID}, server.URL)
		fetch(t.Context(), NewClient(hasty), cache, locate.Module{Name: "xul.dll", ID: xul.ID + text + "/", CodeID: "12345678/" + text}, server.URL)
		if files := wholeFiles(cache, text); files != nil {
			t.Errorf("%q reads %v from the cache", text, files)
		}
	}
	if len(server.asked()) > 0 {
		t.Errorf("asked for %v", server.asked())
	}
}

func TestNothingIsFetchedThatIsAtHand(t *testing.T) {
	server := newStore(t, nil)
	need := Need{Module: xul, Has: object.DebugInfo}
	if NewClient(hasty).Fetch(t.Context(), []Server{must(Parse(server.URL))}, newCache(t), need); !need.Met() || len(server.asked()) > 0 {
		t.Errorf("asked for %v", server.asked())
	}
}

func TestParse(t *testing.T) {
	for _, text := range []string{"", "symbols.example", "file:///srv/symbols", "http://", "http://a b"} {
		if _, err := Parse(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
	if !must(Parse("https://a.example/symbolicate/v5/")).IsAPI() || must(Parse("https://a.example/v5")).IsAPI() {
		t.Error("the API is not told by its path")
	}
}

func wholeFiles(cache Cache, id string) []string {
	whole, _ := cache.Files(id)
	return whole
}

// store keeps a Breakpad file of some size under an ID.
func store(cache Cache, id string, size int) error {
	const start = "MODULE "
	content := start + strings.Repeat("\n", size-len(start))
	file, err := (&fetcher{cache: cache}).write(strings.NewReader(content), terms{})
	if err != nil {
		return err
	}
	defer file.Close()
	return cache.keep(locate.Module{ID: id}, "file", file)
}

func TestCacheDropsWhatWasUsedLongestAgo(t *testing.T) {
	cache := Cache{Dir: t.TempDir(), Limit: 250}
	for age, id := range []string{"BBBBBBBB", "AAAAAAAA"} {
		must(0, store(cache, id, 100))
		dir, _ := cache.folder(id)
		must(0, os.Chtimes(dir, time.Time{}, time.Now().Add(-time.Duration(age+1)*time.Minute)))
	}
	cache.Files("AAAAAAAA")
	must(0, store(cache, "CCCCCCCC", 100))
	if len(wholeFiles(cache, "AAAAAAAA")) != 1 || len(wholeFiles(cache, "BBBBBBBB")) != 0 || must(cache.Size()) != 200 {
		t.Errorf("the cache holds %v", must(cache.entries()))
	}
	if err := store(cache, "DDDDDDDD", 251); err == nil || must(cache.Size()) != 200 {
		t.Errorf("a file over the limit gave %v", err)
	}
}

func TestClearSparesOtherFilesAndRunningDownloads(t *testing.T) {
	cache := newCache(t)
	must(0, store(cache, "AAAAAAAA", 100))
	for _, path := range []string{filepath.Join(cache.Dir, "notes"), filepath.Join(cache.root(), partialPrefix+"left")} {
		must(0, os.WriteFile(path, []byte("x"), 0o666))
	}
	if size := must(cache.Size()); size != 101 {
		t.Errorf("a download and a partial file count as %d bytes", size)
	}
	running := must((&fetcher{cache: cache}).write(bytes.NewReader(symFile), terms{}))
	defer running.Close()
	must(0, cache.Clear())
	must(0, cache.keep(xul, "running", running))
	if left := contents(cache); len(left) != 2 || left["notes"] == nil || !bytes.Equal(left["running"], symFile) {
		t.Errorf("left %v", left)
	}
}

func TestCopiesSharingACacheSeeOnlyWholeFiles(t *testing.T) {
	const size = 100_000
	dir := t.TempDir()
	var copies sync.WaitGroup
	for n := range 4 {
		copies.Go(func() {
			cache := Cache{Dir: dir, Limit: 2 * size}
			for round := range 6 {
				id := fmt.Sprintf("%08d", (n+round)%3)
				if err := store(cache, id, size); err != nil {
					t.Error(err)
				}
				for _, path := range wholeFiles(cache, id) {
					if data, err := os.ReadFile(path); err == nil && len(data) != size {
						t.Errorf("%s has %d bytes", path, len(data))
					}
				}
			}
		})
	}
	copies.Wait()
}
