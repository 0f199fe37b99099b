package macho

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"iter"
	"slices"
	"strings"
	"testing"

	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/sample"
)

var format = sample.Format{Identify: Identify, Open: Open}

// folder gives the candidates for each recorded path.
type folder map[string][][]byte

func (f folder) Find(path, _ string) iter.Seq[object.Source] {
	var found []object.Source
	for _, data := range f[path] {
		found = append(found, object.Source{Data: data})
	}
	return slices.Values(found)
}

func load(t *testing.T, data []byte, finder object.Finder) *file {
	t.Helper()
	return format.Load(t, object.Source{Data: data, Finder: finder}).(*file)
}

func fat(wide bool, parts ...[]byte) []byte {
	const headerSize = 256
	header, magic := []uint32{}, uint32(fatMagic)
	var body []byte
	for _, part := range parts {
		offset, size := uint32(headerSize+len(body)), uint32(len(part))
		row := []uint32{0, 0, offset, size, 0}
		if wide {
			row, magic = []uint32{0, 0, 0, offset, 0, size, 0, 0}, fatMagic64
		}
		header, body = append(header, row...), append(body, part...)
	}
	data, _ := binary.Append(nil, binary.BigEndian, append([]uint32{magic, uint32(len(parts))}, header...))
	return slices.Concat(data, make([]byte, headerSize-len(data)), body)
}

func withSubtype(data []byte, subtype uint32) []byte {
	binary.LittleEndian.PutUint32(data[8:], subtype)
	return data
}

// The figures in this file are those of llvm-objdump and llvm-dwarfdump.
func TestSlices(t *testing.T) {
	const intel, arm = "4C4C44B855553144A1D591F3A9F545BD0", "4C4C44EB55553144A152D44E65E3C56C0"
	want := []string{"0 x86_64 " + intel, "2 x86_64h " + intel, "3 arm64 " + arm, "4 arm64e " + arm}
	for _, wide := range []bool{false, true} {
		data := fat(wide, sample.Read(t, "macos-x86_64"), []byte("\xfe\xed\xfa\xce for PowerPC"),
			withSubtype(sample.Read(t, "macos-x86_64"), 8), sample.Read(t, "macos-arm64"),
			withSubtype(sample.Read(t, "macos-arm64"), 0x80000002))
		infos, err := Identify(bytes.NewReader(data), int64(len(data)))
		var got []string
		for _, info := range infos {
			got = append(got, fmt.Sprint(info.Slice, " ", info.Arch, " ", info.ID))
		}
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
		sample.Expect(t, format.Load(t, object.Source{Data: data, Slice: 2}), map[uint64]string{0x730: "plain"})
		sample.Expect(t, format.Load(t, object.Source{Data: data, Slice: 3}), map[uint64]string{0x730: "standard"})
	}
	class := []byte("\xca\xfe\xba\xbe\x00\x00\x00\x34 is how a Java class starts")
	if _, err := Identify(bytes.NewReader(class), int64(len(class))); err == nil {
		t.Error("identified a Java class")
	}
}

func TestDWARF(t *testing.T) {
	for _, build := range []string{"macos-x86_64", "macos-arm64"} {
		t.Run(build, func(t *testing.T) {
			dsym := load(t, sample.Read(t, build+".dwarf"), nil)
			sample.AgreesWithLLVM(t, dsym, build)
			if info := dsym.Info(); info.HasCode || info.Detail != object.DebugInfo || dsym.Code(0x5a0, 4) != nil {
				t.Errorf("the dSYM file is %+v", info)
			}
			objects := fat(false, sample.Read(t, "macos-arm64.o"), sample.Read(t, "macos-x86_64.o"))
			sample.AgreesWithLLVM(t, load(t, sample.Read(t, build), folder{build + ".o": {[]byte("junk"), objects}}), build)
		})
	}
}

func member(name string, data []byte) []byte {
	return append(fmt.Appendf(nil, "%-48s%-10d`\n%s", name, len(data), data), "\n"[:len(data)%2]...)
}

