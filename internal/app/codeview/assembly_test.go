package codeview

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tokay/app"
	"tokay/model"
	"tokay/model/analysis"
)

func spell(assembly *Assembly, address uint64) string {
	row := assembly.Rows[slices.IndexFunc(assembly.Rows, func(row Instruction) bool { return row.Address == address })]
	text := fmt.Sprintf("%s%s%s @%d", row.Text, row.Target, row.TextAfter, row.Place.Line)
	for _, call := range row.Inlined {
		name, _, _ := strings.Cut(call.Name, "(")
		text += fmt.Sprintf(" %s:%d", name, call.Line)
	}
	if row.JumpsTo != model.None {
		text += fmt.Sprintf(" to %#x", assembly.Rows[row.JumpsTo].Address)
	}
	return text
}

// The expected values are those of llvm-objdump and llvm-symbolizer. No row has samples.
func TestEveryInstructionHasItsTargetItsLineAndItsInlinedCalls(t *testing.T) {
	for library, c := range map[string]struct {
		sampled uint64
		want    map[uint64]string
	}{
		"x86_64.so": {0x1310, map[uint64]string{
			0x1334: "imul ebp, ebp @12 scale:3 square:1",
			0x1337: "xor ebp, 0x5 @12 scale:3",
			0x133e: "call external@plt @13",
			0x134b: "jnz 0x1330 @11 to 0x1330",
			0x1353: "call int geometry::finish<int>(int) @15",
		}},
		"arm64.so": {0x10308, map[uint64]string{
			0x1031c: "b.lt 0x10358 @11 to 0x10358",
			0x10334: "mul w8, w8, w8 @12 scale:3 square:1",
			0x10344: "bl external@plt @13",
			0x1035c: "bl int geometry::finish<int>(int) @15",
		}},
		"embedded.so": {0x12d0, map[uint64]string{0x12e5: "mov r12, [external] @0"}},
		"windows.dll": {0x1000, map[uint64]string{
			0x1017: "mov r15, [external] @11",
			0x1024: "imul edi, edi @12 scale:3 square:1",
			0x1041: "call geometry::finish<int>(int) @15",
		}},
	} {
		o := open(t, filepath.Join("testdata", library), app.Options{}, c.sampled)
		assembly := must(o.Assembly(t.Context(), o.request("total"), 0))
		for address, want := range c.want {
			if got := spell(assembly, address); got != want {
				t.Errorf("%s at %#x: got %q, want %q", library, address, got, want)
			}
		}
	}
}

func TestAnInlinedFunctionIsToldFromTheCodeAroundIt(t *testing.T) {
	o := open(t, "testdata/x86_64.so", app.Options{}, 0x1337, 0x1334, 0x1337)
	assembly := must(o.Assembly(t.Context(), o.request("scale"), 0))
	var own, hottest []uint64
	for _, row := range assembly.Rows {
		if !row.IsForeign && row.Place.Line == 3 {
			own = append(own, row.Address)
		}
	}
	for _, row := range assembly.HotSpots {
		hottest = append(hottest, assembly.Rows[row].Address)
	}
	if !slices.Equal(own, []uint64{0x1334, 0x1337}) || !slices.Equal(hottest, []uint64{0x1337, 0x1334}) {
		t.Errorf("its own code is %x, and the hot spots are %x", own, hottest)
	}
	line := analysis.SourceLine{File: o.source("scale").Recorded, Line: 3}
	if !assembly.Rows[0].IsForeign || assembly.HottestAt(line) != assembly.Hottest {
		t.Errorf("the first row is %+v, and the line leads to row %d", assembly.Rows[0], assembly.HottestAt(line))
	}
}

func TestAQuickRequestReadsNoSymbolsUntilTheyAreRemembered(t *testing.T) {
	o := open(t, "testdata/x86_64.so", app.Options{}, 0x1334)
	quick := o.request("total")
	quick.Effort = Quick
	first := must(o.Assembly(t.Context(), quick, 0))
	must(o.Assembly(t.Context(), o.request("total"), 0))
	again := must(o.Assembly(t.Context(), quick, 0))
	if !first.IsPartial || again.IsPartial {
		t.Errorf("partial at first: %t, and later: %t", first.IsPartial, again.IsPartial)
	}
	wantText(t, spell(first, 0x133e), "call 0x13a0")
	wantText(t, spell(again, 0x133e), "call external@plt")
}

func TestArrowsShareALaneOnlyWithTheSameTarget(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := make([]Instruction, rapid.IntRange(1, 40).Draw(t, "rows"))
		jumps := 0
		for i := range rows {
			rows[i].JumpsTo = max(model.None, rapid.IntRange(-len(rows), len(rows)-1).Draw(t, "target"))
			if rows[i].JumpsTo != model.None {
				jumps++
			}
		}
		arrows, lanes := layOutArrows(rows)
		if len(arrows) < jumps && lanes < maxLanes {
			t.Fatalf("%d of %d jumps are drawn, in only %d lanes", len(arrows), jumps, lanes)
		}
		for i, a := range arrows {
			for _, b := range arrows[:i] {
				apart := max(a.From, a.To) < min(b.From, b.To) || max(b.From, b.To) < min(a.From, a.To)
				if a.Lane == b.Lane && a.To != b.To && !apart {
					t.Fatalf("%+v runs into %+v", a, b)
				}
			}
		}
	})
}
