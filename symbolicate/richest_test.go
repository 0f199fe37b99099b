package symbolicate

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tokay/model"
	"tokay/model/gecko"
)

// recorded returns the libraries of the profile in a folder of testdata.
func recorded(t *testing.T, name string) []model.Lib {
	t.Helper()
	file := must(os.Open(filepath.Join("testdata", name, "p.json")))
	defer file.Close()
	return must(gecko.Read(t.Context(), file, gecko.Options{})).Libs
}

// chains lists the distinct chains of names in a result. An address without a name is "?".
func chains(r *Result) []string {
	var all []string
	for _, location := range r.Names.Locations {
		chain := "?"
		for _, call := range location.Calls {
			chain = strings.TrimPrefix(chain+";"+call.Name, "?;")
		}
		all = append(all, chain)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func inEitherOrder(t *testing.T, lib *model.Lib, first, second string, want ...string) {
	t.Helper()
	wantEqual(t, chains(find(t, lib, first, second)), want)
	wantEqual(t, chains(find(t, lib, second, first)), want)
}

func TestPublicSymbolsAndTheBinaryCompleteEachOther(t *testing.T) {
	libs := recorded(t, "publics")
	const binaries, syms = "testdata/publics/binaries", "testdata/publics/syms"
	inEitherOrder(t, &libs[0], binaries, syms, "decode", "read_body", "read_header")
	inEitherOrder(t, &libs[1], binaries, syms, "pack_bits")
}

func TestInlinedCallsWin(t *testing.T) {
	lib := &recorded(t, "inlines")[0]
	const dwarf, syms = "testdata/inlines/dwarf", "testdata/inlines/syms"
	want := []string{"blend_row", "blend_row;blend_pixel", "blend_row;blend_pixel;scale_alpha"}
	inEitherOrder(t, lib, dwarf, syms, want...)
	r := find(t, lib, syms, dwarf)
	wantEqual(t, verdicts(r, byName), map[string]Verdict{"libblend.so": Used, "libblend.so.sym": Spare})
	wantEqual(t, chains(find(t, exported(lib, r.Names), syms)), want)
}

func TestExportsAreNotStretchedOverThePDBsGaps(t *testing.T) {
	r := find(t, &recorded(t, "exports")[0], "testdata/exports/symbols")
	wantEqual(t, chains(r), []string{"?", "CloseImage", "OpenImage"})
}

// symFile returns a folder with a Breakpad file for a library.
func symFile(t *testing.T, lib *model.Lib, records string) string {
	t.Helper()
	text := fmt.Sprintf("MODULE Linux x86_64 %s %s\n%s", lib.ID, lib.Name, records)
	return folder(t, map[string][]byte{lib.Name + ".sym": []byte(text)})
}

func madeUp(addresses ...uint64) *model.Lib {
	lib := &model.Lib{Name: "liba.so", ID: "9E5F0BB330344D580B9E30D338D6AB6D1"}
	for _, address := range addresses {
		lib.Addresses = append(lib.Addresses, model.Address{Value: address})
	}
	return lib
}

func TestRicherOfTwoBreakpadFilesWins(t *testing.T) {
	lib := madeUp(0x14, 0x24)
	const function = "FUNC 10 20 0 outer\n"
	inEitherOrder(t, lib, symFile(t, lib, "PUBLIC 10 0 a\n"), symFile(t, lib, "PUBLIC 10 0 a\nPUBLIC 20 0 b\n"), "a", "b")
	inEitherOrder(t, lib, symFile(t, lib, "FILE 0 a.c\n"+function+"10 20 3 0\n"),
		symFile(t, lib, "FILE 0 a.c\nINLINE_ORIGIN 0 inner\n"+function+"INLINE 0 4 0 0 20 8\n10 20 3 0\n"),
		"outer", "outer;inner")
}

func TestPlaceholdersAreNoNames(t *testing.T) {
	lib := madeUp(0x14, 0x24, 0x34, 0x44)
	r := find(t, lib, symFile(t, lib, "FUNC 10 10 0 <unknown in a.dll>\nFUNC 20 10 0 sub_400020\n"+
		"PUBLIC 30 0 <.plt ELF section in liba.so>\nPUBLIC 40 0 fun_add\n"))
	var got []string
	for _, location := range r.Names.Locations[:3] {
		got = append(got, location.Placeholder())
	}
	wantEqual(t, got, []string{"fun_10", "fun_20", "0x34"})
	wantEqual(t, chains(r), []string{"?", "fun_add"})
}

func TestBreakpadFunctionIsDefinedWhereItsOwnCodeStarts(t *testing.T) {
	lib := madeUp(0x1c, 0x2c)
	const files = "FILE 0 disk.c\nFILE 1 net.c\nFILE 2 util.h\n"
	const second = "FUNC 20 10 0 flush\n20 8 1 1\n28 8 9 2\n"
	for _, records := range []string{
		files + "FUNC 10 10 0 flush\n10 4 9 2\n14 4 1 0\n18 8 9 2\n" + second,
		files + "INLINE_ORIGIN 0 min\nFUNC 10 10 0 flush\nINLINE 0 2 0 0 10 4\n10 4 9 2\n14 c 1 0\n" + second,
	} {
		locations := find(t, lib, symFile(t, lib, records)).Names.Locations
		wantEqual(t, locations[0].Calls[0].Defined, model.Definition{File: "disk.c"})
		wantEqual(t, locations[1].Calls[0].Defined, model.Definition{File: "net.c"})
	}
}

func TestCopiesOfAFileAreReadOnce(t *testing.T) {
	files := map[string][]byte{}
	for i := range 40 {
		files[fmt.Sprint(i, "/libxul.so")] = content("dwarf5", "libxul.so")
	}
	options := Options{Paths: []string{folder(t, files)}, CacheDir: t.TempDir()}
	requests := []Request{{Lib: library(t, "dwarf5", "libxul.so")}}
	j := newJob(t.Context(), new(Session).newRun(options, requests), []int{0})
	defer j.close()
	s := must(j.settle(0))
	wantEqual(t, []int{len(s.candidates), len(s.rivals), len(j.images)}, []int{40, 0, 1 + maxCheckedBystanders})
}
