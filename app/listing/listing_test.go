package listing

import (
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"tokay/app"
	"tokay/app/settings"
	"tokay/internal/app/sourcepath"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// viewOf opens a case and finds a function in it.
func viewOf(t *testing.T, name, function string) (*app.Snapshot, *analysis.View, analysis.FuncID) {
	t.Helper()
	dir := filepath.Join("..", "..", "testdata", "cases", name)
	symbols := symbolicate.Options{Paths: []string{filepath.Join(dir, "symbols")}, CacheDir: t.TempDir()}
	d, err := app.Open(t.Context(), app.Input{Path: filepath.Join(dir, "profile.json")}, app.Options{Symbols: symbols})
	must(t, err)
	t.Cleanup(d.Close)
	must(t, d.Start(nil))
	snapshot, err := d.Wait(t.Context())
	must(t, err)
	view, err := snapshot.Analyzer.View(t.Context(), analysis.Query{})
	must(t, err)
	list, err := view.FunctionList(t.Context())
	must(t, err)
	at := slices.IndexFunc(list, func(row analysis.FuncWeights) bool { return strings.HasPrefix(row.Function.Name, function) })
	return snapshot, view, list[at].Func
}

// From the case's expected stacks, objdump and llvm-addr2line.
const (
	selfOfApplyCaret = 34
	underCommitPixel = 78
	callAddress      = 0x161e
	callLine         = 12
)

func TestAssemblyWeighsEachInstruction(t *testing.T) {
	snapshot, view, fn := viewOf(t, "dwarf5", "apply_caret")
	blocks, err := Blocks(t.Context(), view, fn)
	must(t, err)
	if len(blocks) != 1 || blocks[0].Name != "apply_caret" || blocks[0].start != 0x15fc || blocks[0].size != 0x1685-0x15fc {
		t.Fatalf("the blocks are %+v", blocks)
	}
	assembly, err := Disassemble(snapshot, blocks[0])
	must(t, err)
	var self float64
	for _, instruction := range assembly.Instructions {
		self += instruction.Self
	}
	call := assembly.Instructions[slices.IndexFunc(assembly.Instructions, func(i Instruction) bool { return i.Address == callAddress })]
	if self != selfOfApplyCaret || call.Text != "call 0x1685" || call.Total-call.Self != underCommitPixel || call.Source.Line != callLine {
		t.Errorf("the instructions weigh %v, and the call is %+v", self, call)
	}
}

func TestNoAssemblyWithoutCode(t *testing.T) {
	_, view, label := viewOf(t, "dwarf5", "(root)")
	if _, err := Blocks(t.Context(), view, label); !errors.Is(err, errNotNative) {
		t.Errorf("for a label: %v", err)
	}
	if _, err := LoadSource(t.Context(), view, label, nil); !errors.Is(err, errNoFile) {
		t.Errorf("for a label's source: %v", err)
	}
	snapshot, view, fn := viewOf(t, "breakpad-sym", "")
	blocks, err := Blocks(t.Context(), view, fn)
	must(t, err)
	if _, err := Disassemble(snapshot, blocks[0]); err == nil || !strings.Contains(err.Error(), "binary was not found") {
		t.Errorf("for a symbol file: %v", err)
	}
}

// The encodings are llvm-mc's.
func TestDecode(t *testing.T) {
	for _, c := range []struct{ arch, code, want string }{
		{"x86_64", "f30f1efa 4889fb 06 c3 e8", "endbr64; mov rbx, rdi; .byte 06; ret; .byte e8"},
		{"x86", "f30f1efb 40 e800000000", "endbr32; inc eax; call 0x100e"},
		{"arm64", "10000094 000000d0 010440f9 ff0f5fd6 4100e0b8 00", "bl 0x1044; adrp x0, 0x3000; ldr x1, [x0,#8]; retab; .byte 41 00 e0 b8; .byte 00"},
		{"arm", "0e0000eb 10402de9", "bl 0x1044; push {r4, lr}"},
		{"thumb", "10b5 00f01ef8", ".byte 10 b5; .byte 00 f0 1e f8"},
		{"riscv64", "13000000", ".byte 13 00 00 00"},
	} {
		code, err := hex.DecodeString(strings.ReplaceAll(c.code, " ", ""))
		must(t, err)
		var texts []string
		for _, instruction := range decode(&symbolicate.Code{Arch: c.arch, Address: 0x1004, Bytes: code}) {
			texts = append(texts, instruction.Text)
		}
		if got := strings.Join(texts, "; "); got != c.want {
			t.Errorf("%s: got %s\nwant %s", c.arch, got, c.want)
		}
	}
}

func TestSourceAfterLocate(t *testing.T) {
	_, view, fn := viewOf(t, "dwarf5", "apply_caret")
	_, err := LoadSource(t.Context(), view, fn, nil)
	missing, ok := errors.AsType[*NotFoundError](err)
	if !ok || missing.Recorded != "/builds/gecko/obj/front.cpp" {
		t.Fatalf("got %v", err)
	}

	// A device is passed over, and a file saved on Windows reads as any other.
	path := filepath.Join(t.TempDir(), "front.cpp")
	must(t, os.WriteFile(path, []byte("\uFEFFint\tx; // größe\r\n"+strings.Repeat("x++;\r\n", 29)), 0o600))
	prefixes := []settings.Prefix{Locate(missing.Recorded, os.DevNull), Locate(missing.Recorded, path)}
	source, err := LoadSource(t.Context(), view, fn, prefixes)
	must(t, err)
	want := []Span{{"int", Type}, {" ", Plain}, {"x", Plain}, {";", Plain}, {" ", Plain}, {"// größe", Comment}}
	if len(source.Lines) != 30 || source.Stale || !reflect.DeepEqual(source.Lines[0].Spans, want) {
		t.Errorf("%d lines, stale %t, the first %v", len(source.Lines), source.Stale, source.Lines[0].Spans)
	}
	if line := source.Lines[callLine-1]; line.Total-line.Self != underCommitPixel || source.Lines[source.Hottest].Total < line.Total {
		t.Errorf("the call's line weighs %+v, and the hottest is %d", line.Weights, source.Hottest)
	}

	must(t, os.WriteFile(path, []byte("int x;"), 0o600))
	if source, err = LoadSource(t.Context(), view, fn, prefixes); err != nil || !source.Stale {
		t.Errorf("a file too short for its samples is not stale (%v)", err)
	}
}

func TestLocateServesTheRestOfTheTree(t *testing.T) {
	for _, c := range []struct{ recorded, chosen, sibling, want string }{
		{"/builds/gecko/dom/a.cpp", "/home/me/src/dom/a.cpp", "/builds/gecko/js/b.h", "/home/me/src/js/b.h"},
		{`Z:\task\dom\a.cpp`, "/src/dom/a.cpp", `Z:\task\js\b.h`, "/src/js/b.h"},
		{"hg:hg.mozilla.org/mozilla-central:dom/a.cpp:f00d", "/src/dom/a.cpp", "hg:hg.mozilla.org/mozilla-central:js/b.h:beef", "/src/js/b.h"},
		{"https://example.test/js/app.js?v=2", "/site/js/app.js", "https://example.test/my%20lib.js", "/site/my lib.js"},
		{"dom/a.cpp", "/src/dom/a.cpp", "js/b.h", "/src/js/b.h"},
		{"/builds/a.cpp", "/src/renamed.cpp", "/builds/a.cpp", "/src/renamed.cpp"},
	} {
		got := sourcepath.Local(c.sibling, []settings.Prefix{Locate(c.recorded, filepath.FromSlash(c.chosen))})
		if len(got) == 0 || got[0] != filepath.FromSlash(c.want) {
			t.Errorf("after %s, %s leads to %v", c.recorded, c.sibling, got)
		}
	}
	if got := sourcepath.Local(`\\host\share\a.cpp`, nil); got != nil {
		t.Errorf("a network path leads to %v", got)
	}
}
