package symbolicate

import (
	"archive/zip"
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tokay/model"
)

const symPath = "libxul.so/9372B8EAB2D12EF67BFC5532990597690/libxul.so.sym"

func TestFilesAsUsersKeepThem(t *testing.T) {
	binary, sym := content("vaddr-offset", "libxul.so"), content("breakpad-sym", symPath)
	cabinet := must(os.ReadFile("internal/packing/testdata/xul.pd_"))
	type files = map[string][]byte
	for name, test := range map[string]struct {
		from, lib string
		files     files
	}{
		"gzipped":         {"vaddr-offset", "libxul.so", files{"libxul.so.gz": gzipped(binary)}},
		"gzipped, hidden": {"vaddr-offset", "libxul.so", files{"artifact": gzipped(binary)}},
		"stored in a zip": {"vaddr-offset", "libxul.so", files{"a.bin": zipped(zip.Store, files{"x/y": binary})}},
		"deflated":        {"vaddr-offset", "libxul.so", files{"a!/b.zip": zipped(zip.Deflate, files{`x\y`: binary})}},
		"gzipped in zip":  {"vaddr-offset", "libxul.so", files{"a.zip": zipped(zip.Deflate, files{"y.gz": gzipped(binary)})}},
		"crash reporter":  {"breakpad-sym", "libxul.so", files{"crashreporter-symbols.zip": zipped(zip.Deflate, files{symPath: sym})}},
		"gzipped store":   {"breakpad-sym", "libxul.so", files{symPath + ".gz": gzipped(sym)}},
		"renamed .sym":    {"breakpad-sym", "libxul.so", files{"out.txt": append([]byte("\xef\xbb\xbf"), sym...)}},
		"symstore":        {"pe-pdb", "xul.dll", files{"xu/xul.pdb/15D31D725BD219C14C4C44205044422E1/xul.pd_": cabinet}},
	} {
		t.Run(name, func(t *testing.T) {
			r := find(t, library(t, test.from, test.lib), folder(t, test.files))
			wantStatus(t, r, Matched, "")
			wantCaseNames(t, r, test.from)
		})
	}
}

func TestLibraryWithOnlyAnIDBorrowsThePathsOfOthers(t *testing.T) {
	lib := library(t, "debuglink", "libxul.so")
	lib.Name, lib.DebugName, lib.Path, lib.DebugPath = "", "", "", ""
	others := []model.Lib{*lib, {Path: symbols("dwarf4", "libxul.so")}, {Path: filepath.Join(t.TempDir(), "gone")}}
	r := run1(t, new(Session), Options{}, Request{Lib: lib, ProfileLibs: others})
	wantStatus(t, r, Missing, "")
	wantEqual(t, verdicts(r, byName), map[string]Verdict{})

	others = append(others, model.Lib{Path: symbols("debuglink", "libxul.so")})
	r = run1(t, new(Session), Options{}, Request{Lib: lib, ProfileLibs: others})
	wantStatus(t, r, Matched, "")
	wantCaseNames(t, r, "debuglink")
}

func TestProfileFolderIsSearchedButNotWalked(t *testing.T) {
	lib := library(t, "build-id-dir", "libxul.so")
	byID := filepath.Join(".build-id", lib.CodeID[:2], lib.CodeID[2:]+".debug")
	debug := content("build-id-dir", byID)
	lib.CodeID = "" // old profiles have only the Breakpad ID
	for path, want := range map[string]Status{"anything": Matched, byID: Matched, ".debug/libxul.so.debug": Matched, "sub/libxul.so": Missing} {
		r := run1(t, new(Session), Options{}, Request{Lib: lib, ProfileDir: folder(t, map[string][]byte{path: debug})})
		wantStatus(t, r, want, "")
	}
}

func TestRecordedPathLeadsToDebugFiles(t *testing.T) {
	for _, test := range []struct{ from, lib, want string }{
		{"debuglink", "libnss3.so", ".debug/nss-symbols.dbg"},
		{"dsym", "XUL", "XUL.dSYM/Contents/Resources/DWARF/XUL"},
		{"pe-pdb", "xul.dll", "xul.pdb"},
	} {
		lib := library(t, test.from, test.lib)
		lib.Path = symbols(test.from, test.lib)
		r := find(t, lib)
		wantEqual(t, r.File, symbols(test.from, test.want))
		wantCaseNames(t, r, test.from)
		if !must(r.Health(t.Context())).HasCode {
			t.Errorf("%s: the binary is not in use beside its debug file", test.from)
		}
	}
}

func TestDebugLinkNeedsItsChecksum(t *testing.T) {
	debug := append(content("debuglink", ".debug/nss-symbols.dbg"), 0)
	dir := folder(t, map[string][]byte{"libnss3.so": content("debuglink", "libnss3.so"), "nss-symbols.dbg": debug})
	r := find(t, library(t, "debuglink", "libnss3.so"), dir)
	wantStatus(t, r, Matched, "stripped")
	wantEqual(t, verdicts(r, byName), map[string]Verdict{"libnss3.so": Used, "nss-symbols.dbg": OtherBuild})
}

