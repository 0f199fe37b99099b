package pdb

import (
	"bytes"
	"reflect"
	"slices"
	"strings"
	"testing"

	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/sample"
)

var format = sample.Format{Identify: Identify, Open: Open}

func load(t *testing.T, data []byte) object.File {
	t.Helper()
	return format.Load(t, object.Source{Data: data})
}

// Each build has DWARF too, and the PDB must say what LLVM reads from that.
func TestAgreesWithDWARF(t *testing.T) {
	for _, build := range []string{"windows-x86", "windows-x86_64", "windows-arm64"} {
		t.Run(build, func(t *testing.T) { sample.AgreesWithLLVM(t, load(t, sample.Read(t, build+".pdb")), build) })
	}
}

func TestNamesHaveParameters(t *testing.T) {
	sample.Expect(t, load(t, sample.Read(t, "windows-x86_64.pdb")), map[uint64]string{
		0x1140: "geometry::Path::length(unsigned long, bool (*)(geometry::Point const&, ...), " +
			"int geometry::Point::*, char const* const*) sample.cpp:31",
		0x1028: "geometry::Path::length() const sample.cpp:27" +
			" > geometry::distance(geometry::Point const&, geometry::Point*) shapes.h:22" +
			" > geometry::Box<int>::area(geometry::Unit) const shapes.h:15",
		0x10a6: "0x10a6",
		0x2000: "0x2000",
	})
}

func TestEachCallKnowsTheFileThatDefinesIt(t *testing.T) {
	calls := sample.Lookup(t, load(t, sample.Read(t, "windows-x86_64.pdb")), 0x1028).Locations[0].Calls
	for depth, want := range []string{"sample.cpp", "shapes.h", "shapes.h"} {
		if got := calls[depth].Defined; !strings.HasSuffix(got.File, want) || got.Line != 0 {
			t.Errorf("%s is defined at %+v, want %s", calls[depth].Name, got, want)
		}
	}
}

