package server

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"tokay/symbolicate/internal/locate"
)

var (
	debugFile   = must(os.ReadFile(cases + "dwarf5/symbols/libxul.so"))
	debugModule = locate.Module{CodeID: "ea656d26254a739fa2d0ed62786e8e2ac7aabdb4"}
	debugPath   = "/buildid/" + debugModule.CodeID + "/debuginfo"
)

// Usual only lists the servers, so this test opens no connection.
func TestUsualServers(t *testing.T) {
	t.Setenv("DEBUGINFOD_URLS", "ima:ignore a.example:8002 https://b.example https://b.example/ file:///mirror")
	t.Setenv("_NT_ALT_SYMBOL_PATH", "SRV*https://alt.example")
	t.Setenv("_NT_SYMBOL_PATH", `C:\build;srv*C:\sym*https://msdl.microsoft.com/download/symbols/`)
	var got []string
	for _, server := range Usual() {
		got = append(got, server.String())
	}
	want := []string{
		"http://a.example:8002", "https://b.example", "https://alt.example",
		"https://msdl.microsoft.com/download/symbols/", "https://symbols.mozilla.org/try",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestTimeoutOfDebuginfodRequests(t *testing.T) {
	t.Setenv("DEBUGINFOD_URLS", "http://listed.example")
	listed := must(Parse("http://listed.example/"))
	other := must(Parse("http://other.example"))
	for value, want := range map[string][2]time.Duration{
		"": {90, 30}, "soon": {90, 30}, "300": {300, 300}, "5s": {5, 5}, "0": {0, 0}, "-1": {0, 0},
	} {
		t.Setenv("DEBUGINFOD_TIMEOUT", value)
		client := NewClient(UsualPatience)
		for i, server := range []Server{listed, other} {
			if got := client.termsFor(server, locate.Debuginfod).Silence; got != want[i]*time.Second {
				t.Errorf("with %q, %v may be silent for %v", value, server, got)
			}
		}
		if got := client.termsFor(listed, locate.Symstore).Silence; got != UsualPatience.Silence {
			t.Errorf("with %q, a request in another layout waits for %v", value, got)
		}
	}
}

func TestLimitsOfDebuginfod(t *testing.T) {
	send := func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(debugFile) }
	sendPacked := func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(gzipped(debugFile)) }
	fail := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }
	trickle := func(w http.ResponseWriter, r *http.Request) {
		for r.Context().Err() == nil {
			_, _ = w.Write([]byte{0})
			w.(http.Flusher).Flush()
			time.Sleep(20 * time.Millisecond)
		}
	}
	refuseSize := func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-DEBUGINFOD-MAXSIZE") == "10" {
			w.WriteHeader(http.StatusNotAcceptable)
		}
	}
	for _, test := range []struct {
		variable string
		value    int
		reply    http.HandlerFunc
		attempts int
		failure  string
	}{
		{"MAXSIZE", len(debugFile), send, 1, ""},
		{"MAXSIZE", 0, send, 1, ""},
		{"MAXSIZE", len(debugFile) - 1, send, 1, "DEBUGINFOD_MAXSIZE"},
		{"MAXSIZE", len(debugFile) - 1, sendPacked, 1, "DEBUGINFOD_MAXSIZE"},
		{"MAXSIZE", 10, refuseSize, 1, "DEBUGINFOD_MAXSIZE"},
		{"MAXTIME", 1, trickle, 1, "DEBUGINFOD_MAXTIME"},
		{"TIMEOUT", 1, trickle, 1, "silent for 1s"},
		{"TIMEOUT", 0, send, 1, ""},
		{"RETRY_LIMIT", 0, fail, 1, "502"},
		{"RETRY_LIMIT", 4, fail, 5, "502"},
	} {
		t.Run(fmt.Sprint(test.variable, "=", test.value), func(t *testing.T) {
			server := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
				if r.URL.Path != debugPath {
					http.NotFound(w, r)
					return
				}
				test.reply(w, r)
			})
			t.Setenv("DEBUGINFOD_"+test.variable, fmt.Sprint(test.value))
			cache := newCache(t)
			failures := fetch(t.Context(), NewClient(hasty), cache, debugModule, server.URL)
			succeeded := len(contents(cache)) == 1
			if succeeded != (test.failure == "") || !strings.Contains(fmt.Sprint(failures), test.failure) {
				t.Errorf("kept %d files, with the failures %v", len(contents(cache)), failures)
			}
			if attempts := server.count(debugPath); attempts != test.attempts {
				t.Errorf("asked %d times", attempts)
			}
		})
	}
}

func TestHeadersGoOnlyToTheListedServer(t *testing.T) {
	wantNoSecret := func(r *http.Request) {
		if strings.Contains(fmt.Sprint(r.Header), "secret") {
			t.Errorf("%s got %v", r.URL, r.Header)
		}
	}
	unlisted := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		wantNoSecret(r)
		http.NotFound(w, r)
	})
	storage := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		wantNoSecret(r)
		_, _ = w.Write(debugFile)
	})
	listed := newMock(t, func(w http.ResponseWriter, r *http.Request, _ int) {
		switch {
		case r.Header.Get("Authorization") != "Bearer secret" || r.Header.Get("X-Key") != "a:secret":
			w.WriteHeader(http.StatusUnauthorized)
		case r.URL.Path == debugPath:
			http.Redirect(w, r, "/moved?token=secret", http.StatusFound)
		default:
			http.Redirect(w, r, storage.URL, http.StatusFound)
		}
	})
	headers := filepath.Join(t.TempDir(), "headers")
	t.Setenv("DEBUGINFOD_URLS", listed.URL)
	t.Setenv("DEBUGINFOD_HEADERS_FILE", headers)
	cache := newCache(t)

	failures := fetch(t.Context(), NewClient(hasty), cache, debugModule, listed.URL)
	if !NeedsLogin(failures[0].Err) || !strings.Contains(failures[0].Err.Error(), "DEBUGINFOD_HEADERS_FILE") {
		t.Errorf("without the file, the failures are %v", failures)
	}

	text := "\ufeffAuthorization: Bearer secret\r\n  \nno header\nX-Key:a:secret"
	must(0, os.WriteFile(headers, []byte(text), 0o600))
	failures = fetch(t.Context(), NewClient(hasty), cache, debugModule, unlisted.URL, listed.URL)
	if len(contents(cache)) != 1 || len(unlisted.asked()) == 0 {
		t.Errorf("kept %d files, with the failures %v", len(contents(cache)), failures)
	}
}
