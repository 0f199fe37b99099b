package object

import (
	"slices"
	"testing"
)

func TestPartsBelongToTheirFunctions(t *testing.T) {
	const diskFile, netFile = 1, 2
	// Symbol number i lies at 16*(i+1), and want holds the Start that it gets.
	for name, test := range map[string]struct {
		symbols []Symbol
		want    []uint64
	}{
		"a global with parts": {
			[]Symbol{{Name: "f.cold", File: diskFile}, {Name: "f.part.0", File: diskFile}, {Name: "f"}},
			[]uint64{0, 0, 0},
		},
		"statics with parts": {
			[]Symbol{{Name: "f.cold", File: netFile}, {Name: "f", File: diskFile}, {Name: "f", File: netFile}},
			[]uint64{48, 32, 48},
		},
		"specialised statics": {
			[]Symbol{{Name: "f.isra.0", File: diskFile}, {Name: "f.isra.0", File: netFile}, {Name: "f.isra.0.cold", File: netFile}},
			[]uint64{16, 32, 32},
		},
		"renamed statics":   {[]Symbol{{Name: "f.lto_priv.0"}, {Name: "f.lto_priv.1"}}, []uint64{16, 32}},
		"a chained part":    {[]Symbol{{Name: "f"}, {Name: "f", IsPart: true}}, []uint64{0, 0}},
		"two destructors":   {[]Symbol{{Name: "_ZN1AD0Ev"}, {Name: "_ZN1AD2Ev"}}, []uint64{0, 0}},
		"overloads of D":    {[]Symbol{{Name: "_D1a1fFiZv"}, {Name: "_D1a1fFdZv"}}, []uint64{16, 32}},
		"stubs of one name": {[]Symbol{{Name: "f@plt"}, {Name: "f@plt"}}, []uint64{0, 0}},
	} {
		var addresses, got []uint64
		for i := range test.symbols {
			test.symbols[i].Address = uint64(16 * (i + 1))
			test.symbols[i].Size = 16
			addresses = append(addresses, test.symbols[i].Address)
		}
		table := NewTable(test.symbols, nil)
		table.Files = []string{"disk.c", "net.c"}
		for _, address := range addresses {
			answer, err := table.Answer(t.Context(), []uint64{address}, nil)
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, answer.Locations[0].Calls[0].Defined.Start)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
