package gotable

import (
	"slices"
	"testing"

	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/sample"
)

// smallTable is a table of Go 1.20 for 32 bits, with two functions of 16 bytes and no lines.
func smallTable(textStart int) []byte {
	const namesAt, listAt, functionsAt, functionSize = 40, 64, 20, 44
	head := sample.Fields(uint32(magic120), []byte{0, 0, 1, 4}, 2, 0, textStart, namesAt, listAt, listAt, listAt, listAt)
	names := sample.Fields("_rt0_386_linux", "main.run")
	list := sample.Fields(0, functionsAt, 16, functionsAt+functionSize, 32)
	rest := make([]byte, functionSize-8)
	return slices.Concat(head, names, list, sample.Fields(0, 0, rest, 16, len("_rt0_386_linux")+1, rest))
}

func binaryWith(entry uint64, sections ...Section) *Binary {
	return &Binary{Base: 0x400000, Entry: entry, Text: 0x1000, Sections: sections, Symbols: object.NewTable(nil, nil)}
}

func TestStartOfTheCodeIsNeverGuessed(t *testing.T) {
	const otherEntry = 0x1800
	table := Section{".gopclntab", 0x500000, smallTable(0)}
	moduleData := Section{".data", 0x600000, sample.Fields(0, 0x500000, 0x500000+40, make([]byte, 4*20), 0x401200)}
	for name, test := range map[string]struct {
		binary *Binary
		start  uint64 // of main.run, or 0
	}{
		"by the entry point":  {binaryWith(0x1000, table), 0x1010},
		"without own section": {binaryWith(0x1000, Section{".rdata", 0x500000, append(make([]byte, 64), table.Data...)}), 0x1010},
		"by the header":       {binaryWith(otherEntry, Section{".gopclntab", 0x500000, smallTable(0x401100)}), 0x1110},
		"by the module data":  {binaryWith(otherEntry, table, moduleData), 0x1210},
		"unknown":             {binaryWith(otherEntry, table), 0},
		"cut off":             {binaryWith(0x1000, Section{".gopclntab", 0x500000, table.Data[:80]}), 0},
	} {
		answer, err := test.binary.Lookup(t.Context(), []uint64{0x1014, 0x1114, 0x1214})
		var start uint64
		for _, l := range answer.Locations {
			if len(l.Calls) == 1 && l.Calls[0].Name == "main.run" {
				start = l.FuncStart
			}
		}
		if err != nil || start != test.start || (start == 0) != (len(answer.Problems) == 1) {
			t.Errorf("%s: got %+v, %v", name, answer, err)
		}
	}
}

func FuzzGoTable(f *testing.F) {
	f.Add(smallTable(0), true)
	f.Add(smallTable(0x401000), false)
	f.Fuzz(func(t *testing.T, data []byte, hasOwnSection bool) {
		section := Section{".rdata", 0x500000, data}
		if hasOwnSection {
			section.Name = ".gopclntab"
		}
		addresses := []uint64{0, 0x1000, 0x1014, 0x1020, 1<<64 - 1}
		answer, err := binaryWith(0x1000, section).Lookup(t.Context(), addresses)
		if err != nil || len(answer.Locations) != len(addresses) {
			t.Fatalf("got %+v, %v", answer, err)
		}
	})
}
