package symbolicate

import (
	"bytes"
	"debug/elf"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tokay/model"
)

func TestWrongBuildIsExplainedAndCanBeForced(t *testing.T) {
	lib := library(t, "wrong-build", "libxul.so")
	r := find(t, lib, symbols("wrong-build"))
	wantStatus(t, r, Mismatch, lib.ID)
	other := r.Candidates[0]
	if r.Names != nil || other.Verdict != OtherBuild || !other.Selectable() || !other.Evidence.Contradicts() || !strings.Contains(r.Explanation, other.ID) {
		t.Fatalf("got %+v", r)
	}
	r = fixed(t, lib, other.Fix())
	wantStatus(t, r, Forced, "may be wrong")
	wantEqual(t, r.Names.ForcedFile, other.Path)
}

func TestChosenFileThatFitsIsMatched(t *testing.T) {
	for _, test := range []struct{ from, lib, file string }{
		{"dsym", "XUL", "XUL.dSYM"}, {"apk", "libxul.so", "base.apk"}, {"renamed", "libxul.so", "."}, {"pe-pdb", "xul.dll", "xul.dll"},
	} {
		r := fixed(t, library(t, test.from, test.lib), Fix{File: symbols(test.from, test.file)})
		wantStatus(t, r, Matched, "")
		wantCaseNames(t, r, test.from)
	}
}

func TestChosenFileThatIsGoneIsReported(t *testing.T) {
	r := fixed(t, library(t, "dwarf5", "libxul.so"), Fix{File: filepath.Join(t.TempDir(), "gone")}, symbols("dwarf5"))
	wantStatus(t, r, Matched, "")
	if len(r.Problems) != 1 || !strings.Contains(r.Problems[0], "gone was not used: there is no such file") {
		t.Errorf("the problems are %q", r.Problems)
	}
}

func TestEverySliceAndABICanBeSelected(t *testing.T) {
	for _, test := range []struct {
		from, lib string
		want      map[string]Verdict
	}{
		{"fat-no-arch", "CoreFoundation", map[string]Verdict{"x86_64": OtherArch, "x86_64h": Used, "arm64": OtherArch}},
		{"apk", "libxul.so", map[string]Verdict{"arm": OtherArch, "arm64": Used}},
	} {
		lib := library(t, test.from, test.lib)
		r := find(t, lib, symbols(test.from))
		wantEqual(t, verdicts(r, byArch), test.want)
		for _, c := range slices.DeleteFunc(r.Candidates, func(c Candidate) bool { return !c.Selectable() }) {
			want := map[bool]Status{true: Matched, false: Forced}[c.InUse()]
			for _, fix := range []Fix{c.Fix(), {Arch: c.Arch}} {
				got := fixed(t, lib, fix, symbols(test.from))
				used := got.Candidates[slices.IndexFunc(got.Candidates, Candidate.InUse)]
				if c.Container == "" || got.Status != want || used.ID != c.ID {
					t.Errorf("%+v gives %s %s, want %s %s", fix, got.Status, used.ID, want, c.ID)
				}
			}
		}
	}
	wantStatus(t, fixed(t, library(t, "apk", "libxul.so"), Fix{Arch: "arm64-v8a"}, symbols("apk")), Matched, "")
	wantStatus(t, fixed(t, library(t, "apk", "libxul.so"), Fix{Arch: "x86"}, symbols("apk")), Mismatch, "the chosen architecture is x86")
}

func TestChosenArchDoesNotAdmitAnotherBuild(t *testing.T) {
	wantStatus(t, fixed(t, library(t, "wrong-build", "libxul.so"), Fix{Arch: "x86_64"}, symbols("wrong-build")), Mismatch, "another build")
}

func leavesOnly(lib *model.Lib) *model.Lib {
	lib.Addresses = slices.DeleteFunc(lib.Addresses, func(a model.Address) bool { return a.Return })
	return lib
}

func TestWithoutAnIDTheCodeDecides(t *testing.T) {
	for _, test := range []struct{ from, lib string }{
		{"two-builds", "libxul.so"}, {"fat-no-arch", "CoreFoundation"}, {"apk", "libxul.so"}, {"osabi-gnu", "libxul.so"},
		{"pe-pdb-x86", "xul.dll"}, {"dsym", "firefox"}, {"debuglink", "libnss3.so"},
	} {
		want := find(t, library(t, test.from, test.lib), symbols(test.from))
		r := find(t, withoutID(library(t, test.from, test.lib)), symbols(test.from), symbols("dwarf4"))
		wantStatus(t, r, Unverified, "return addresses follow a call")
		wantSameNames(t, r, want)
	}
}

