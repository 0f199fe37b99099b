package symbolicate

import (
	"os"
	"testing"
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
