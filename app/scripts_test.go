package app

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"tokay/model"
	"tokay/model/export"
	"tokay/symbolicate"
)

func webPath(name string) string { return absolute(filepath.Join("..", "testdata", "web", name)) }

// expectScript waits for the work to end, and checks the script's status and whether it has original names.
func expectScript(t *testing.T, d *Document, status symbolicate.Status, named bool) Script {
	t.Helper()
	snapshot := settled(t, d)
	script := snapshot.ScriptStates[0]
	functions := snapshot.Analyzer.Names().Scripts
	found := false
	for id := range model.FuncID(len(d.Profile.Funcs)) {
		found = found || functions.Func(d.Profile, id).Name == "Store.load"
	}
	if script.Status != status || status != symbolicate.Forced && found != named {
		t.Fatalf("the script is %s and named: %t; want %s and %t. %s",
			script.Status, found, status, named, script.Explanation)
	}
	return script
}

func TestAForcedMapIsUndoneRedoneAndRemembered(t *testing.T) {
	dir := t.TempDir()
	d := started(t, webPath("profile.json"), Options{Settings: storeAt(t, dir)})
	expectScript(t, d, symbolicate.Missing, false)
	must(t, d.AddFolders(webPath("other-build/app.js.map")))
	refused := expectScript(t, d, symbolicate.Mismatch, false)
	must(t, d.UseMap(0, refused.Candidates[0]))
	expectScript(t, d, symbolicate.Forced, true)
	if action := d.Snapshot().Undo; action != "Use Anyway" {
		t.Errorf("the action is %q", action)
	}
	must(t, d.Undo())
	expectScript(t, d, symbolicate.Mismatch, false)
	must(t, d.Redo())
	expectScript(t, d, symbolicate.Forced, true)

	again := started(t, webPath("profile.json"), Options{Settings: storeAt(t, dir)})
	expectScript(t, again, symbolicate.Forced, true)
	must(t, again.AddFolders(webPath("esbuild")), again.ResetScript(0))
	expectScript(t, again, symbolicate.Unverified, true)
	analyzer := again.Snapshot().Analyzer
	again.Rescan()
	if settled(t, again).Analyzer != analyzer {
		t.Error("equal names replaced the analyzer")
	}
	third := started(t, webPath("profile.json"), Options{Settings: storeAt(t, dir)})
	expectScript(t, third, symbolicate.Unverified, true)
}

func TestAnExportKeepsTheIgnoreList(t *testing.T) {
	text := append([]byte(`{"ignoreList":[0],`), readFile(t, webPath("esbuild/app.js.map"))[1:]...)
	d := started(t, webPath("profile.json"), Options{Maps: []NamedMap{{"app.js", writeTemp(t, "a.map", text)}}})
	settled(t, d)
	for _, format := range []export.Format{export.Processed, export.Gecko} {
		path := filepath.Join(t.TempDir(), "named.json")
		must(t, d.Export(t.Context(), path, export.Options{Format: format}))
		snapshot := settled(t, started(t, path, Options{NoSymbols: true}))
		for id, fn := range snapshot.Profile.Funcs {
			original, _ := snapshot.Scripts.Original(model.FuncID(id))
			if original.Ignored != strings.HasSuffix(fn.File, "kit.ts") {
				t.Errorf("%s: %+v is ignored: %t", format, fn, original.Ignored)
			}
		}
	}
}

// servedProfile returns a profile whose script lies on a server, and counts the requests to that.
func servedProfile(t *testing.T, handler http.Handler) (path, host string, requests *atomic.Int32) {
	requests = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	text := bytes.ReplaceAll(readFile(t, webPath("profile.json")), []byte("https://shop.test/js"), []byte(server.URL))
	return writeTemp(t, "p.json", text), strings.TrimPrefix(server.URL, "http://"), requests
}

func TestAMapIsFetchedOnlyWithConsent(t *testing.T) {
	path, host, requests := servedProfile(t, http.FileServer(http.Dir(webPath("esbuild"))))
	d := started(t, path, Options{})
	consent, _ := errors.AsType[*ConsentError](d.DownloadMaps(0))
	expectScript(t, d, symbolicate.Missing, false)
	if consent == nil || consent.Hosts[0] != host || requests.Load() != 0 {
		t.Fatalf("got %v after %d requests", consent, requests.Load())
	}
	must(t, d.AllowHosts(consent.Hosts, false), d.DownloadMaps(0))
	expectScript(t, d, symbolicate.Unverified, true)
	d.Rescan()
	expectScript(t, d, symbolicate.Unverified, true)
	must(t, d.Undo())
	expectScript(t, d, symbolicate.Missing, false)
	if requests.Load() != 1 {
		t.Errorf("the server got %d requests", requests.Load())
	}
}

func TestARedirectNeedsConsentToo(t *testing.T) {
	_, other, otherRequests := servedProfile(t, http.FileServer(http.Dir(webPath("esbuild"))))
	path, host, _ := servedProfile(t, http.RedirectHandler("http://"+other+"/app.js.map", http.StatusFound))
	script := expectScript(t, started(t, path, Options{MapHosts: []string{host}}), symbolicate.Missing, false)
	if !strings.Contains(script.Explanation, "redirects to "+other) || otherRequests.Load() != 0 {
		t.Errorf("%d requests: %s", otherRequests.Load(), script.Explanation)
	}
	expectScript(t, started(t, path, Options{MapHosts: []string{host, other}}), symbolicate.Unverified, true)
}
