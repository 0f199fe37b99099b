package dwarf

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"tokay/model"
)

// The layouts of the hand-made units below. Each function covers 0x10 to 0x20.
var layouts = []byte{
	1, 0x11, 1, 0, 0, // a unit that does not say where its code is
	2, tagSubprogram, 1, 0x11, byte(formAddr), 0x12, byte(formData1), 0x03, byte(formString), 0x31, byte(formRef1), 0, 0,
	3, tagInlinedSubroutine, 1, 0x11, byte(formAddr), 0x12, byte(formData1), 0x03, byte(formString), 0, 0,
	4, tagSubprogram, 0, 0x11, byte(formAddr), 0x12, byte(formData1), 0x03, byte(formString), 0x6e, byte(formString), 0, 0,
	0,
}

const firstChild = 12 // after the header and the root

var (
	selfReferringFunction = []byte{2, 0x10, 0, 0, 0, 0x10, 'f', 0, firstChild}
	inlinedCall           = []byte{3, 0x10, 0, 0, 0, 0x10, 'g', 0}
)

func unitOf(entries ...[]byte) []byte {
	body := slices.Concat([]byte{4, 0, 0, 0, 0, 0, 4, 1}, slices.Concat(entries...))
	return append(binary.LittleEndian.AppendUint32(nil, uint32(len(body))), body...)
}

func lookupIn(t *testing.T, info Section) ([]model.Call, string) {
	f := File{Section: func(name string) Section { return map[string]Section{"info": info, "abbrev": {Data: layouts}}[name] }}
	locations, problems, err := f.Lookup(t.Context(), []uint64{0x18})
	if err != nil {
		t.Fatal(err)
	}
	return locations[0].Calls, strings.Join(problems, " ")
}

func TestCyclicReferenceEnds(t *testing.T) {
	if calls, _ := lookupIn(t, Section{Data: unitOf(selfReferringFunction)}); len(calls) != 1 || calls[0].Name != "f" {
		t.Errorf("got %+v", calls)
	}
}

func TestShortNameStandsInForAnUnreadableOne(t *testing.T) {
	for linkage, want := range map[string]string{"_Z1fi": "f(int)", "_Z99f": "f", "__GI_f": "f", "other": "other"} {
		function := slices.Concat([]byte{4, 0x10, 0, 0, 0, 0x10, 'f', 0}, []byte(linkage), []byte{0})
		if calls, _ := lookupIn(t, Section{Data: unitOf(function)}); !slices.Equal(calls, []model.Call{{Name: want, RawName: linkage}}) {
			t.Errorf("got %+v, want %s", calls, want)
		}
	}
}

func TestFirstOfFoldedFunctionsWins(t *testing.T) {
	second := []byte{2, 0x10, 0, 0, 0, 0x10, 'h', 0, 0}
	if calls, _ := lookupIn(t, Section{Data: unitOf(selfReferringFunction, []byte{0}, second, inlinedCall)}); len(calls) != 1 || calls[0].Name != "f" {
		t.Errorf("got %+v", calls)
	}
}

func TestInlineDepthIsLimited(t *testing.T) {
	calls, _ := lookupIn(t, Section{Data: unitOf(selfReferringFunction, bytes.Repeat(inlinedCall, 100_000))})
	if len(calls) != 1+maxInlineDepth {
		t.Errorf("got %d calls", len(calls))
	}
}

func TestDamagedUnitCostsOnlyItself(t *testing.T) {
	calls, problems := lookupIn(t, Section{Data: slices.Concat(unitOf([]byte{99}), unitOf(selfReferringFunction, inlinedCall))})
	if len(calls) != 2 || !strings.Contains(problems, "damaged in the unit at offset 0x0") {
		t.Errorf("got %+v and %q", calls, problems)
	}
}

func deflated(data []byte) Section {
	var packed bytes.Buffer
	w := zlib.NewWriter(&packed)
	must(w.Write(data))
	w.Close()
	return Section{Data: packed.Bytes(), Compression: Zlib, Size: uint64(len(data))}
}

func TestInflatingStopsAtTheLastNeededUnit(t *testing.T) {
	info := deflated(append(unitOf(selfReferringFunction), make([]byte, 4*inflateStep)...))
	info.Data = info.Data[:len(info.Data)-20]
	if calls, problems := lookupIn(t, info); len(calls) != 1 || problems != "" {
		t.Errorf("got %+v and %q", calls, problems)
	}
}

func TestReadingAheadFindsAUnitWhereverItLies(t *testing.T) {
	addresses := make([]uint64, manyAddresses)
	for i := range addresses {
		addresses[i] = uint64(i)
	}
	for _, others := range []int{0, unitsAhead - 1, unitsAhead, 5 * unitsAhead} {
		empty := bytes.Repeat(unitOf([]byte{0}), others)
		info := deflated(slices.Concat(empty, unitOf(selfReferringFunction), empty))
		f := File{Section: func(name string) Section { return map[string]Section{"info": info, "abbrev": {Data: layouts}}[name] }}
		locations, problems, err := f.Lookup(t.Context(), addresses)
		if err != nil || len(problems) > 0 {
			t.Fatal(err, problems)
		}
		for address, location := range locations {
			isInFunction := address >= 0x10 && address < 0x20
			if isInFunction != (len(location.Calls) == 1) {
				t.Errorf("behind %d units, %#x has the calls %+v", others, address, location.Calls)
			}
		}
	}
}

func TestFalseSizeIsRefused(t *testing.T) {
	info := deflated(unitOf(selfReferringFunction))
	info.Size = 1 << 30
	if calls, problems := lookupIn(t, info); calls != nil || !strings.Contains(problems, "past the limit") {
		t.Errorf("got %+v and %q", calls, problems)
	}
}

func TestJoinPath(t *testing.T) {
	for _, c := range [][3]string{
		{"/src", "a.c", "/src/a.c"}, {"/src/", "a.c", "/src/a.c"}, {"/src", "/usr/a.h", "/usr/a.h"}, {"", "a.c", "a.c"},
		{`C:\src`, "a.c", `C:\src\a.c`}, {"/src", "C:/a.c", "C:/a.c"}, {"/src", `\\host\a.c`, `\\host\a.c`},
	} {
		if got := joinPath(c[0], c[1]); got != c[2] {
			t.Errorf("%q: got %q", c, got)
		}
	}
}
