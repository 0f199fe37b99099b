package sources

import (
	"crypto"
	"encoding/hex"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const commit = "53cb7b09b00cbea8754ffb78e7e3cb521cb8af4b"

// Nothing here is contacted. The forms of URL are those that the Firefox Profiler and Chromium's PDBs use.
var urlsOfPaths = map[string]string{
	"hg:hg.mozilla.org/releases/mozilla-beta:dom/a b#.cpp:997f": "https://hg.mozilla.org/releases/mozilla-beta/raw-file/997f/dom/a%20b%23.cpp",
	"git:github.com/mozilla-firefox/firefox:dom/a.cpp:997f":     "https://raw.githubusercontent.com/mozilla-firefox/firefox/997f/dom/a.cpp",
	"git:pdfium.googlesource.com/pdfium:core/a.cpp:dab1":        "https://pdfium.googlesource.com/pdfium/+/dab1/core/a.cpp?format=TEXT",
	"git:code.example.test/team/app.git:a.c:v1.2":               "https://code.example.test/team/app/raw/v1.2/a.c",
	"s3:gecko-generated-sources:a5d3/ipc/PChild.cpp:":           "https://gecko-generated-sources.s3.amazonaws.com/a5d3/ipc/PChild.cpp",

	"/rustc/" + commit + `\library\std\src\..\..\core\a.rs`:                   "https://raw.githubusercontent.com/rust-lang/rust/" + commit + "/library/core/a.rs",
	"git:github.com/rust-lang/rust:../" + commit + "//library/a.rs:" + commit: "https://raw.githubusercontent.com/rust-lang/rust/" + commit + "/library/a.rs",

	"git:github.com/a/b:../../../c/d/main/a.c:997f": "",
	"git:github.com/a/../..:a.c:997f":               "",
	"git:github.com/a/b:a.c:..":                     "",
	"hg:hg.mozilla.org@example.test/a:a.c:997f":     "",
	"s3:example.test/#:a5d3/a.c:":                   "",
	"/rustc/" + commit + "/../../a.rs":              "",
	"cargo:registry:tokio-1.6.1:src/lib.rs":         "",
	"/home/me/a.c":                                  "",
}

func TestEachKindOfPathHasItsURL(t *testing.T) {
	for recorded, want := range urlsOfPaths {
		got := ""
		if address := URLOf(recorded, Record{}); address != nil {
			got = address.String()
		}
		if got != want {
			t.Errorf("%s gives %q, want %q", recorded, got, want)
		}
	}
	for _, refused := range []string{"file:///a.c", "ftp://example.test/a.c", "https://me:pw@example.test/a.c", `\\host\a.c`} {
		if address := URLOf("a.c", Record{URL: refused}); address != nil {
			t.Errorf("an index may lead to %s", address)
		}
	}
}

func TestAHostIsKnownOnlyByItsWholeNameAndOverHTTPS(t *testing.T) {
	for text, want := range map[string]bool{
		"https://hg.mozilla.org/a": true, "https://chromium.googlesource.com/a": true,
		"http://hg.mozilla.org/a": false, "https://hg.mozilla.org:8443/a": false,
		"https://hg.mozilla.org.example.test/a": false, "https://other.s3.amazonaws.com/a": false,
	} {
		address, _ := url.Parse(text)
		if IsKnown(address) != want {
			t.Errorf("%s is known: %t", text, !want)
		}
	}
}

// The digests are those of md5sum and sha512sum.
func TestChecksumsIgnoreLineEnds(t *testing.T) {
	sum, _ := hex.DecodeString("59b0d7772f0561efb95518f3cb8abc60")
	for _, checksum := range []Checksum{NewChecksum(crypto.MD5, sum), ChecksumInPath("s3:bucket:a10ae0008f11be0760dd55ac8236209da415d12a6208f8e2c340e41db45685b429868b2325f2bdd7334c3297253aca7475379943d7cf004941553aa734ac839e/a.c:")} {
		for content, want := range map[string]bool{"a\r\nb\r\n": false, "\ufeffa\nb\n": false, "a\nc\n": true, "a\nb": true} {
			if checksum.Contradicts([]byte(content)) != want {
				t.Errorf("%s contradicts %q: %t", checksum.Name(), content, !want)
			}
		}
	}
	if NewChecksum(crypto.MD5, make([]byte, 16)).IsKnown() || NewChecksum(0, nil).IsKnown() {
		t.Error("a blank counts as a checksum")
	}
}

func FuzzPaths(f *testing.F) {
	for recorded := range urlsOfPaths {
		f.Add(recorded)
	}
	f.Add("cargo:registry:a-1.0.0:../../../../secret")
	f.Add(`/ci/registry/src/r/a-1.0.0/src\..\..\b`)
	home := f.TempDir()
	registry := filepath.Join(home, "registry", "src", "r")
	if err := os.MkdirAll(registry, 0o700); err != nil {
		f.Fatal(err)
	}
	f.Setenv("CARGO_HOME", home)
	f.Setenv("RUSTUP_HOME", home)
	f.Fuzz(func(t *testing.T, recorded string) {
		ChecksumInPath(recorded)
		for _, path := range Installed(recorded) {
			if !strings.HasPrefix(path, filepath.Join(registry, Crate(recorded))+string(filepath.Separator)) {
				t.Fatalf("%s is outside its crate", path)
			}
		}
		address := URLOf(recorded, Record{})
		if address == nil {
			return
		}
		sent, err := url.Parse(address.String())
		if err != nil || sent.Host != address.Host || slices.Contains(strings.Split(sent.Path, "/"), "..") {
			t.Fatalf("the URL is %s (%v)", address, err)
		}
	})
}
