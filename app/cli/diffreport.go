package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"slices"

	"tokay/model"
	"tokay/model/analysis/diff"
)

type diffRow struct {
	Name        string  `json:"name"`
	Library     string  `json:"library"`
	SelfBefore  float64 `json:"selfBefore"`
	SelfAfter   float64 `json:"selfAfter"`
	TotalBefore float64 `json:"totalBefore"`
	TotalAfter  float64 `json:"totalAfter"`
	SelfNoise   bool    `json:"selfNoise"`
	TotalNoise  bool    `json:"totalNoise"`
}

func (f *diffFlags) results(sides [2]*opened, times *diff.Comparison, rows []diff.Row) results {
	rows = slices.Clone(rows)
	if f.order.String() == "total" {
		slices.SortStableFunc(rows, func(a, b diff.Row) int { return cmp.Compare(math.Abs(b.Total.Delta()), math.Abs(a.Total.Delta())) })
	}
	if f.style == (styleFlags{}) {
		rows = slices.DeleteFunc(rows, func(row diff.Row) bool { return row.Self.Delta() == 0 && row.Total.Delta() == 0 })
	}
	rows = limited(rows, f.limit.value(f.style))
	list := make([]diffRow, len(rows))
	for i, row := range rows {
		self, total := row.Self, row.Total
		list[i] = diffRow{row.Function.Name, row.Function.Library, self.Before, self.After, total.Before, total.After, self.Noise, total.Noise}
	}
	header := []string{">Self before", ">After", ">Change", "", ">Total before", ">After", ">Change", "", "Library", "Function"}
	if f.style.csv {
		header = []string{
			"Self before", "Self after", "Self change", "Self noise", "Total before", "Total after", "Total change", "Total noise",
			"Library", "Function",
		}
	}
	changes := tableOf(rows, header, func(row diff.Row) []string {
		return slices.Concat(f.cells(row.Self), f.cells(row.Total), []string{origin(row.Function), row.Function.Name})
	})
	return results{list, changes, func(w *bufio.Writer) {
		writeTotals(w, sides, times)
		if len(rows) == 0 {
			writeLine(w, "No function changed.")
			return
		}
		changes.writeText(w)
		writeLine(w, "")
		writeParagraph(w, "", noiseMark+" is within sampling noise. "+diff.NoiseRule)
	}}
}

const noiseMark = "~"

func (f *diffFlags) cells(change diff.Change) []string {
	figure := number
	if f.shares {
		figure = func(share float64) string { return percent(share, 1) }
	}
	cells := []string{figure(change.Before), figure(change.After), figure(change.Delta()), ""}
	if change.Delta() > 0 {
		cells[2] = "+" + cells[2]
	}
	if change.Noise && change.Delta() != 0 {
		cells[3] = noiseMark
	}
	return cells
}

func writeTotals(w *bufio.Writer, sides [2]*opened, times *diff.Comparison) {
	unit := "ms"
	if times.Unit == model.UnitBytes {
		unit = "bytes"
	}
	for i, total := range []float64{times.Total.Before, times.Total.After} {
		side := sides[i]
		threads := "all threads"
		if len(side.query.Threads) > 0 {
			var names []string
			for _, index := range side.query.Threads {
				names = append(names, fmt.Sprintf("thread %d (%s)", index, side.Profile.Threads[index].Name))
			}
			threads = someOf(names)
		}
		writeLine(w, fmt.Sprintf("%-7s %s %s in %s of %s", []string{"Before", "After"}[i], number(total), unit, threads, side.document.Input))
	}
	verdict := growth(times.Total)
	if times.Total.Noise && times.Total.Delta() != 0 {
		verdict += ", within sampling noise"
	}
	writeLine(w, "Change  "+verdict)
	writeLine(w, "")
}

func growth(total diff.Change) string {
	if math.IsInf(total.Percent(), 0) {
		return "+" + number(total.After) + " from nothing"
	}
	return fmt.Sprintf("%+.1f%%", total.Percent())
}
