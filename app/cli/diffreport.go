package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"slices"

	"tokay/internal/app/report"
	"tokay/model/analysis/diff"
)

func (f *diffFlags) results(sides [2]*opened, times *diff.Comparison, rows []diff.Row) results {
	rows = slices.Clone(rows)
	if f.order.String() == "total" {
		slices.SortStableFunc(rows, func(a, b diff.Row) int {
			return cmp.Compare(math.Abs(b.Total.Delta()), math.Abs(a.Total.Delta()))
		})
	}
	if f.style == (styleFlags{}) {
		isUnchanged := func(row diff.Row) bool { return row.Self.Delta() == 0 && row.Total.Delta() == 0 }
		rows = slices.DeleteFunc(rows, isUnchanged)
	}
	rows = limited(rows, f.limit.value(f.style))
	list := make([]report.DiffRowJSON, len(rows))
	for i, row := range rows {
		list[i] = report.NewDiffRowJSON(row.Function, row.Self, row.Total)
		list[i].Name = f.names.inData(row.Function)
	}
	header := []string{
		">Self before", ">After", ">Change", "",
		">Total before", ">After", ">Change", "",
		"Library", "Function",
	}
	if f.style.csv {
		header = []string{
			"Self before", "Self after", "Self change", "Self noise",
			"Total before", "Total after", "Total change", "Total noise",
			"Library", "Function",
		}
	}
	changes := tableOf(rows, header, func(row diff.Row) []string {
		function := []string{origin(times.Labels(), row.Function), f.names.inTable(row.Function, f.style)}
		return slices.Concat(f.cells(row.Self), f.cells(row.Total), function)
	})
	return results{list, changes, func(w *bufio.Writer) {
		writeTotals(w, sides, times)
		if len(rows) == 0 {
			writeLine(w, "No function changed.")
			return
		}
		changes.writeText(w)
		f.names.writeNote(w)
		writeLine(w, "")
		writeParagraph(w, "", report.NoiseMark+" is within sampling noise. "+diff.NoiseRule)
	}}
}

func (f *diffFlags) scale() diff.Scale {
	if f.shares {
		return diff.Shares
	}
	return diff.Absolute
}

func (f *diffFlags) cells(change diff.Change) []string { return report.ChangeCells(change, f.scale()) }

// summaryResults are for --summary with one profile a side, which never supports a verdict.
func summaryResults(sides [2]*opened, times *diff.Comparison) results {
	summary := report.SummaryOfOnePair(times)
	return results{summary, summaryTable(summary), func(w *bufio.Writer) {
		writeParagraph(w, "", summary.Sentence)
		writeLine(w, "")
		writeTotals(w, sides, times)
		writeParagraph(w, "", summary.Advice[0])
	}}
}

func writeTotals(w *bufio.Writer, sides [2]*opened, times *diff.Comparison) {
	unit := report.UnitName(times.Unit)
	writeSide(w, "Before", report.Number(times.Total.Before)+" "+unit, sides[0])
	writeSide(w, "After", report.Number(times.Total.After)+" "+unit, sides[1])
	verdict := report.Growth(times.Total)
	if report.TrendOf(times.Total) == report.WithinNoise {
		verdict += ", within sampling noise"
	}
	writeLine(w, "Change  "+verdict)
	writeLine(w, "")
}

func writeSide(w *bufio.Writer, label, total string, side *opened) {
	threads := "all threads"
	if len(side.query.Threads) > 0 {
		var names []string
		for _, index := range side.query.Threads {
			names = append(names, report.NumberedThread(side.Profile, index))
		}
		threads = report.SomeOf(names)
	}
	writeLine(w, fmt.Sprintf("%-7s %s in %s of %s", label, total, threads, side.document.Input))
}
