package ui

import (
	"slices"
	"testing"

	"tokay/model/analysis"
	"tokay/ui/internal/view"
)

func TestCompareTwoProfiles(t *testing.T) {
	r := newRig(t)
	before := r.load(r.synthetic("before.json", slices.Concat(repeated(100, "main", "slow"), repeated(100, "main", "steady"))...))
	r.load(r.synthetic("after.json", slices.Concat(repeated(300, "main", "slow"), repeated(104, "main", "steady"))...))
	r.compareItems()[0].Action()
	r.settle()
	r.wantRows([]int{6, 0, 1, 2}, "slow 100 ms 300 ms +200 ms", "steady 100 ms 104 ms +4 ms", "main – – –")
	r.wantText(r.shell.Current().Subtitle(), "200 ms before, 404 ms after", "+102%")
	r.wantText(r.labelText(), "One run a side shows little")
	r.tap("Shares")
	r.wantText(r.selectedRow()[0], "50.0%")
	r.tap("Times")
	r.tap("Swap")
	r.tap("Call Tree")
	r.wantRows([]int{6, 2}, "main -204 ms", "slow -200 ms", "steady -4 ms")
	r.tap("Flame Graph")
	_, _, tip := r.hoverFor(&r.focusedPane().Surface, "slow")
	r.wantText(tip, "-200 ms")
	_, _, tip = r.hoverFor(&r.focusedPane().Surface, "steady")
	r.wantText(tip, "-4 ms, within noise")

	r.shell.Remove(before)
	if len(r.shell.Pages()) != 1 {
		t.Errorf("%d tabs are left after one side closed", len(r.shell.Pages()))
	}
}

func TestCompareTwoRanges(t *testing.T) {
	r := newRig(t)
	p := r.loadPage()
	view.MarkRange(p, analysis.Range{Start: 0, End: 30})
	items := r.compareItems()
	items[len(items)-1].Action()
	view.MarkRange(p, analysis.Range{Start: 70, End: 100})
	r.compareItems()[0].Action()
	r.settle()
	r.wantRows([]int{6, 3, 4}, "measure 30 ms 20 ms", "paint – 10 ms", "layout 30 ms –", "onFrame – 20 ms", "tick 30 ms 20 ms", "main 30 ms 30 ms")
}

func TestAComparisonTellsOfASideWithoutSamples(t *testing.T) {
	r := newRig(t)
	r.load(r.synthetic("before.json", repeated(100, "main", "old")...))
	r.load(r.synthetic("after.json", repeated(100, "main", "fresh")...))
	r.compareItems()[0].Action()
	r.settle()
	r.choose("Edit", "Search")
	r.write("fresh")
	r.wantText(r.labelText(), "“Before” has no samples")
}

func TestARefusedComparisonKeepsNoFiguresOfTheLastOne(t *testing.T) {
	r := newRig(t)
	before := r.loadMixedUnits()
	before.SelectThreads([]int{0})
	r.loadMixedUnits()
	r.compareItems()[0].Action()
	r.settle()
	r.wantText(r.shell.Current().Subtitle(), "before")

	const selectedInItsTab = 1
	before.SelectThreads([]int{1})
	r.pickFrom("run", selectedInItsTab)
	r.wantText(r.labelText(), "bytes")
	if r.shell.Current().Subtitle() != "" || r.currentTable() != nil {
		t.Errorf("the old table is still there, or its verdict: %q", r.shell.Current().Subtitle())
	}
	r.window.Canvas().Capture()

	before.SelectThreads([]int{0})
	r.pickFrom("alloc", selectedInItsTab)
	r.wantRows([]int{6}, "run")
}
