package app

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"tokay/model/export"
	"tokay/symbolicate"
)

func isRelinked(c symbolicate.Candidate) bool { return strings.Contains(c.Path, "relinked") }

func TestUseAnywayWithUndoAndRestart(t *testing.T) {
	home := t.TempDir()
	d := startedCase(t, "forced", storeAt(t, home))
	xul := libNamed(t, d, "libxul.so")
	expect(t, d, xul, symbolicate.Mismatch, "seal_border", false)
	relinked := candidateWhere(t, d.Snapshot().Libraries[xul], isRelinked)

	rows, err := d.Preview(t.Context(), xul, relinked.Fix(), 100)
	must(t, err)
	if !slices.ContainsFunc(rows, func(row PreviewRow) bool { return row.Name() == "seal_border" }) || rows[0].Self < rows[len(rows)-1].Self {
		t.Errorf("the preview is %+v", rows)
	}
	expect(t, d, xul, symbolicate.Mismatch, "seal_border", false)

	must(t, d.UseCandidate(xul, relinked))
	expect(t, d, xul, symbolicate.Forced, "seal_border", true)
	expect(t, startedCase(t, "forced", storeAt(t, home)), xul, symbolicate.Forced, "seal_border", true)

	must(t, d.Undo())
	if s := d.Snapshot(); s.Total != 0 || s.Undo != "" || s.Redo != "Use Anyway" {
		t.Errorf("after undo, %d libraries are at work, with undo %q and redo %q", s.Total, s.Undo, s.Redo)
	}
	expect(t, d, xul, symbolicate.Mismatch, "seal_border", false)
	expect(t, startedCase(t, "forced", storeAt(t, home)), xul, symbolicate.Mismatch, "seal_border", false)

	must(t, d.Redo())
	expect(t, d, xul, symbolicate.Forced, "seal_border", true)
	must(t, d.Reset(xul))
	expect(t, d, xul, symbolicate.Mismatch, "seal_border", false)
	if saved := storeAt(t, home).Get(); len(saved.Fixes)+len(saved.ProfileFixes) > 0 {
		t.Errorf("Reset left %+v", saved)
	}
}

func TestFixTouchesOneLibraryAndUndoSeesNewFolders(t *testing.T) {
	d := started(t, writeTemp(t, "p.json", readFile(t, casePath("dwarf5", "profile.json"))), Options{})
	xul, nss := libNamed(t, d, "libxul.so"), libNamed(t, d, "libnss3.so")
	other := settled(t, d).Libraries[nss].Result
	must(t, d.ChooseFile(xul, casePath("forced", "symbols", "libxul.so")))
	expect(t, d, xul, symbolicate.Forced, "apply_caret", false)
	if d.Snapshot().Libraries[nss].Result != other {
		t.Error("another library was symbolicated again")
	}
	must(t, d.AddFolders(casePath("dwarf5", "symbols")), d.Undo())
	expect(t, d, xul, symbolicate.Matched, "apply_caret", true)
}

func TestSliceOfALibraryWithoutIDBelongsToItsProfile(t *testing.T) {
	home := t.TempDir()
	d := startedCase(t, "fat-manual", storeAt(t, home))
	lib := libNamed(t, d, "CoreFoundation")
	arm := candidateWhere(t, settled(t, d).Libraries[lib], func(c symbolicate.Candidate) bool { return c.Arch == "arm64" })
	must(t, d.UseCandidate(lib, arm))
	if got := settled(t, startedCase(t, "fat-manual", storeAt(t, home))).Libraries[lib].Arch; got != "arm64" {
		t.Errorf("after a restart the slice is %s", got)
	}
	if saved := storeAt(t, home).Get(); len(saved.Fixes) != 0 {
		t.Errorf("it was saved for every profile: %+v", saved.Fixes)
	}
}

func TestOffsetFollowsItsProfileButNotTheExport(t *testing.T) {
	home := t.TempDir()
	source := casePath("dwarf5", "profile.json")
	// The second round starts from a processed profile, whose export has the same format.
	for round, offset := range []int64{0x20, -0x8} {
		d := started(t, source, Options{Settings: storeAt(t, home)})
		xul := libNamed(t, d, "libxul.so")
		must(t, d.AddFolders(casePath("dwarf5", "symbols")), d.SetOffset(xul, offset))
		settled(t, d)
		moved := started(t, writeTemp(t, "moved.json", readFile(t, source)), Options{Settings: storeAt(t, home)})
		if got := moved.Snapshot().Libraries[xul].Fix.Bias; got != offset {
			t.Errorf("round %d: the profile's offset is %#x", round, got)
		}

		source = filepath.Join(home, fmt.Sprint(round, ".json"))
		must(t, d.Export(t.Context(), source, export.Options{}))
		reopened := started(t, source, Options{Settings: storeAt(t, home)})
		if got := reopened.Snapshot().Libraries[libNamed(t, reopened, "libxul.so")].Fix.Bias; got != 0 {
			t.Errorf("round %d: the export got the offset %#x", round, got)
		}
	}
}

func TestCommandRepeatsTheFixes(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("spells a POSIX command")
	}
	path := writeTemp(t, "it's $mine.json", readFile(t, casePath("fat-manual", "profile.json")))
	d := started(t, path, Options{Fixes: []NamedFix{{"CoreFoundation", symbolicate.Fix{File: "/a b/CF", Arch: "arm64"}}}})
	must(t, d.AddFolders("/symbols"), d.SetOffset(libNamed(t, d, "CoreFoundation"), -0x1000))
	want := "tokay tree '" + filepath.Dir(path) + `/it'\''s $mine.json' --symbols /symbols --lib 'CoreFoundation=/a b/CF' ` +
		"--arch CoreFoundation=arm64 --bias CoreFoundation=-0x1000 --cache-dir "
	if got := d.Command("tree"); !strings.HasPrefix(got, want) {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if got := shellQuote(`C:\it's`, "windows"); got != `'C:\it''s'` {
		t.Errorf("for PowerShell: %s", got)
	}
}

func TestParseOffset(t *testing.T) {
	for text, want := range map[string]int64{"0x10": 16, "10": 16, "-0X1f": -31, "+a": 10, "0": 0} {
		if got, err := ParseOffset(text); got != want || err != nil {
			t.Errorf("%q gives %d (%v), want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "-", "0x", "0x-1", "--1", "1g", "0x1ffffffffffffffff"} {
		if got, err := ParseOffset(text); err == nil {
			t.Errorf("%q gives %d", text, got)
		}
	}
}
