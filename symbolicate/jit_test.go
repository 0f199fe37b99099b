package symbolicate

import (
	"os"
	"testing"

	"tokay/model"
)

var jitNames = []string{"JS:*formatRow /opt/demo/cart.js:11:19", "JS:*sumPrices /opt/demo/cart.js:3:19"}

func TestJITDumpGivesNamesAndCode(t *testing.T) {
	lib := &recorded(t, "jitdump")[0]
	dump := must(os.ReadFile("testdata/jitdump/jit-4243.dump"))
	cut := find(t, lib, folder(t, map[string][]byte{lib.Name: dump[:len(dump)-1]}))
	wantEqual(t, chains(cut), jitNames)

	lib.Saved = nil
	r := find(t, lib, folder(t, map[string][]byte{"renamed": dump}))
	wantStatus(t, r, Matched, "")
	wantEqual(t, chains(r), jitNames)
	wantEqual(t, len(r.Problems), 0)
	code := must(r.Code(0x80, 0x1000))
	wantEqual(t, []any{code.Arch, len(code.Bytes), code.Bytes[0x5f]}, []any{"x86_64", 0x60, byte(0xc3)})
}

func TestPerfMapNeverMakesThingsWorse(t *testing.T) {
	lib := &recorded(t, "perfmap")[0]
	for _, text := range []string{"", "no map", "7f3a10004000 400 JS:~ofAnotherRun\n"} {
		r := find(t, lib, folder(t, map[string][]byte{lib.Name: []byte(text)}))
		wantStatus(t, r, Embedded, "names of this JIT code")
		wantEqual(t, r.Named, 2)
	}
	wantStatus(t, find(t, lib, "testdata/perfmap"), Unverified, "")
	lib.Saved = nil
	wantEqual(t, chains(find(t, lib, "testdata/perfmap")), jitNames)
}

func TestPerfMapNamesTheAddressesThatPerfRecords(t *testing.T) {
	lib := &model.Lib{Name: "perf-7.map"}
	for _, pc := range []uint64{0x7f0010, 0x7f1010, 0x7f2010} {
		lib.Addresses = append(lib.Addresses, model.Address{Value: pc, Space: model.FileOffset})
	}
	wantStatus(t, find(t, lib, t.TempDir()), Missing, "generated while it ran")

	text := "7f1000 20 draw\n7f0000 20 sum\n7f2000 20 old\n7f2000 20 new\n"
	r := find(t, lib, folder(t, map[string][]byte{lib.Name: []byte(text)}))
	locations := r.Names.Locations
	wantEqual(t, []string{locations[0].Calls[0].Name, locations[1].Calls[0].Name}, []string{"sum", "draw"})
	wantEqual(t, []any{locations[2].Placeholder(), len(r.Problems), r.Names.Settled}, []any{"0x7f2010", 1, true})
}
