package dwarf

import (
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"path"
	"slices"
	"testing"

	"tokay/model"
)

const (
	cases   = "../../../testdata/cases/"
	samples = "../elf/testdata/"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func openELF(t testing.TB, path string) *elf.File {
	f := must(elf.Open(path))
	t.Cleanup(func() { f.Close() })
	return f
}

// sectionData returns a section's plain bytes, or nothing.
func sectionData(f *elf.File, name string) []byte {
	if s := f.Section(name); s != nil {
		return must(s.Data())
	}
	return nil
}

func textAddresses(f *elf.File) []uint64 {
	text := f.Section(".text")
	addresses := make([]uint64, text.Size)
	for i := range addresses {
		addresses[i] = text.Addr + uint64(i)
	}
	return addresses
}

// plainLookup decodes every entry and every row with debug/dwarf, and takes no short cut.
type plainLookup struct {
	*dwarf.Data
	codeStart uint64
	chains    map[uint64][]model.Call
}

func (p *plainLookup) name(e *dwarf.Entry) (short string) {
	for e != nil {
		for _, attribute := range []dwarf.Attr{dwarf.AttrLinkageName, 0x2007} {
			if linkage, ok := e.Val(attribute).(string); ok {
				return linkage
			}
		}
		if short == "" {
			short, _ = e.Val(dwarf.AttrName).(string)
		}
		next, ok := e.Val(dwarf.AttrAbstractOrigin).(dwarf.Offset)
		if !ok {
			if next, ok = e.Val(dwarf.AttrSpecification).(dwarf.Offset); !ok {
				break
			}
		}
		r := p.Reader()
		r.Seek(next)
		e = must(r.Next())
	}
	return short
}

func (p *plainLookup) addScope(e *dwarf.Entry, files []*dwarf.LineFile, owned map[uint64]bool) {
	for _, span := range must(p.Ranges(e)) {
		for address := span[0]; address < span[1] && span[0] >= p.codeStart; address++ {
			chain := p.chains[address]
			if e.Tag == dwarf.TagSubprogram && chain == nil {
				owned[address] = true
			} else if e.Tag == dwarf.TagSubprogram || !owned[address] {
				continue
			}
			if file, known := e.Val(dwarf.AttrCallFile).(int64); known {
				caller := &chain[len(chain)-1]
				caller.File = files[file].Name
				caller.Line = int32(e.Val(dwarf.AttrCallLine).(int64))
			}
			p.chains[address] = append(chain, model.Call{RawName: p.name(e)})
		}
	}
}

func (p *plainLookup) addUnit(r *dwarf.Reader, unit *dwarf.Entry) {
	lines := must(p.LineReader(unit))
	owned := map[uint64]bool{}
	for depth := 1; depth > 0 && unit.Children; {
		e := must(r.Next())
		if e.Tag == dwarf.TagSubprogram || e.Tag == dwarf.TagInlinedSubroutine {
			p.addScope(e, lines.Files(), owned)
		}
		if e.Children {
			depth++
		} else if e.Tag == 0 {
			depth--
		}
	}
	var row dwarf.LineEntry
	for previous, start := (dwarf.LineEntry{EndSequence: true}), uint64(0); lines != nil && lines.Next(&row) == nil; previous = row {
		if previous.EndSequence {
			start = row.Address
			continue
		}
		for address := previous.Address; address < row.Address && start >= p.codeStart; address++ {
			if chain := p.chains[address]; owned[address] {
				chain[len(chain)-1].File, chain[len(chain)-1].Line = previous.File.Name, int32(previous.Line)
			}
		}
	}
}

func spell(chain []model.Call) []string {
	var calls []string
	for _, call := range chain {
		calls = append(calls, fmt.Sprint(call.RawName, " ", path.Base(call.File), ":", call.Line))
	}
	return calls
}

func TestLookupAgreesWithStandardLibrary(t *testing.T) {
	for _, name := range []string{
		cases + "dwarf4/symbols/libxul.so", cases + "dwarf4/symbols/libnss3.so", cases + "dwarf5/symbols/libxul.so",
		cases + "dwarf5/symbols/libnss3.so", cases + "rust-v0/symbols/libwebrender.so", cases + "nonpie/symbols/firefox",
		samples + "gcc-lto.so", samples + "clang-lto.so", samples + "dwarf2.so", samples + "ppc64-be.so",
	} {
		t.Run(name, func(t *testing.T) {
			f := openELF(t, name)
			addresses := textAddresses(f)
			plain := plainLookup{must(f.DWARF()), addresses[0], map[uint64][]model.Call{}}
			r := plain.Reader()
			for unit := must(r.Next()); unit != nil; unit = must(r.Next()) {
				plain.addUnit(r, unit)
			}
			file := File{
				Section:   func(name string) Section { return Section{Data: sectionData(f, ".debug_"+name)} },
				BigEndian: f.ByteOrder == binary.BigEndian, CodeStart: addresses[0],
			}
			locations, problems, err := file.Lookup(t.Context(), addresses)
			if err != nil || problems != nil || len(plain.chains) == 0 {
				t.Fatal(err, problems, len(plain.chains))
			}
			for i, l := range locations {
				got, want := spell(l.Calls), spell(plain.chains[addresses[i]])
				if l.HasFunc != (want != nil) || l.HasFunc && !slices.Equal(got, want) {
					t.Fatalf("%#x: got %q, want %q", addresses[i], got, want)
				}
			}
		})
	}
}
