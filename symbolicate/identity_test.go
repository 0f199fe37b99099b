package symbolicate

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"testing"

	"tokay/model"
)

// locateAll names every address that a small library could have, as if a profile had sampled them all.
func locateAll(t *testing.T, file string) []model.Location {
	t.Helper()
	lib := &model.Lib{Addresses: make([]model.Address, 0x1000)}
	for i := range lib.Addresses {
		lib.Addresses[i].Value = uint64(i)
	}
	result := fixed(t, lib, Fix{File: file})
	if result.Names == nil || len(result.Problems) > 0 {
		t.Fatal(result.Status, result.Problems)
	}
	return result.Names.Locations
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

func TestLookupAnswersAnAddressAlikeWhateverElseIsAsked(t *testing.T) {
	const file = "testdata/twins/dwarf.so"
	var addresses []uint64
	for _, location := range locateAll(t, file) {
		if len(location.Calls) > 1 {
			addresses = append(addresses, location.Address)
		}
	}
	everything := make([]uint64, 0x1000)
	for i := range everything {
		everything[i] = uint64(i)
	}
	all, _, err := Lookup(t.Context(), file, "", everything)
	if err != nil || len(addresses) == 0 {
		t.Fatal(err, addresses)
	}
	for _, address := range addresses {
		alone, _, err := Lookup(t.Context(), file, "", []uint64{address})
		if err != nil {
			t.Fatal(err)
		}
		wantEqual(t, alone[0], all[address])
	}
}
