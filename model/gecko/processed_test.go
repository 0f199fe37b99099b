package gecko

import (
	"io"
	"io/fs"
	"strings"
	"testing"

	"tokay/model"
)

func leafLocation(p *model.Profile, stack model.StackID) model.Location {
	frame := leafFrame(p, stack)
	return model.Symbols(nil).Locate(p, frame.Lib, frame.Address)
}

func TestProcessed0(t *testing.T) {
	p := mustRead(t, fixture(t, "processed-0"))
	thread := &p.Threads[0]
	s := thread.Samples
	prints(t, "meta", []any{p.Meta.Format, p.Meta.Version, p.Libs[0].Name, p.Libs[0].Mappings}, "[processed 0 libxul.so []]")
	equal(t, "stacks", spellStacks(p, s.Stack), "main;libxul.so+0x10^;run | main;libxul.so+0x10")
	prints(t, "weights", []any{s.Weight, s.Unit}, "[[0.5 1.5] tracing-ms]")
	equal(t, "script", p.Funcs[leafFrame(p, s.Stack[0]).Func], model.Func{Name: "run", Kind: model.Script, Lib: model.None, File: "app.js", Line: 7})
	prints(t, "a caller is stepped back", leafLocation(p, p.Stacks.Parent[s.Stack[1]]), "{31 true 24 0 [{main main  0 { 0 0 0}}]}")
	equal(t, "marker", spellMarkers(p, &thread.Markers), `main 2 1-1 {"type":"tracing","interval":"start"} by main;libxul.so+0x10^ at 1`)
}

func TestProcessed17HasItsLineInTheFileName(t *testing.T) {
	p := mustRead(t, `{"meta":{"preprocessedProfileVersion":17},"threads":[{"pid":3,"tid":3,"stringArray":["f","a.js:7"],
		"samples":{"stack":[0]},"stackTable":{"prefix":[null],"frame":[0]},"frameTable":{"func":[0]},
		"funcTable":{"name":[0],"isJS":[true],"fileName":[1],"lineNumber":[2]}}]}`)
	equal(t, "script", p.Funcs[0], model.Func{Name: "f", Kind: model.Script, Lib: model.None, File: "a.js", Line: 7, Column: 2})
	equal(t, "a thread with its process's ID is the main one", p.Threads[0].IsMain, true)
}

func TestInlinedFramesBecomeTheNamesOfOneAddress(t *testing.T) {
	p := mustRead(t, fixture(t, "processed-60"))
	s := p.Threads[0].Samples
	equal(t, "stacks", spellStacks(p, s.Stack),
		"outer();inner() | outer();inner();libxul.so+0x34 | outer();other() | libc.so+0x5^^;named();0x7f00 | outer()")
	equal(t, "frames in the first", len(lookups(p, s.Stack[0])), 1)
	prints(t, "chain", leafLocation(p, s.Stack[0]), "{16 true 8 24 [{outer() _Z5outerv a.cc 10 { 0 0 0}} {inner() inner() a.cc 20 { 0 0 0}}]}")
	prints(t, "placeholder", leafLocation(p, s.Stack[1]), "{52 true 48 0 []}")
	prints(t, "a caller is not stepped back again", leafLocation(p, p.Stacks.Parent[s.Stack[1]]).Address, "16")
	prints(t, "times", s.Time, "[1 2 3 3.5 4]")
	prints(t, "span", []float64{p.Meta.Start, p.Meta.End}, "[0 9]")
}

func TestProcessedMarkersAndAllocations(t *testing.T) {
	p := mustRead(t, fixture(t, "processed-60"))
	thread := &p.Threads[0]
	equal(t, "markers", spellMarkers(p, &thread.Markers), "outer() 2 1-1\nouter() 3 2-2 {\"type\":\"Text\"} by outer();other() at 1.5")
	frame := leafFrame(p, thread.JSAllocations.Stack[0])
	equal(t, "allocation", p.Libs[frame.Lib].Addresses[frame.Address], model.Address{Value: 16, Return: true, SteppedBack: true})
	prints(t, "bytes", thread.JSAllocations.Weight, "[128]")
}

func TestExportNotes(t *testing.T) {
	libs := mustRead(t, fixture(t, "processed-60")).Libs
	saved := libs[0].Saved
	prints(t, "forced", []any{saved.Settled, saved.ForcedFile, saved.Bias, libs[0].HasNamedFuncs}, "[true other.so -16 true]")
	equal(t, "settled", libs[0].Addresses[0].Space, model.Relative)
	equal(t, "file offsets", libs[1].Addresses[0].Space, model.FileOffset)
	equal(t, "nothing saved", libs[1].Saved, nil)
	equal(t, "other writers", mustRead(t, fixture(t, "processed-49")).Libs[0].Addresses[0].Space, model.RelativeOrLinked)
}

