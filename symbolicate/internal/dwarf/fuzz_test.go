package dwarf

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"iter"
	"slices"
	"testing"
)

// A fuzzer's input is a file's sections, and then those of its companion, in this order.
var (
	sectionNames = []string{"info", "abbrev", "str", "str_offsets", "line", "line_str", "addr", "ranges", "rnglists", "cu_index"}
	separator    = []byte("<SECTION>")
)

func joinSections(files ...*elf.File) []byte {
	var parts [][]byte
	for _, f := range files {
		for _, name := range sectionNames {
			parts = append(parts, slices.Concat(sectionData(f, ".debug_"+name), sectionData(f, ".debug_"+name+".dwo")))
		}
	}
	return bytes.Join(parts, separator)
}

func fileOf(parts [][]byte, bigEndian bool) *File {
	return &File{BigEndian: bigEndian, Section: func(name string) Section {
		if i := slices.Index(sectionNames, name); i < len(parts) {
			return Section{Data: parts[i]}
		}
		return Section{}
	}}
}

func FuzzLookup(f *testing.F) {
	for path, companion := range map[string]string{
		samples + "dwarf2.so": "", samples + "dwarf64.so": "", samples + "clang-lto.so": "", samples + "mips-be.so": "",
		samples + "x86.so": "", samples + "supplemented.so": samples + "supplemented.sup",
		cases + "dwp/symbols/libxul.so":  cases + "dwp/symbols/libxul.so.dwp",
		cases + "dwp/symbols/libnss3.so": cases + "dwp/symbols/libnss3.so.dwp",
	} {
		files := []*elf.File{openELF(f, path)}
		if companion != "" {
			files = append(files, openELF(f, companion))
		}
		f.Add(joinSections(files...), files[0].ByteOrder == binary.BigEndian, uint32(files[0].Section(".text").Addr))
	}
	f.Fuzz(func(t *testing.T, data []byte, bigEndian bool, start uint32) {
		parts := bytes.Split(data, separator)
		file, companion := fileOf(parts, bigEndian), fileOf(parts[min(len(parts), len(sectionNames)):], bigEndian)
		file.Supplement = func() *File { return companion }
		file.Packages = slices.Values([]*File{companion})
		file.Split = func(string) iter.Seq[*File] { return file.Packages }
		addresses := make([]uint64, 64)
		for i := range addresses {
			addresses[i] = uint64(start) + 7*uint64(i)
		}
		locations, _, err := file.Lookup(t.Context(), addresses)
		if err != nil {
			t.Fatal(err) // what the guard caught
		}
		for i, l := range locations {
			if l.HasFunc && addresses[i]-l.FuncStart >= l.FuncSize {
				t.Fatalf("%#x is outside its function: %+v", addresses[i], l)
			}
		}
	})
}

func FuzzFrames(f *testing.F) {
	f.Add(sectionData(openELF(f, samples+"dwarf2.so"), ".eh_frame"), false, true)
	f.Add(sectionData(openELF(f, samples+"ppc64-be.so"), ".eh_frame"), true, true)
	f.Add(sectionData(openELF(f, samples+"thumb.so"), ".debug_frame"), false, false)
	f.Fuzz(func(t *testing.T, data []byte, bigEndian, wide bool) {
		machine := Machine{BigEndian: bigEndian, PointerSize: map[bool]uint8{false: 4, true: 8}[wide]}
		for _, frame := range append(EHFrames(data, 0x1000, machine), DebugFrames(Section{Data: data}, machine)...) {
			if frame.Size == 0 {
				t.Fatalf("empty frame %+v", frame)
			}
		}
	})
}
