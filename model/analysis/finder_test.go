package analysis

import (
	"fmt"
	"slices"
	"testing"

	"github.com/sahilm/fuzzy"

	"tokay/model"
)

func finderOf(names ...string) *Finder {
	var list []FuncWeights
	for i, name := range names {
		list = append(list, FuncWeights{Function: &Function{Name: name, Kind: model.Native}, Weights: Weights{Total: float64(len(names) - i)}})
	}
	return NewFinder(list)
}

func found(f *Finder, pattern string, limit int) (names []string) {
	for _, match := range must(f.Find(background, pattern, limit)) {
		names = append(names, match.Function.Name)
	}
	return names
}

func TestFinderRanks(t *testing.T) {
	f := finderOf("main(Reflow*)", "RefreshLowMemory()", "DoReflowLines()", "nsBlockFrame::Reflow()", "Größe")
	expect(t, "reflow", found(f, "reflow", 9), "[nsBlockFrame::Reflow() DoReflowLines() RefreshLowMemory()]")
	expect(t, "words", found(f, "block reflow", 9), "[nsBlockFrame::Reflow()]")
	expect(t, "not ASCII", found(f, "GRÖ", 9), "[Größe]")
	expect(t, "no pattern", found(f, "", 1), "[main(Reflow*)]")
	expect(t, "letters", must(f.Find(t.Context(), "dorl", 1))[0].Matched, "[0 1 2 8]")
}

func TestFinderPutsExactAndPrefixMatchesFirstAndThenGoesByTime(t *testing.T) {
	f := finderOf(
		"PrepareAllIntervals", "DoTheLongRepaintOfAll", "Repaint", "Frame::PaintAllTheChildren", "Paints",
		"Frame::Paint", "paint", "get paint")
	expect(t, "paint", found(f, "paint", 9),
		"[paint Frame::Paint get paint Frame::PaintAllTheChildren Paints DoTheLongRepaintOfAll Repaint "+
			"PrepareAllIntervals]")
	expect(t, "with a space", found(finderOf("getPaints", "get paint"), "get  paint", 9), "[get paint getPaints]")
}

func TestSearchTakesExpressionsAndStillFindsPaths(t *testing.T) {
	fn := &Function{Name: "Paint(int, int)", Kind: model.Native, File: "/usr/include/c++/[id]/a.c", Library: "XUL"}
	for search, want := range map[string]bool{
		"/^paint$/": true, "/^aint/": false, "/int, int/": true, "/nt, x/": false, `/\.c$/`: true, "/^xul$/": true,
		"/(?-i)paint/": false, "/usr/include/": true, "/usr/incl/": false, "/c++/": true,
		"/c++/[id]/": true, "/(/": false,
	} {
		if Matcher(search)(fn) != want {
			t.Errorf("%q should match: %t", search, want)
		}
	}
}

func TestFinderMissesNothingThatTheMatcherFinds(t *testing.T) {
	var names []string
	for n := range 3000 {
		names = append(names, (&Function{Name: madeUpName(n), Kind: model.Native}).ShortName())
	}
	f := finderOf(names...)
	for _, pattern := range []string{"p", "pa", "pat", "patlay", "pat", "e1", "e12:fl", "zz", "zzz", "t"} {
		var want []string
		for _, match := range fuzzy.Find(pattern, names) {
			want = append(want, match.Str)
		}
		expect(t, pattern, slices.Sorted(slices.Values(found(f, pattern, len(names)))), fmt.Sprint(slices.Sorted(slices.Values(want))))
	}
}

func TestMatcher(t *testing.T) {
	fn := &Function{Name: "Paint", File: "gfx.cpp", Library: "XUL"}
	for search, want := range map[string]bool{"": false, "paint": true, "none, xul": true, "GFX": true, "paintgfx": false} {
		if Matcher(search)(fn) != want {
			t.Errorf("%q should match: %t", search, want)
		}
	}
}
