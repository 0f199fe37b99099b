package ui

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"tokay/internal/app/report"
)

// In shop, which is of a release build, main calls Cache<Order>::find for 60 ms, the script pay(3, -70000, 2.5, true)
// for 2 ms, and Cache<Invoice>::find for 38 ms. The measure "checkout" lasts from 10 to 90 ms, and "validate" to 40.
const shop = "testdata/shop.json"

func TestShortNamesAreToldApartAndCopiedInFull(t *testing.T) {
	r := newRig(t)
	r.load(shop)
	const full = "shop::Cache<shop::Order>::find(int)"
	if got := r.selected("Function"); got != "shop::Cache::find · Order" {
		t.Errorf("the heaviest row reads %q", got)
	}
	r.wantText(r.currentTable().SelectedText(), full)
	r.wantText(r.sheetText(), full)
	r.hoverFor(&r.currentTable().Surface, full)

	address := report.SearchfoxURL(r.profile().Snapshot().Profile, r.profile().Result().Function())
	r.wantText(address.String(), "/search?q=shop%3A%3ACache%3A%3Afind")

	r.write("S")
	if rows := allRows(r.currentTable()); len(rows) != 1 || r.selected("Self") != "60" {
		t.Errorf("focused on self, the rows are %q", rows)
	}
}

func TestTheLegendFollowsTheColours(t *testing.T) {
	r := newRig(t)
	r.load(shop)
	for _, title := range []string{"Flame Graph", "Stack Chart"} {
		r.choose("View", title)
		r.wantText(strings.Join(strings.Fields(r.labelText()), " "), "app libshop.so a.js")
		r.choose("View", "Colour by Library")
		if legend := r.labelText(); strings.Contains(legend, "libshop.so ") || !strings.Contains(legend, "Other") {
			t.Errorf("by category, the labels of the %s are %q", title, legend)
		}
		r.choose("View", "Colour by Library")
	}
}

func TestTheStackChartShowsMeasuresArgumentsAndSameWidths(t *testing.T) {
	r := newRig(t)
	r.load(shop)
	r.choose("View", "Stack Chart")
	pane := &r.focusedPane().Surface
	_, outerY, tip := r.hoverFor(pane, "checkout")
	r.wantText(tip, "80 ms")
	_, innerY, _ := r.hoverFor(pane, "validate")
	_, stackY, _ := r.hoverFor(pane, "main")
	if outerY >= innerY || innerY >= stackY {
		t.Errorf("the outer measure, the inner one and the root are at %v, %v and %v", outerY, innerY, stackY)
	}
	_, _, tip = r.hoverFor(pane, "pay")
	r.wantText(tip, "Arguments\n  3\n  -70000\n  2.5\n  true")

	r.tap("Same widths")
	first, _, tip := r.hoverFor(pane, "Order")
	if strings.Contains(tip, "rguments") {
		t.Errorf("a call without traced arguments has the tooltip %q", tip)
	}
	second, _, tip := r.hoverFor(pane, "pay")
	r.wantText(tip, "2 ms")
	third, _, _ := r.hoverFor(pane, "Invoice")
	if math.Abs(float64((second-first)-(third-second))) > 3 {
		t.Errorf("three stacks of the same width have their middles at %v, %v and %v", first, second, third)
	}
}

func TestRemovalStartsOnForAReleaseBuild(t *testing.T) {
	r := newRig(t)
	r.load(shop)
	r.answer = filepath.Join(t.TempDir(), "out.json")
	r.choose("File", "Export…")
	r.tap("Export…")
	thread := r.reopened(r.answer).Profile.Threads[0]
	if thread.TracedValues.Buffer != "" || thread.Samples.Arguments != nil {
		t.Error("the traced arguments were exported")
	}
}