func TestRicherFileWinsWhereverItLies(t *testing.T) {
	lib := library(t, "debuglink", "libxul.so")
	debug := content("debuglink", "libxul.so.debug")
	r := find(t, lib, symbols("debuglink", "libxul.so"), folder(t, map[string][]byte{"first": debug}), folder(t, map[string][]byte{"second": debug}))
	wantEqual(t, verdicts(r, byName), map[string]Verdict{"libxul.so": Used, "first": Used, "second": Spare, "libxul.so.debug": Spare})
	wantEqual(t, []string{filepath.Base(r.File), r.Kind}, []string{"first", "debug info"})
}

func TestCorruptFileCostsThatCandidateAlone(t *testing.T) {
	pdb := content("pe-pdb", "xul.pdb")
	bad := map[string][]byte{"a/xul.pdb": pdb[:len(pdb)/2], "b/xul.pdb": nil, "c/xul.pdb.gz": gzipped(pdb)[:900], "d.zip": []byte("PK\x03\x04")}
	lib := library(t, "pe-pdb", "xul.dll")
	r := find(t, lib, folder(t, bad))
	wantStatus(t, r, Mismatch, "cannot be read")
	if len(r.Problems) != 1 || !strings.Contains(r.Problems[0], "d.zip could not be searched") {
		t.Errorf("the problems are %q", r.Problems)
	}
	bad["z/xul.pdb"] = pdb
	wantCaseNames(t, find(t, lib, folder(t, bad)), "pe-pdb")
}

func TestFileRewrittenWhileItIsRead(t *testing.T) {
	binary := content("vaddr-offset", "libxul.so")
	for name, rewritten := range map[string][]byte{"emptied": nil, "another build": content("c-names", "libxul.so"), "grown": append(bytes.Clone(binary), 0)} {
		t.Run(name, func(t *testing.T) {
			dir := folder(t, map[string][]byte{"a": binary, "b": binary})
			var refusal error
			rewrite := func(p Progress) {
				if p.Stage == Reading {
					refusal = os.WriteFile(filepath.Join(dir, "a"), rewritten, 0o666)
				}
			}
			var r *Result
			requests := []Request{{Lib: library(t, "vaddr-offset", "libxul.so")}}
			must(0, new(Session).Run(t.Context(), Options{Paths: []string{dir}, CacheDir: t.TempDir()}, requests, rewrite, func(_ int, result *Result) { r = result }))
			wantCaseNames(t, r, "vaddr-offset")
			if refusal != nil && runtime.GOOS == "windows" {
				// A mapped file cannot change there, but the next build must be able to replace it.
				must(0, os.WriteFile(filepath.Join(dir, "a"), rewritten, 0o666))
				return
			}
			wantEqual(t, verdicts(r, byName), map[string]Verdict{"a": Unreadable, "b": Used})
		})
	}
}

func TestSessionNoticesRebuildsAndRescans(t *testing.T) {
	var session Session
	request := Request{Lib: library(t, "vaddr-offset", "libxul.so")}
	dir := folder(t, map[string][]byte{"libxul.so": content("c-names", "libxul.so")})
	options := Options{Paths: []string{dir}}
	wantStatus(t, run1(t, &session, options, request), Mismatch, "another build")

	must(0, os.WriteFile(filepath.Join(dir, "libxul.so"), content("vaddr-offset", "libxul.so"), 0o666))
	wantStatus(t, run1(t, &session, options, request), Matched, "")

	must(0, os.Rename(filepath.Join(dir, "libxul.so"), filepath.Join(dir, "moved")))
	wantStatus(t, run1(t, &session, options, request), Missing, "No file was found")
	session.Rescan()
	wantStatus(t, run1(t, &session, options, request), Matched, "")
}

func TestMissingLibrariesGetTheirOwnReason(t *testing.T) {
	const id = "0123456789ABCDEF0123456789ABCDEF0"
	for want, lib := range map[string]model.Lib{
		"dyld shared cache":    {Name: "AppKit", Path: "/System/Library/Frameworks/Absent.framework/Versions/C/AppKit", ID: id},
		"kernel supplies":      {Name: "[vsyscall]", Path: "[vsyscall]"},
		"no ID to download":    {Name: "libabsent.so", Path: "/absent/libabsent.so"},
		"download its symbols": {Name: "absent.dll", Path: `C:\absent.dll`, ID: id},
	} {
		lib.Addresses = []model.Address{{Value: 1}}
		r := find(t, &lib)
		wantStatus(t, r, Missing, want)
		wantEqual(t, r.Candidates, []Candidate{{Path: lib.Path, Verdict: Absent, Reason: "the recorded path is not on this machine"}})
	}
}
