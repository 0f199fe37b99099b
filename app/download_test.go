package app

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"tokay/app/settings"
	"tokay/symbolicate"
)

// withServer opens a profile without its symbols, where the only server is a local one.
func withServer(t *testing.T, home string, handler http.HandlerFunc) *Document {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	store := storeAt(t, home)
	must(t, store.Update(func(s *settings.Settings) { s.Servers, s.OwnServersOnly = []string{server.URL}, true }))
	d := started(t, writeTemp(t, "p.json", readFile(t, casePath("dwarf5", "profile.json"))), Options{Settings: store})
	settled(t, d)
	return d
}

func consent(t *testing.T, d *Document, refusal error, always bool) {
	t.Helper()
	var needed *ConsentError
	if !errors.As(refusal, &needed) || len(needed.Hosts) != 1 || !strings.HasPrefix(needed.Hosts[0], "127.0.0.1") {
		t.Fatalf("got %v, want a request for consent to the local server", refusal)
	}
	must(t, d.AllowHosts(needed.Hosts, always))
}

func TestDownloadWaitsForConsent(t *testing.T) {
	home := t.TempDir()
	var requests atomic.Int32
	d := withServer(t, home, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if r.URL.Path != "/buildid/ea656d26254a739fa2d0ed62786e8e2ac7aabdb4/debuginfo" {
			http.NotFound(w, r)
			return
		}
		http.ServeFile(w, r, casePath("dwarf5", "symbols", "libxul.so"))
	})
	xul := libNamed(t, d, "libxul.so")
	refusal := d.Download(xul)
	expect(t, d, xul, symbolicate.Missing, "apply_caret", false)
	if requests.Load() > 0 {
		t.Fatal("the server was contacted without consent")
	}
	consent(t, d, refusal, true)
	must(t, d.Download(xul))
	expect(t, d, xul, symbolicate.Matched, "apply_caret", true)
	if hosts := storeAt(t, home).Get().AllowedHosts; len(hosts) != 1 {
		t.Errorf("the saved consent is %v", hosts)
	}
	must(t, d.Undo())
	expect(t, d, xul, symbolicate.Missing, "apply_caret", false)
}

func TestStalledDownloadsCanBeCancelled(t *testing.T) {
	asked := make(chan struct{}, 100)
	d := withServer(t, t.TempDir(), func(_ http.ResponseWriter, r *http.Request) {
		asked <- struct{}{}
		<-r.Context().Done()
	})
	xul, nss := libNamed(t, d, "libxul.so"), libNamed(t, d, "libnss3.so")
	consent(t, d, d.Download(xul), false)
	must(t, d.Download(xul), d.Download(nss))
	<-asked
	<-asked
	if s := d.Snapshot(); s.Done != 0 || s.Total != 2 {
		t.Errorf("%d of %d are done", s.Done, s.Total)
	}

	d.CancelLibrary(xul)
	if state := d.Snapshot().Libraries[nss].State; state != Pending {
		t.Errorf("the other library's state is %d", state)
	}
	d.Cancel()
	if state := settled(t, d).Libraries[nss].State; state != Cancelled {
		t.Errorf("after Cancel its state is %d", state)
	}

	// Resuming does not download again, or this would never end.
	must(t, d.AddFolders(casePath("dwarf5", "symbols", "libxul.so")))
	expect(t, d, xul, symbolicate.Matched, "apply_caret", true)
}
