package jit

import (
	"slices"
	"testing"

	"tokay/model"
	"tokay/symbolicate/internal/object"
	"tokay/symbolicate/internal/sample"
)

// stamped gives a record a time.
func stamped(time uint64, record []byte) []byte {
	copy(record[timeAt:], sample.Fields(time))
	return record
}

var (
	// Each function has 8 bytes. The last one moves from 0x5000 to 0x6000.
	reusingDump = slices.Concat(header(0),
		stamped(10, load("first", 0x5000, code)),
		stamped(20, load("second", 0x5000, code)),
		stamped(30, record(recordCodeMove, 1, 1, uint64(0x6000), uint64(0x5000), uint64(0x6000), uint64(8), uint64(0))))
	reusingMap = []byte("50000 8 first\n50004 8 second\n60000 8 same\n60000 8 same\n")
)

func sampledAt(address, first, last uint64) Sampled {
	return Sampled{Address: address, When: model.ClockSpan{First: first, Last: last}}
}

func wantPlaces(t *testing.T, file object.File, want map[Sampled]Placed) {
	t.Helper()
	for sampled, place := range want {
		got := file.(File).Place(t.Context(), []Sampled{{Address: 1}, sampled})
		if got[1] != place {
			t.Errorf("%+v is placed as %+v, and not as %+v", sampled, got[1], place)
		}
	}
}

func TestDumpPlacesAnAddressByItsTime(t *testing.T) {
	dump, _ := OpenDump(object.Source{Data: reusingDump})
	wantPlaces(t, dump, map[Sampled]Placed{
		sampledAt(0x5002, 11, 19): {Relative: 2, Found: true},
		sampledAt(0x5002, 21, 25): {Relative: 10, Found: true},
		sampledAt(0x6002, 31, 31): {Relative: 10, Found: true},
		sampledAt(0x5002, 11, 25): {Reused: true},
		sampledAt(0x5002, 0, 0):   {Reused: true},
		sampledAt(0x5002, 1, 9):   {},
		sampledAt(0x5008, 11, 19): {},
	})
}

func TestMapPlacesAnAddressThatHadOneName(t *testing.T) {
	perfMap, _ := OpenMap(object.Source{Data: reusingMap})
	wantPlaces(t, perfMap, map[Sampled]Placed{
		sampledAt(0x50001, 0, 0): {Relative: 1, Found: true},
		sampledAt(0x50005, 5, 5): {Reused: true},
		sampledAt(0x50009, 0, 0): {Relative: 13, Found: true},
		sampledAt(0x60001, 0, 0): {Relative: 25, Found: true},
	})
}

// A place that is found must lie in one of the file's functions.
func FuzzPlace(f *testing.F) {
	f.Add(reusingDump, uint64(0x5002))
	f.Add(reusingMap, uint64(0x50001))
	f.Fuzz(func(t *testing.T, data []byte, address uint64) {
		file, err := OpenDump(object.Source{Data: data})
		if err != nil {
			file, err = OpenMap(object.Source{Data: data})
		}
		if err != nil {
			return
		}
		place := file.(File).Place(t.Context(), []Sampled{sampledAt(address, 11, 19)})[0]
		answer, _ := file.Lookup(t.Context(), []uint64{place.Relative})
		if place.Found && !answer.Locations[0].HasFunc {
			t.Errorf("%#x is placed at %#x, where there is no function", address, place.Relative)
		}
	})
}
