package symbolicate

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"testing"

	"tokay/model"
)

// locateAll looks up every address that a small library could have.
func locateAll(t *testing.T, file string) []model.Location {
	t.Helper()
	addresses := make([]uint64, 0x1000)
	for i := range addresses {
		addresses[i] = uint64(i)
	}
	locations, problems, err := Lookup(t.Context(), file, "", addresses)
	if err != nil || len(problems) > 0 {
		t.Fatal(err, problems)
	}
	return locations
}

// functionsIn lists each distinct pair of a name and a definition.
func functionsIn(locations []model.Location, spell func(model.Definition) string) []string {
	found := map[string]bool{}
	for _, location := range locations {
		for _, call := range location.Calls {
			found[call.Name+" "+spell(call.Defined)] = true
		}
	}
	return slices.Sorted(maps.Keys(found))
}

func TestEveryCopyOfAFunctionHasItsNameAndDefinition(t *testing.T) {
	spell := func(d model.Definition) string { return fmt.Sprintf("%s:%d:%d", path.Base(d.File), d.Line, d.Column) }
	for _, file := range []string{"dwarf.so", "lto.so"} {
		wantEqual(t, functionsIn(locateAll(t, "testdata/twins/"+file), spell), []string{
			"(anonymous namespace)::Worker::run disk.cc:10:0",
			"clamp(int volatile*) common.h:1:0",
			"disk_run(int volatile*) disk.cc:13:0",
			"disk_run(int volatile*)::{lambda}::operator() disk.cc:14:14",
			"disk_run(int volatile*)::{lambda}::operator() disk.cc:14:61",
			"flush(int volatile*) disk.cc:2:0",
			"flush(int volatile*) net.cc:2:0",
			"helper(int volatile*) disk.cc:6:0",
			"net_run(int volatile*) net.cc:3:0",
		})
	}
}

func TestSymbolTableTellsNamesakesApartAndNamesAssembly(t *testing.T) {
	spell := func(d model.Definition) string { return fmt.Sprint(d.File, " ", d.Start != 0) }
	wantEqual(t, functionsIn(locateAll(t, "testdata/twins/symbols.so"), spell), []string{
		"clamp(int volatile*) disk.cc true",
		"clamp(int volatile*) net.cc true",
		"disk_run(int volatile*)  false",
		"dot  false",
		"flush(int volatile*) disk.cc true",
		"flush(int volatile*) net.cc true",
		"helper(int volatile*)  false",
		"idct  false",
		"net_run(int volatile*)  false",
		"sad  false",
	})
}