func TestDebugMapIntoArchives(t *testing.T) {
	program := bytes.ReplaceAll(sample.Read(t, "macos-arm64"), []byte("macos-arm64.o"), []byte("lib.a(part.o)"))
	part, other := sample.Read(t, "macos-arm64.o"), []byte("odd")
	for name, members := range map[string][]byte{
		"BSD":       slices.Concat(member("part.o", other), member("#1/8", append([]byte("part.o\x00\x00"), part...))),
		"GNU":       slices.Concat(member("/", other), member("part.o/", part)),
		"GNU, long": slices.Concat(member("//", []byte("first.o/\npart.o/\n")), member("/0", other), member("/9", part)),
	} {
		t.Run(name, func(t *testing.T) {
			sample.AgreesWithLLVM(t, load(t, program, folder{"lib.a": {append([]byte(archiveMagic), members...)}}), "macos-arm64")
		})
	}
}

func TestChangedOrMissingObjectLeavesTheSymbols(t *testing.T) {
	changed := sample.Read(t, "macos-arm64.o")
	table := load(t, changed, nil).symbolTable()
	for entry := range table.all() {
		if table.name(entry) == "_leaf" {
			entry[8] += 4 // as if plain had grown
		}
	}
	for _, finder := range []object.Finder{nil, folder{}, folder{"macos-arm64.o": {changed}}} {
		f := load(t, sample.Read(t, "macos-arm64"), finder)
		sample.Expect(t, f, map[uint64]string{0x6d4: "plain"})
		if problems := sample.Lookup(t, f, 0x6d4).Problems; len(problems) != 1 || !strings.Contains(problems[0], "macos-arm64.o") {
			t.Errorf("the problems are %q", problems)
		}
	}
}

func TestSymbolsAndStubs(t *testing.T) {
	sample.Expect(t, load(t, sample.Read(t, "macos-x86_64"), nil), map[uint64]string{
		0x10: "0x10", 0x650: "hidden(int)", 0x7da: "main", 0x7db: "0x7db", 0x7dc: "imported(int)@plt", 0x3010: "0x3010",
	})
}

func TestStrippedBinary(t *testing.T) {
	f := load(t, sample.Read(t, "macos-x86_64"), nil)
	delete(f.commands, cmdSymbolTable)
	f.info.Detail = object.Exports
	sample.Expect(t, f, map[uint64]string{
		0x5a0: "geometry::Path::length() const", 0x660: "fun_650", 0x74f: "leaf", 0x751: "fun_750", 0x790: "fast",
	})
	older := load(t, sample.Read(t, "macos-x86_64"), nil)
	delete(older.commands, cmdSymbolTable)
	delete(older.commands, cmdFunctionStarts)
	sample.Expect(t, older, map[uint64]string{0x660: "fun_650"})
}

func TestImage(t *testing.T) {
	const armCompact = 0x678 - 0x648 + 0x6fc - 0x6ec
	for name, want := range map[string]object.Unwind{
		"macos-x86_64": {Text: 0x23b + 0x6 + 0x1a, Compact: 0x23b},
		"macos-arm64":  {Text: 0x20c + 0xc + 0x24, Compact: armCompact, EHFrame: 0x20c - armCompact},
	} {
		if got := load(t, sample.Read(t, name), nil).Unwind(); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
	f := load(t, sample.Read(t, "macos-x86_64"), nil)
	if !f.StartsThread(0x7b0) || f.StartsThread(0x790) || f.Base() != 1<<32 {
		t.Error("the entry point or the base is wrong")
	}
	if code := f.Code(0x7da, 16); !bytes.Equal(code, []byte{0xc3}) {
		t.Errorf("the code ends in % x, want a return", code)
	}
}

func FuzzMachO(f *testing.F) {
	finder := folder{"macos-x86_64.o": {sample.Read(f, "macos-x86_64.o")}}
	format.Fuzz(f, finder, sample.Read(f, "macos-x86_64"), fat(true, sample.Read(f, "macos-arm64.dwarf")))
}

func FuzzExportTrie(f *testing.F) {
	f.Add([]byte("\x00\x02_a\x00\x0a_b\x00\x00\x02\x00\x10\x00"))
	f.Fuzz(func(t *testing.T, trie []byte) {
		if exports := readExportTrie(trie); len(exports) > len(trie) {
			t.Errorf("%d exports in %d bytes", len(exports), len(trie))
		}
	})
}

func FuzzArchive(f *testing.F) {
	f.Add(slices.Concat([]byte(archiveMagic), member("//", []byte("a.o/\n")), member("/0", nil), member("#1/3", []byte("a.o!"))))
	f.Fuzz(func(t *testing.T, archive []byte) {
		for _, data := range objectsIn(archive, "a.o") {
			if !bytes.Contains(archive, data) {
				t.Error("a member is not part of its archive")
			}
		}
	})
}