func TestWithoutAnIDAnotherBuildIsRefused(t *testing.T) {
	lib := withoutID(library(t, "wrong-build", "libxul.so"))
	r := find(t, lib, symbols("wrong-build"))
	wantStatus(t, r, Mismatch, "the stacks contradict")
	wantEqual(t, r.SuggestedBias, 0)
	wantStatus(t, fixed(t, lib, r.Candidates[0].Fix()), Forced, "the stacks contradict")

	for i := range leavesOnly(lib).Addresses {
		lib.Addresses[i].Value += 1 << 20
	}
	wantStatus(t, find(t, lib, symbols("wrong-build")), Mismatch, "outside its code")
}

func TestAStrayReturnAddressIsTolerated(t *testing.T) {
	lib := withoutID(library(t, "vaddr-offset", "libxul.so"))
	lib.Addresses = append(lib.Addresses, model.Address{Value: 1, Return: true})
	r := find(t, lib, symbols("vaddr-offset"))
	wantStatus(t, r, Unverified, "")
	health := must(r.Health(t.Context()))
	if e := health.Evidence; e != r.Candidates[0].Evidence || e.Returns-e.AfterCall != 1 {
		t.Errorf("got %+v", health)
	}
}

func TestPointersToFunctionsAreNoEvidence(t *testing.T) {
	const binary = "testdata/unwind/x86_64-gcc"
	file := must(elf.Open(binary))
	defer file.Close()
	base := file.Progs[slices.IndexFunc(file.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_LOAD })].Vaddr
	for past, want := range []Status{Unverified, Mismatch} {
		lib := &model.Lib{Name: "x86_64-gcc", DebugName: "x86_64-gcc"}
		for _, symbol := range must(file.Symbols()) {
			if slices.Contains([]string{"leaf", "recurse", "varying", "run"}, symbol.Name) {
				address := symbol.Value - base + uint64(past)
				lib.Addresses = append(lib.Addresses, model.Address{Value: address, Return: true})
			}
		}
		wantStatus(t, find(t, lib, must(filepath.Abs(binary))), want, "")
	}
}

func TestTiesAreLeftToTheUser(t *testing.T) {
	lib, binary := library(t, "vaddr-offset", "libxul.so"), content("vaddr-offset", "libxul.so")
	relinked := bytes.Replace(binary, must(hex.DecodeString(lib.CodeID)), bytes.Repeat([]byte{7}, 20), 1)
	wantStatus(t, find(t, withoutID(lib), folder(t, map[string][]byte{"a/libxul.so": binary, "b/libxul.so": binary})), Unverified, "")

	r := find(t, lib, folder(t, map[string][]byte{"a/libxul.so": binary, "b/libxul.so": relinked}))
	wantStatus(t, r, Ambiguous, "Several files")
	if r.Names != nil || r.Candidates[0].Verdict != Tied || r.Candidates[1].Verdict != Tied {
		t.Fatalf("got %+v", r)
	}
	wantStatus(t, fixed(t, lib, r.Candidates[1].Fix()), Unverified, "chosen by hand")

	fat := leavesOnly(library(t, "fat-manual", "CoreFoundation"))
	wantStatus(t, find(t, fat, symbols("fat-manual")), Ambiguous, "several architectures")
	fat.Arch = "x86_64h"
	wantCaseNames(t, find(t, fat, symbols("fat-manual")), "fat-manual")
}

func TestPreviewGivesWhatTheFixWould(t *testing.T) {
	lib := library(t, "fat-no-arch", "CoreFoundation")
	options := Options{Paths: []string{symbols("fat-no-arch")}, CacheDir: t.TempDir()}
	for _, fix := range []Fix{{}, {Arch: "x86_64"}, {Bias: 0x20}} {
		all := fixed(t, lib, fix, options.Paths...).Names.Locations
		got := must(new(Session).Preview(t.Context(), options, Request{Lib: lib, Fix: fix}, []int32{5, 2}))
		wantEqual(t, got, []model.Location{all[5], all[2]})
	}
}
