package codeview

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"tokay/app"
	"tokay/app/settings"
	"tokay/internal/symbolicate/sources"
	"tokay/symbolicate"
)

const (
	linesOfTotal = 18
	// squareInELF and squareInPE are the multiplication, which is inlined twice over.
	squareInELF = 0x1334
	squareInPE  = 0x1024
)

func wantWhole(t *testing.T, source *Source, origin string) {
	t.Helper()
	if len(source.Lines) != linesOfTotal || source.Warning != "" || len(source.Offer.Hosts) > 0 {
		t.Fatalf("%d lines, %q, %q, offering %v", len(source.Lines), source.Problem, source.Warning, source.Offer)
	}
	wantText(t, source.Origin, origin)
}

func TestEmbeddedSourceNeedsNoFile(t *testing.T) {
	o := open(t, "testdata/embedded.so", app.Options{}, 0x12f4)
	source := o.source("total")
	wantWhole(t, source, "embedded in embedded.so")
	if source.Lines[source.Hottest].Number != 12 || len(o.source("square").Lines) != 3 {
		t.Errorf("the hottest row is %d, and the header is %+v", source.Hottest, o.source("square"))
	}
}

func TestALocalFileIsComparedWithItsChecksum(t *testing.T) {
	original := fixture("total.cpp")
	for library, address := range map[string]uint64{"x86_64.so": squareInELF, "windows.dll": squareInPE} {
		folder := t.TempDir()
		prefixes := []settings.Prefix{{From: "/no-such-folder/", To: folder}, {From: "C:/no-such-folder/", To: folder}}
		o := open(t, filepath.Join("testdata", library), app.Options{SourcePrefixes: prefixes}, address)
		path := filepath.Join(folder, "total.cpp")

		write(t, path, original)
		wantWhole(t, o.source("total"), path)
		write(t, path, append([]byte("\ufeff"), bytes.ReplaceAll(original, []byte("\n"), []byte("\r\n"))...))
		wantWhole(t, o.source("total"), path)
		write(t, path, bytes.Replace(original, []byte("/ 7"), []byte("/ 8"), 1))
		changed := o.source("total")
		wantText(t, changed.Warning, "differs from the one that was compiled", "MD5")
		if len(changed.Lines) != linesOfTotal {
			t.Errorf("%s: the changed file has %d lines", library, len(changed.Lines))
		}
	}
}

func TestDebuginfodIsAskedOnlyWhenTheUserAsksAndOnlyOnce(t *testing.T) {
	server := serve(t, sending(fixture("total.cpp")))
	t.Setenv("DEBUGINFOD_URLS", server.URL)
	options := app.Options{Symbols: symbolicate.Options{CacheDir: t.TempDir()}}
	o := open(t, "testdata/x86_64.so", options, squareInELF)
	missing := o.source("total")
	wantText(t, missing.Problem, "/no-such-folder/total.cpp is not on this machine", "Choose Download", server.host)
	// Asking is not enough without consent.
	o.Ask(missing.Offer.Hosts)
	o.source("total")
	if !missing.Offer.NeedsConsent || missing.Offer.HasUntrustedHost || len(server.asked()) > 0 {
		t.Fatalf("the offer is %+v, and the server was asked for %v", missing.Offer, server.asked())
	}

	o.agree(missing.Offer)
	wantWhole(t, o.source("total"), server.URL)
	wantWhole(t, open(t, "testdata/x86_64.so", options, squareInELF).source("total"), server.URL)
	// The build ID is llvm-readelf's.
	if want := "/buildid/42dd6523f82e1c7348b2587cbecb87f915e5ae77/source/no-such-folder/total.cpp"; !slices.Equal(server.asked(), []string{want}) {
		t.Errorf("the server was asked for %v", server.asked())
	}

	if size := must(options.Symbols.CacheSize()); size != int64(len(fixture("total.cpp"))) {
		t.Errorf("the cache holds %d bytes", size)
	}
	if err := options.Symbols.ClearCache(); err != nil {
		t.Fatal(err)
	}
	wantText(t, open(t, "testdata/x86_64.so", options, squareInELF).source("total").Problem, "not on this machine")
}

func TestWhatAServerSendsInsteadIsExplainedAndNotKept(t *testing.T) {
	tooLarge := func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(sources.MaxSize+1))
	}
	for want, handler := range map[string]http.HandlerFunc{
		"the server does not have it": http.NotFound,
		"a web page instead":          sending([]byte("\n<!DOCTYPE html><p>Sign in")),
		"the reply is empty":          sending(nil),
		"too large to show":           tooLarge,
		"differs from the one":        sending([]byte(strings.Repeat("int other;\n", linesOfTotal))),
	} {
		server := serve(t, handler)
		symbols := symbolicate.Options{Servers: []string{server.URL}, CacheDir: t.TempDir()}
		o := open(t, "testdata/x86_64.so", app.Options{Symbols: symbols}, squareInELF)
		o.source("total")
		source := o.source("total")
		wantText(t, source.Problem+source.Warning, want)
		if size := must(symbols.CacheSize()); size != 0 || len(server.asked()) != 1 {
			t.Errorf("%s: the cache holds %d bytes after requests for %v", want, size, server.asked())
		}
	}
}

func TestADownloadCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	})
	o := open(t, "testdata/x86_64.so", app.Options{Symbols: symbolicate.Options{Servers: []string{server.URL}}}, squareInELF)
	offline := o.request("total")
	offline.Effort = Offline
	wantText(t, must(o.Source(ctx, offline)).Problem, "Downloading total.cpp from "+server.host)
	_, err := o.Source(ctx, o.request("total"))
	if err == nil || !errors.Is(ctx.Err(), context.Canceled) {
		t.Fatalf("got %v", err)
	}
	o.StopAsking([]string{server.host})
	wantText(t, o.source("total").Problem, "Choose Download")
	if len(server.asked()) != 1 {
		t.Errorf("the server was asked for %v", server.asked())
	}
}

// indexedTo returns a PDB whose source index names a server.
func indexedTo(t *testing.T, server *testServer) string {
	_, port, _ := strings.Cut(server.host, ":")
	if len(port) != len("00000") {
		t.Skip("the port does not fit in the PDB")
	}
	pdb := bytes.Replace(fixture("windows.pdb"), []byte("127.0.0.1:00000"), []byte(server.host), 1)
	return write(t, filepath.Join(t.TempDir(), "windows.pdb"), pdb)
}

func TestEachHostThatAPDBLeadsToNeedsConsent(t *testing.T) {
	storage := serve(t, sending(fixture("total.cpp")))
	front := serve(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, storage.URL, http.StatusFound) })
	o := open(t, indexedTo(t, front), app.Options{}, squareInPE)
	download := o.document.SourceAccess().Offered.SourceDownloads("a.c", sources.Record{URL: front.URL})[0]
	if o.mayFetch(download, &app.SourceAccess{Given: symbolicate.Options{Download: true}}) {
		t.Error("--download allows a host that a PDB chose")
	}
	offer := o.source("total").Offer
	if !offer.NeedsConsent || !offer.HasUntrustedHost || len(front.asked()) > 0 {
		t.Fatalf("the offer is %+v, and the server was asked for %v", offer, front.asked())
	}

	o.agree(offer)
	redirected := o.source("total")
	wantText(t, redirected.Problem, "redirects to "+storage.host)
	if !slices.Equal(front.asked(), []string{"/raw/f00d/total.cpp"}) || len(storage.asked()) > 0 {
		t.Fatalf("the servers were asked for %v and %v", front.asked(), storage.asked())
	}
	o.agree(redirected.Offer)
	wantWhole(t, o.source("total"), front.URL)
	wantText(t, o.source("square").Problem, "only a command", "Locate…")
}

// withSourceAt opens a Breakpad file whose one function is in a file.
func withSourceAt(t *testing.T, recorded string) *opened {
	symbols := "MODULE Linux x86_64 0123456789ABCDEF0123456789ABCDEF0 a.so\nFILE 0 " + recorded +
		"\nFUNC 1000 10 0 total\n1000 10 12 0\n"
	return open(t, write(t, filepath.Join(t.TempDir(), "a.sym"), []byte(symbols)), app.Options{}, 0x1004)
}

func TestRustSourcesComeFromTheUsersOwnFolders(t *testing.T) {
	const revision = "59807616e1fa2540724bfbac14d7976d7e4a3860"
	home := t.TempDir()
	t.Setenv("CARGO_HOME", filepath.Join(home, "cargo"))
	t.Setenv("RUSTUP_HOME", filepath.Join(home, "rustup"))
	put := func(path string, content []byte) string { return write(t, filepath.Join(home, path), content) }

	crate := withSourceAt(t, "cargo:registry-1ecc6299db9ec823:tokio-1.6.1:src/task.rs")
	wantText(t, crate.source("total").Problem, "does not have the crate tokio-1.6.1", "cargo fetch")
	path := put("cargo/registry/src/other-6f17d22bba15001f/tokio-1.6.1/src/task.rs", fixture("total.cpp"))
	wantWhole(t, crate.source("total"), path)
	elsewhere := withSourceAt(t, `C:\Users\ci\.cargo\registry\src\registry-1\tokio-1.6.1\src\task.rs`)
	wantWhole(t, elsewhere.source("total"), path)

	std := withSourceAt(t, "/rustc/"+revision+"/library/core/src/iter.rs")
	install := func(toolchain, version string) string {
		put("rustup/toolchains/"+toolchain+"/lib/rustlib/multirust-channel-manifest.toml", []byte(version))
		return put("rustup/toolchains/"+toolchain+"/lib/rustlib/src/rust/library/core/src/iter.rs", fixture("total.cpp"))
	}
	install("nightly", `version = "1.97.0-nightly (0123abcde 2026-05-01)"`)
	wantText(t, std.source("total").Problem, "rustup component add rust-src", "raw.githubusercontent.com")
	path = install("stable", `version = "1.95.0 (59807616e 2026-04-14)"`)
	wantWhole(t, std.source("total"), path)
}
