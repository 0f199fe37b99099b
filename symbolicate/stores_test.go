package symbolicate

import (
	"archive/zip"
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
)

const pdbEntry = "xul.pdb/15D31D725BD219C14C4C44205044422E1/"

// hasReason reports whether a file or place was tried whose path or reason holds a text.
func hasReason(r *Result, text string) bool {
	return slices.ContainsFunc(r.Candidates, func(c Candidate) bool { return strings.Contains(c.Path+c.Reason, text) })
}

func TestSymbolPathOfWindowsDebuggers(t *testing.T) {
	pdb := content("pe-pdb", "xul.pdb")
	url := serve(t, func(_ http.ResponseWriter, r *http.Request) { t.Errorf("asked for %s", r.URL.Path) })
	for _, test := range []struct{ variable, value, file string }{
		{"_NT_SYMBOL_PATH", "absent;;DIR", "xul.pdb"},
		{"_NT_SYMBOL_PATH", ` "DIR" `, "dll/xul.pdb"},
		{"_NT_ALT_SYMBOL_PATH", "DIR", "symbols/dll/xul.pdb"},
		{"_NT_SYMBOL_PATH", "SRV*absent*DIR*" + url, pdbEntry + "xul.pdb"},
		{"_NT_SYMBOL_PATH", "symsrv*symsrv.dll*DIR*" + url, "xu/" + pdbEntry + "xul.pdb"},
		{"_NT_SYMBOL_PATH", "cache*DIR;srv*" + url, pdbEntry + "xul.pdb"},
		{"_NT_SYMBOL_PATH", "srv**" + url, "sym/" + pdbEntry + "xul.pdb"},
	} {
		t.Run(test.value, func(t *testing.T) {
			dir := folder(t, map[string][]byte{test.file: pdb})
			t.Setenv("DBGHELP_HOMEDIR", dir)
			t.Setenv(test.variable, strings.ReplaceAll(test.value, "DIR", dir))
			wantCaseNames(t, find(t, library(t, "pe-pdb", "xul.dll")), "pe-pdb")
		})
	}
}

func TestNetworkPathsInTheEnvironmentStayClosed(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a slash in front of a drive makes no network path")
	}
	// With a second slash in front, these local folders are spelled as network paths are.
	pdbs := "/" + symbols("pe-pdb")
	t.Setenv("_NT_SYMBOL_PATH", pdbs+";srv*"+pdbs)
	r := find(t, library(t, "pe-pdb", "xul.dll"))
	if r.Status != Missing || !hasReason(r, "network paths") {
		t.Errorf("%s, after trying %+v", r.Status, r.Candidates)
	}
	lib := library(t, "dwarf5", "libxul.so")
	mirror := folder(t, map[string][]byte{"buildid/" + lib.CodeID + "/debuginfo": content("dwarf5", "libxul.so")})
	t.Setenv("DEBUGINFOD_URLS", "file://host.example"+mirror+" file:///"+mirror)
	r = find(t, lib)
	if r.Status != Missing || !hasReason(r, "network paths") {
		t.Errorf("%s, after trying %+v", r.Status, r.Candidates)
	}
}

func TestFoldersOfDebuginfodClients(t *testing.T) {
	lib := library(t, "dwarf5", "libxul.so")
	fileURL := "file://"
	if runtime.GOOS == "windows" {
		fileURL = "file:///"
	}
	for _, test := range []struct{ variable, prefix, below string }{
		{"DEBUGINFOD_URLS", fileURL, "buildid/"},
		{"DEBUGINFOD_CACHE_PATH", "", ""},
		{"XDG_CACHE_HOME", "", "debuginfod_client/"},
		{"HOME", "", ".debuginfod_client_cache/"},
	} {
		t.Run(test.variable, func(t *testing.T) {
			// The client notes a failed query as an empty file.
			dir := folder(t, map[string][]byte{
				test.below + lib.CodeID + "/debuginfo":  {},
				test.below + lib.CodeID + "/executable": content("dwarf5", "libxul.so"),
			})
			t.Setenv("DEBUGINFOD_CACHE_PATH", "")
			t.Setenv(test.variable, test.prefix+filepath.ToSlash(dir))
			r := find(t, lib)
			wantCaseNames(t, r, "dwarf5")
			wantEqual(t, len(r.Problems), 0)
		})
	}
}

