package symbolicate

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"tokay/internal/needtest"
	"tokay/internal/offlinetest"
	"tokay/symbolicate/internal/locate"
)

// No test here runs with Options.Download, which would contact the usual servers.

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// startDebuginfod serves some folders with elfutils' own server, once it has indexed the files.
func startDebuginfod(t *testing.T, dirs []string, files ...string) string {
	t.Helper()
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	address := listener.Addr().(*net.TCPAddr)
	listener.Close()
	args := append([]string{"--port", strconv.Itoa(address.Port), "--database", filepath.Join(t.TempDir(), "db"), "-F"}, dirs...)
	command := exec.CommandContext(t.Context(), "debuginfod", args...)
	command.Env = []string{"HOME=" + t.TempDir()} // without DEBUGINFOD_URLS, it asks no other server
	must(0, command.Start())
	t.Cleanup(func() { _ = command.Wait() })

	url := "http://" + address.String()
	deadline := time.Now().Add(time.Minute)
	for _, file := range files {
		for !responds(url + "/buildid/" + file) {
			if time.Now().After(deadline) {
				t.Fatal("debuginfod did not index", file)
			}
			time.Sleep(50 * time.Millisecond)
		}
	}
	return url
}

func responds(url string) bool {
	response, err := http.Get(url)
	if err != nil {
		return false
	}
	response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func TestRealDebuginfod(t *testing.T) {
	needtest.Programs(t, "debuginfod")
	// It listens on every interface, and older versions cannot be told otherwise.
	offlinetest.Run(t, testRealDebuginfod)
}

func testRealDebuginfod(t *testing.T) {
	dwz, stripped := library(t, "dwz", "libxul.so"), library(t, "exports-only", "libxul.so")
	supplement := must(locate.Identify(t.Context(), symbols("dwz", ".dwz/firefox.debug")))[0]
	url := startDebuginfod(t, []string{symbols("dwz"), symbols("exports-only")},
		dwz.CodeID+"/debuginfo", supplement.CodeID+"/debuginfo", stripped.CodeID+"/executable")
	options := Options{Servers: []string{url}, CacheDir: t.TempDir()}

	// The debug file refers to a supplement, which takes a download of its own.
	r := run1(t, new(Session), options, Request{Lib: dwz})
	wantStatus(t, r, Matched, "")
	wantCaseNames(t, r, "dwz")
	wantSameNames(t, run1(t, new(Session), Options{CacheDir: options.CacheDir}, Request{Lib: dwz}), r)

	wantSameNames(t, run1(t, new(Session), options, Request{Lib: stripped}), find(t, stripped, symbols("exports-only")))
	wantStatus(t, run1(t, new(Session), options, Request{Lib: library(t, "dwarf5", "libxul.so")}), Missing, "here or on the servers")

	if must(options.CacheSize()) == 0 || options.ClearCache() != nil || must(options.CacheSize()) != 0 {
		t.Error("the cache was not filled and then cleared")
	}
}

func TestLocalBinarySuppliesTheBuildID(t *testing.T) {
	lib := library(t, "debuglink", "libxul.so")
	path := "/buildid/" + lib.CodeID + "/debuginfo"
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != path {
			t.Errorf("asked for %s", r.URL.Path)
		}
		_, _ = w.Write(content("debuglink", "libxul.so.debug"))
	})
	options := Options{Servers: []string{url}, Paths: []string{folder(t, map[string][]byte{"libxul.so": content("debuglink", "libxul.so")})}}
	lib.CodeID = ""
	wantCaseNames(t, run1(t, new(Session), options, Request{Lib: lib}), "debuglink")
	wantCaseNames(t, run1(t, new(Session), options, Request{Lib: withoutID(lib)}), "debuglink")
}

func TestNothingIsContactedUnlessAskedAndNeeded(t *testing.T) {
	url := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("asked for %s", r.URL.Path) })
	t.Setenv("DEBUGINFOD_URLS", url)
	request := Request{Lib: library(t, "dwarf5", "libxul.so")}
	wantStatus(t, run1(t, new(Session), Options{}, request), Missing, "")
	wantStatus(t, run1(t, new(Session), Options{Servers: []string{url, url + "/symbolicate/v5"}, Paths: []string{symbols("dwarf5")}}, request), Matched, "")
	must(new(Session).Preview(t.Context(), Options{Servers: []string{url}, CacheDir: t.TempDir()}, request, []int32{0}))
}

