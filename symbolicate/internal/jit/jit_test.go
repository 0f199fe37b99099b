package jit

import (
	"bytes"
	"encoding/binary"
	"slices"
	"testing"

	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/sample"
)

var (
	dumpFormat = sample.Format{Identify: IdentifyDump, Open: OpenDump}
	mapFormat  = sample.Format{Identify: IdentifyMap, Open: OpenMap}
)

const v8Padding = 0xdeadbeef

func header(padding uint32) []byte {
	return sample.Fields([]byte("DTiJ"), 1, dumpHeaderSize, 62, padding, 4243, uint64(0x6651728989093), uint64(0))
}

func record(kind int, fields ...any) []byte {
	body := sample.Fields(fields...)
	return sample.Fields(kind, recordHeaderSize+len(body), uint64(0), body)
}

func load(name string, address uint64, code []byte) []byte {
	return record(recordCodeLoad, 1, 1, address, address, uint64(len(code)), uint64(0), name, code)
}

// lines gives line 3 to a function's first four bytes, and line 5 to the rest.
func lines(address, shift uint64, first, second string) []byte {
	return record(recordDebugInfo, address, uint64(2), address+shift, 3, 0, first, address+shift+4, 5, 0, second)
}

var (
	code      = []byte{1, 2, 3, 4, 5, 6, 7, 8}
	plainDump = slices.Concat(header(0),
		load("stub", 0x7000, make([]byte, 16)),
		record(4, uint64(0)), // unwinding information
		lines(0x5000, 0, "/app/cart.js", sameFile), load("JS:*sum.part", 0x5000, code),
		lines(0x1234, 0, "other.js", sameFile), load("_Z3addi", 0x5000, code))
)

func TestDumpGivesNamesLinesAndCode(t *testing.T) {
	file := dumpFormat.Load(t, object.Source{Data: plainDump})
	sample.Expect(t, file, map[uint64]string{
		0: "stub", 15: "stub", 16: "JS:*sum.part cart.js:3", 20: "JS:*sum.part cart.js:5", 24: "add(int)", 32: "0x20",
	})
	if got := file.(object.Image).Code(18, 100); !bytes.Equal(got, code[2:]) {
		t.Errorf("the code is %v", got)
	}
	// The IDs are those of a profile that was recorded with such a header.
	info := file.Info()
	if info.CodeID != "4a4954449310000093909828176506003e000000" || info.ID != NormalID("4A4954449310000093909828176506000") {
		t.Errorf("got %+v", info)
	}
	if NormalID(info.ID) != info.ID {
		t.Errorf("%s became %s", info.ID, NormalID(info.ID))
	}
}

func TestBigEndianDump(t *testing.T) {
	data := []byte("JiTD")
	for _, field := range []any{
		[5]uint32{1, dumpHeaderSize, 22, 0, 7}, [2]uint64{},
		[2]uint32{recordCodeLoad, loadNameAt + 6}, [6]uint64{4: 4}, []byte("f\x00code"),
	} {
		data, _ = binary.Append(data, binary.BigEndian, field)
	}
	sample.Expect(t, dumpFormat.Load(t, object.Source{Data: data}), map[uint64]string{3: "f", 4: "0x4"})
}

func TestLinesOfV8(t *testing.T) {
	const name = "JS:*sum /a.js:1:9"
	for what, debugInfo := range map[string][]byte{
		"behind an ELF header": lines(0x5000, 0x40, "/a.js", "/a.js"),
		"without one":          lines(0x5000, 0, "/a.js", "/a.js"),
		"with stray bytes":     lines(0x5000, 0x40, "\x80\x01\x00\x00x", "\x80\x01\x00\x00x"),
	} {
		t.Run(what, func(t *testing.T) {
			data := slices.Concat(header(v8Padding), debugInfo, load(name, 0x5000, code))
			file := dumpFormat.Load(t, object.Source{Data: data})
			sample.Expect(t, file, map[uint64]string{3: name + " a.js:3", 4: name + " a.js:5"})
		})
	}
}

func TestCutOffDumpKeepsItsWholeRecords(t *testing.T) {
	cut := sample.Lookup(t, dumpFormat.Load(t, object.Source{Data: plainDump[:len(plainDump)-1]}), 16, 24)
	if len(cut.Locations[0].Calls) != 1 || cut.Locations[1].HasFunc || len(cut.Problems) != 1 {
		t.Errorf("got %+v", cut)
	}
	padded := sample.Lookup(t, dumpFormat.Load(t, object.Source{Data: slices.Concat(plainDump, make([]byte, 99))}), 24)
	if len(padded.Problems) != 0 {
		t.Errorf("got %+v", padded)
	}
}

const perfMapText = "\uFEFF7f3a10004000 80 JS:*sum a.js:3:19\r\nnot an entry\n0x7f3a10001000 0x10 py::run:/b.py\n7f00000 8 last"

func TestPerfMap(t *testing.T) {
	sample.Expect(t, mapFormat.Load(t, object.Source{Data: []byte(perfMapText)}), map[uint64]string{
		0: "JS:*sum a.js:3:19", 0x7f: "JS:*sum a.js:3:19", 0x80: "py::run:/b.py", 0x97: "last", 0x98: "0x98",
	})
	for _, text := range []string{"", "1 2 3", "a b c", "7f3a10004000 80", "MODULE Linux x86"} {
		if SniffMap([]byte(text)) {
			t.Errorf("%q is taken for a perf map", text)
		}
	}
}

func FuzzJITDump(f *testing.F) {
	fromV8 := slices.Concat(header(v8Padding), lines(0x5000, 0x40, "\x80", "\x80"), load("JS:f a:1:1", 0x5000, code))
	dumpFormat.Fuzz(f, nil, plainDump, fromV8)
}

func FuzzPerfMap(f *testing.F) { mapFormat.Fuzz(f, nil, []byte(perfMapText)) }