func TestPointersAndZippedEntriesOnDisk(t *testing.T) {
	lib := library(t, "pe-pdb", "xul.dll")
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	must(must(archive.Create("xul.pdb")).Write(content("pe-pdb", "xul.pdb")))
	must(0, archive.Close())
	target := symbols("pe-pdb", "xul.pdb")
	for _, test := range []struct{ entry, content, failure string }{
		{pdbEntry + "xul.pd_", packed.String(), ""},
		{pdbEntry + "file.ptr", "PATH:" + target, ""},
		{"xu/" + pdbEntry + "file.ptr", "\ufeffPATH:" + target + "\r\n", ""},
		{pdbEntry + "file.ptr", "PATH:/" + strings.TrimPrefix(filepath.ToSlash(target), filepath.VolumeName(target)), "network paths"},
		{pdbEntry + "file.ptr", `PATH:Q:\gone\xul.pdb`, `Q:\gone\xul.pdb`},
		{pdbEntry + "file.ptr", "MSG: Retired", "Retired"},
	} {
		store := folder(t, map[string][]byte{test.entry: []byte(test.content)})
		besideProfile := run1(t, new(Session), Options{}, Request{Lib: lib, ProfileDir: store})
		for _, r := range []*Result{find(t, lib, store), besideProfile} {
			if test.failure == "" {
				wantCaseNames(t, r, "pe-pdb")
			} else if r.Status != Missing || !hasReason(r, test.failure) {
				t.Errorf("%s: %s, after trying %+v", test.content, r.Status, r.Candidates)
			}
		}
	}
}

// The first release keeps a download as symbols-v1/ID/NAME, and keeps it even if it was cut off.
func TestCacheOfTheFirstRelease(t *testing.T) {
	lib := library(t, "breakpad-sym", "libxul.so")
	whole := content("breakpad-sym", symPath)
	cached := "symbols-v1/" + strings.ToLower(lib.ID) + "/libxul.so.sym"
	var requests atomic.Int32
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if !strings.HasSuffix(r.URL.Path, ".sym") {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = w.Write(whole)
	})

	options := Options{Servers: []string{url}, CacheDir: folder(t, map[string][]byte{cached: whole})}
	wantCaseNames(t, run1(t, new(Session), options, Request{Lib: lib}), "breakpad-sym")
	wantEqual(t, requests.Load(), 0)

	cut := whole[:bytes.LastIndex(whole, []byte("\nFUNC"))+3]
	path := filepath.Join(options.CacheDir, cached)
	must(0, os.WriteFile(path, cut, 0o666))
	failing := serve(t, http.NotFound)
	for _, servers := range [][]string{nil, {failing}} {
		r := run1(t, new(Session), Options{Servers: servers, CacheDir: options.CacheDir}, Request{Lib: lib})
		if r.File != path || !strings.Contains(strings.Join(r.Problems, " "), "cut off") {
			t.Errorf("with the servers %v, %q is used, with the problems %q", servers, r.File, r.Problems)
		}
	}
	wantCaseNames(t, run1(t, new(Session), options, Request{Lib: lib}), "breakpad-sym")
	wantEqual(t, len(must(os.ReadFile(path))), len(whole))
}

func TestAdviceSuitsTheServersAnswer(t *testing.T) {
	for status, want := range map[int]string{
		http.StatusForbidden:      "403 Forbidden. It lacks the file or wants a login",
		http.StatusUnauthorized:   "401 Unauthorized. It lacks the file or wants a login",
		http.StatusBadRequest:     "400 Bad Request. Add the folder",
		http.StatusGone:           "here or on the servers",
		http.StatusRequestTimeout: "Try again",
	} {
		url := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
		for _, server := range []string{url, url + "/symbolicate/v5"} {
			options := Options{Servers: []string{server}, CacheDir: t.TempDir()}
			r := run1(t, new(Session), options, Request{Lib: library(t, "dwarf5", "libxul.so")})
			wantStatus(t, r, Missing, want)
		}
	}
}