func TestHosts(t *testing.T) {
	t.Setenv("DEBUGINFOD_URLS", "ima:enforcing https://debuginfod.example/ file:///cache")
	elf, dll := library(t, "dwarf5", "libxul.so"), library(t, "pe-pdb", "xul.dll")
	options := Options{Servers: []string{"http://team.example:8000/symbols"}}
	wantEqual(t, options.Hosts(elf), []string{"team.example:8000"})
	options.Download = true
	wantEqual(t, options.Hosts(elf), []string{"team.example:8000", "debuginfod.example", "symbols.mozilla.org"})
	wantEqual(t, options.Hosts(dll), []string{"team.example:8000", "symbols.mozilla.org", "msdl.microsoft.com"})
	if options.Check() != nil || (Options{Servers: []string{"team.example"}}).Check() == nil {
		t.Error("Check does not tell a URL from a host name")
	}
}

func TestWrongDownloadIsListedAndNotUsed(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content("dwarf4", "libxul.so")) })
	options := Options{Servers: []string{url}, CacheDir: t.TempDir()}
	r := run1(t, new(Session), options, Request{Lib: library(t, "dwarf5", "libxul.so")})
	wantStatus(t, r, Missing, "another ID")
	last := r.Candidates[len(r.Candidates)-1]
	if last.Verdict != OtherBuild || last.ID != library(t, "dwarf4", "libxul.so").ID || last.Selectable() || must(options.CacheSize()) > 0 {
		t.Errorf("got %+v", last)
	}
}

func TestDamagedDownloadIsFetchedAgain(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content("dwarf5", "libxul.so")) })
	options, request := Options{Servers: []string{url}, CacheDir: t.TempDir()}, Request{Lib: library(t, "dwarf5", "libxul.so")}
	cached := run1(t, new(Session), options, request).File
	must(0, os.Truncate(cached, 100))
	r := run1(t, new(Session), options, request)
	wantEqual(t, r.File, cached)
	wantCaseNames(t, r, "dwarf5")
}

func TestSkippedDownloadLeavesTheLocalFile(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "1000000")
		_, _ = w.Write(make([]byte, 100))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	var last Progress
	var r *Result
	options := Options{Servers: []string{url}, Paths: []string{symbols("exports-only")}, CacheDir: t.TempDir()}
	must(0, new(Session).Run(t.Context(), options, []Request{{Lib: library(t, "exports-only", "libxul.so")}}, func(p Progress) {
		if p.Done > 0 {
			last = p
			p.Skip()
		}
	}, func(_ int, result *Result) { r = result }))
	wantStatus(t, r, Matched, "exported functions")
	if last.Stage != Downloading || last.Total != 1000000 || !strings.HasSuffix(url, last.Host) {
		t.Errorf("the last progress was %+v", last)
	}
}

func TestAPINamesAddressesOrYieldsToTheNextServer(t *testing.T) {
	var known atomic.Bool
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Jobs []struct{ Stacks [][][2]uint64 }
		}
		must(0, json.NewDecoder(r.Body).Decode(&request))
		var frames []string
		for _, frame := range request.Jobs[0].Stacks[0] {
			frames = append(frames, fmt.Sprintf(`{"function": "at %x"}`, frame[1]))
		}
		fmt.Fprintf(w, `{"results": [{"found_modules": {"m": %v}, "stacks": [[%s]]}]}`, known.Load(), strings.Join(frames, ","))
	}) + "/symbolicate/v5"
	store := serve(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(content("breakpad-sym", symPath)) })
	options, lib := Options{Servers: []string{api, store}}, library(t, "breakpad-sym", "libxul.so")

	r := run1(t, new(Session), options, Request{Lib: lib})
	wantCaseNames(t, r, "breakpad-sym")
	if !slices.ContainsFunc(r.Candidates, func(c Candidate) bool { return c.Path == api && c.Verdict == Absent }) {
		t.Errorf("tried %+v", r.Candidates)
	}

	known.Store(true)
	r = run1(t, new(Session), options, Request{Lib: lib})
	wantStatus(t, r, Matched, "The server 127.0.0.1")
	for i, address := range lib.Addresses {
		wantEqual(t, r.Names.Locations[i].Calls[0].Name, fmt.Sprintf("at %x", address.Guess()))
	}
}