func TestFlagsStandForColumns(t *testing.T) {
	p := mustRead(t, fixture(t, "processed-75"))
	s := p.Threads[0].Samples
	equal(t, "stacks", spellStacks(p, s.Stack), "Idle;outer();inner() | Idle;run")
	prints(t, "chain", leafLocation(p, s.Stack[0]), "{16 true 8 0 [{outer() outer()  0 { 0 0 0}} {inner() inner()  20 { 0 0 0}}]}")
	root, script := leafFrame(p, p.Stacks.Parent[s.Stack[1]]), leafFrame(p, s.Stack[1])
	prints(t, "categories", []any{root.Category, script.Category, script.Line}, "[0 -1 9]")
	equal(t, "label", p.Funcs[root.Func], model.Func{Name: "Idle", RelevantForJS: true, Lib: model.None})
	equal(t, "script", p.Funcs[script.Func], model.Func{Name: "run", Kind: model.Script, Lib: model.None, File: "app.js", SourceID: "first", Line: 7})
	prints(t, "private", p.Schemas[0].Fields[0].Private, "[url]")
}

func readWithSidecar(t testing.TB, sidecar string, openErr error) *model.Profile {
	t.Helper()
	open := func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(sidecar)), openErr }
	p, err := Read(t.Context(), strings.NewReader(fixture(t, "processed-49")), Options{Sidecar: open})
	if err != nil {
		t.Fatal(err)
	}
	checkInvariants(t, p)
	return p
}

func TestSamply(t *testing.T) {
	p := readWithSidecar(t, fixture(t, "processed-49.syms"), nil)
	s := p.Threads[0].Samples
	equal(t, "stacks", spellStacks(p, s.Stack), "main;sort;swap | main;ls+0x30")
	prints(t, "chain", leafLocation(p, s.Stack[0]), "{32 true 24 0 [{sort sort ls.c 90 { 0 0 0}} {swap swap sort.h 5 { 0 0 0}}]}")
	equal(t, "the stack's category", leafFrame(p, s.Stack[0]).Category, 1)
	prints(t, "weights", s.Weight, "[3 -1]")
	prints(t, "counter", p.Counters, "[{malloc Memory  5 0 [1 2] [8 8] [] [] }]")

	equal(t, "warnings without a sidecar", len(readWithSidecar(t, "", fs.ErrNotExist).Warnings), 0)
	equal(t, "warnings with a broken one", len(readWithSidecar(t, `{"data":[`, nil).Warnings), 1)
	equal(t, "path", SidecarPath("a.b/p.json"), "a.b/p.syms.json")
	equal(t, "gzipped path", SidecarPath("p.json.gz"), "p.json.syms.json")
}

func TestNewerVersions(t *testing.T) {
	newer := strings.Replace(fixture(t, "processed-75"), ":75,", ":80,", 1)
	prints(t, "processed", mustRead(t, newer).Warnings,
		"[the profile has processed version 80, and the newest that Tokay knows is 75; anything that has changed since may be missing]")
	raw := mustRead(t, strings.Replace(fixture(t, "gecko-36"), ":36,", ":37,", 1))
	equal(t, "raw", strings.Contains(raw.Warnings[0], "gecko version 37, and the newest that Tokay knows is 36"), true)
	refused(t, strings.Replace(newer, "prefixOffset", "parents", 1), `stackTable has no column "prefix" (the profile has processed version 80`)
}

func TestOnlyItsOwnAddressMakesANameAPlaceholder(t *testing.T) {
	for name, want := range map[string]int{"fun_30": 0, "fun_add": 1, "fun_1": 1, "fun_34": 1} {
		p := mustRead(t, strings.Replace(fixture(t, "processed-60"), "fun_30", name, 1))
		equal(t, name, len(leafLocation(p, p.Threads[0].Samples.Stack[1]).Calls), want)
	}
	p := mustRead(t, strings.Replace(fixture(t, "processed-49"), `"0x30"`, `"fun_a"`, 1))
	equal(t, "without a symbol", spellStack(p, p.Threads[0].Samples.Stack[1]), "ls+0xf^^;fun_a")
	for name, want := range map[string]string{"fun_8": "ls+0xf^^;ls+0x30", "fun_add": "fun_add;ls+0x30"} {
		p := readWithSidecar(t, strings.Replace(fixture(t, "processed-49.syms"), "main", name, 1), nil)
		equal(t, "in a sidecar", spellStack(p, p.Threads[0].Samples.Stack[1]), want)
	}
}