func TestIdentify(t *testing.T) {
	want := object.Info{Format: object.PDB, Arch: "x86_64", ID: "8F8294797EE259904C4C44205044422E1", Detail: object.DebugInfo}
	whole := sample.Read(t, "windows-x86_64.pdb")
	if got := load(t, whole).Info(); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if id := load(t, draft{}.bytes()).Info().ID; id != "333231303534373638396162636465661A" {
		t.Errorf("the ID %s lacks the linker's age, 1A", id)
	}
	for cause, data := range map[string][]byte{"cut off": whole[:len(whole)/2], ".NET": []byte("BSJB"), "not a PDB": nil} {
		if _, err := Open(object.Source{Data: data}); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

// byMSVC has what Clang and LLD never write.
var byMSVC = draft{
	modules: []draftModule{
		{
			name: "main.obj", offset: 0, size: 0x100,
			symbols: fields(
				procedure("outer", 0, 0x20),
				inlineSite(importedID, []byte{opLengthAndOffset, 4, 4, opLine, 4, opLengthAndOffset, 2, 8},
					inlineSite(0x1001, []byte{opLengthAndOffset, 2, 8})...),
				procedure("folded", 0, 0x20),
				inlineSite(0x1001, []byte{opLengthAndOffset, 0x20, 0}),
				rec(symSplitCode, 0, 0, 0x10, 0, 0x80, 0, uint16(1), uint16(1)),
				rec(symThunk, 0, 0, 0, 0x90, uint16(1), uint16(6), uint8(0), "_Imported@4"),
			),
			lines: fields(
				subsection(filesSection, sourceName, 0),
				subsection(linesSection, 0, 1, 0x20, 0, 4, 12+4*8, 0, 9, 0, 10, 0x10, 0xfeefee, 0x18, 11),
				subsection(linesSection, 0, 1, 0x20, 0, 1, 12+8, 0, 99),
				subsection(inlineesSection, 1, importedID, 0, 20, 1, 0, 0x1001, 0, 30, 0),
				subsection(importsSection, otherModuleName, 1, 0x1234),
			),
		},
		{name: "other.obj", offset: 0x100, size: 0x40, lines: subsection(exportsSection, 0x1234, 0x1000)},
		{name: "static.obj", offset: 0x140, size: 0x40},
	},
	publics: []draftPublic{{"_outer", 0}, {"@first@8", 0x100}, {"_second", 0x100}, {"?f@ns@@YAXH@Z", 0x120}},
	types:   [][]byte{rec(typeStruct, 0, 0, 0, 0, uint16(0x8004), 1<<20, "ns::Box<a::b>")},
	ids:     [][]byte{rec(idFunction, 0, 0, "imported"), rec(idMethod, 0x1000, 0, "{dtor}")},
}

func TestMSVC(t *testing.T) {
	sample.Expect(t, load(t, byMSVC.bytes()), map[uint64]string{
		0x1000: "outer a.c:10",
		0x1004: "outer a.c:10 > imported a.c:20",
		0x1008: "outer a.c:10 > imported > ns::Box<a::b>::~Box<a::b> a.c:30",
		0x100a: "outer a.c:10",
		0x100d: "outer a.c:10 > imported a.c:22",
		0x1010: "outer",
		0x101f: "outer a.c:11",
		0x1020: "0x1020", // past the procedure, although its public symbol is the nearest
		0x108f: "outer",
		0x1090: "Imported",
		0x111f: "first",
		0x113f: "ns::f(int)",
		0x1140: "0x1140", // in another object than the nearest public symbol
	})
}

func rearranged() draft {
	d := byMSVC
	d.toLinked = fields(0x1000, 0x1100, 0x1040, 0, 0x1200, 0x1000, 0x1210, 0)
	d.fromLinked = fields(0x1000, 0x1200, 0x1010, 0, 0x1100, 0x1000, 0x1140, 0)
	return d
}

func TestOMAP(t *testing.T) {
	file := load(t, rearranged().bytes())
	sample.Expect(t, file, map[uint64]string{
		0x1000: "first", 0x1020: "ns::f(int)", 0x1040: "0x1040", 0x1204: "outer a.c:10 > imported a.c:20",
	})
	if l := sample.Lookup(t, file, 0x1000, 0x1204).Locations[1]; l.FuncStart != 0x1200 {
		t.Errorf("the function starts at %#x", l.FuncStart)
	}
}

func TestAnnotations(t *testing.T) {
	at := func(start, end uint32, line int32) inlinedRange { return inlinedRange{start, end, position{0, line}} }
	for name, c := range map[string]struct {
		program []byte
		want    []inlinedRange
	}{
		"wide operands": {[]byte{opAdvance, 0x81, 0, opLength, 0xc0, 1, 0, 0}, []inlinedRange{at(0x100, 0x10100, 10)}},
		"gap":           {[]byte{opAdvanceAndLine, 0x32, opLength, 2, opAdvance, 3, opLength, 1}, []inlinedRange{at(2, 4, 9), at(7, 8, 9)}},
		"older Clang":   {[]byte{opLine, 4, opAdvanceAndLine, 0x4e, opLength, 0x17}, []inlinedRange{at(0, 0xe, 12), at(0xe, 0x25, 14)}},
		"other chunk":   {[]byte{opSetChunk, 1, opLengthAndOffset, 1, 1}, nil},
	} {
		if got := slices.Collect(inlinedRanges(c.program, position{line: 10})); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func containerOf(t *testing.T, data []byte) *container {
	t.Helper()
	c, err := openContainer(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestPagesAgainstPlainReading(t *testing.T) {
	var all, starts []byte
	for i := range 300 {
		if i%7 == 0 {
			starts = fields(starts, 0x1000+i, len(all))
		}
		all = fields(all, rec(idString, i, strings.Repeat("x", i)))
	}
	header := fields(0, 56, 0x1000, 0, len(all), 1, make([]byte, 16), 0, len(starts), 0, 0)
	pages := readRecords(containerOf(t, pack([][]byte{fields(header, all), starts})), 0)
	index := uint64(0x1000)
	for want := range eachRecord(all) {
		if got := pages.at(index); !reflect.DeepEqual(got, want) {
			t.Fatalf("record %#x is %v, want %v", index, got, want)
		}
		index++
	}
	if len(pages) != 43 || pages.at(index).kind != 0 {
		t.Errorf("%d pages, or a record past the end", len(pages))
	}
}

func TestCyclicTypeHasNoParameters(t *testing.T) {
	data := draft{types: [][]byte{rec(typeProcedure, 3, 0, 0x1001), rec(0x1201, 2, 0x1000, 0x1000)}}.bytes()
	if got := (types{types: readRecords(containerOf(t, data), typeStream)}).parameters(0x1000); got != "" {
		t.Errorf("got %q", got)
	}
}

func TestLastRecordCutOff(t *testing.T) {
	symbols := fields(procedure("whole", 0, 8), procedure(strings.Repeat("cut", 100), 8, 8)[:42])
	file := load(t, draft{modules: []draftModule{{size: 16, symbols: symbols}}}.bytes())
	sample.Expect(t, file, map[uint64]string{0x1000: "whole", 0x1008: "cut"})
}

func FuzzPDB(f *testing.F) {
	typed := byMSVC
	typed.modules = []draftModule{{size: 0x100, symbols: fields(
		rec(symCompile3, languageCPP), rec(symGlobalProc, 0, 0, 0, 0x100, 0, 0, 0x1000, 0, uint16(1), uint8(0), "f"),
	)}}
	typed.types = [][]byte{
		rec(typeMethod, 3, 0, 0x1002, 0, 0x1001), rec(0x1201, 2, 0x1002, 0x1004), rec(typePointer, 0x1003, 0),
		rec(typeModifier, 0x74, 1), rec(typeArray, 0x1002),
	}
	format.Fuzz(f, nil, byMSVC.bytes(), rearranged().bytes(), typed.bytes())
}
