package cli

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"tokay/internal/app/report"
	"tokay/internal/model/runs"
	"tokay/model/analysis/diff"
)

func (f *diffFlags) runResults(c *report.RunComparison) results {
	if f.summary {
		summary := c.SummaryJSON()
		return results{summary, summaryTable(summary), func(w *bufio.Writer) { writeVerdict(w, c) }}
	}
	rows := slices.Clone(c.Rows)
	if f.order.String() == "total" {
		slices.SortStableFunc(rows, func(a, b runs.Row) int {
			return cmp.Compare(math.Abs(b.Total.Delta()), math.Abs(a.Total.Delta()))
		})
	}
	if f.style == (styleFlags{}) {
		rows = slices.DeleteFunc(rows, func(row runs.Row) bool {
			return row.Self.Delta() == 0 && row.Total.Delta() == 0
		})
	}
	limit := f.limit.value(f.style)
	rows = limited(rows, limit)
	list := report.RunRowsJSON(rows)
	for i, row := range rows {
		list[i].Name = f.names.inData(row.Function)
	}
	csvRow := func(row runs.Row) []string {
		cells := c.CSVRow(row)
		cells[slices.Index(report.RunCSVHeader, "Function")] = f.names.inData(row.Function)
		return cells
	}
	return results{list, tableOf(rows, report.RunCSVHeader, csvRow), func(w *bufio.Writer) {
		writeVerdict(w, c)
		writeLine(w, "")
		if len(rows) == 0 {
			writeLine(w, "No function changed.")
		} else {
			f.runRowsTable(c, rows).writeText(w)
			f.names.writeNote(w)
		}
		writeLine(w, "")
		if len(c.Markers) > 0 {
			runMarkersTable(limited(c.Markers, limit)).writeText(w)
			writeLine(w, "")
		}
		writeParagraph(w, "", report.NoiseMark+" is within noise. "+report.RunNoiseRule)
	}}
}

func writeVerdict(w *bufio.Writer, c *report.RunComparison) {
	writeParagraph(w, "", c.Sentence)
	for _, advice := range c.Advice {
		writeParagraph(w, "", advice)
	}
	writeLine(w, "")
	medians := [2]float64{c.Total.Before, c.Total.After}
	for side, label := range []string{"Before", "After"} {
		totals := c.Totals(side)
		writeLine(w, fmt.Sprintf("%-7s %s %s, the median of %s from %s to %s in %s",
			label, rounded(medians[side]), report.UnitName(c.Unit), counted(len(totals), "run", "runs"),
			rounded(slices.Min(totals)), rounded(slices.Max(totals)), c.Names[side]))
	}
}

// rounded keeps one decimal, since a mean over runs has many that mean nothing.
func rounded(value float64) string { return report.Number(math.Round(10*value) / 10) }

func roundedCells(change runs.Change, scale diff.Scale) []string {
	cells := report.ChangeCells(change.Change, scale)
	if scale == diff.Absolute {
		cells[0] = fmt.Sprintf("%.1f", change.Before)
		cells[1] = fmt.Sprintf("%.1f", change.After)
		cells[2] = fmt.Sprintf("%+.1f", change.Delta())
	}
	return cells
}

func boundsCell(change runs.Change, scale diff.Scale) string {
	switch {
	case !change.HasBounds() || change.Low == change.High:
		return ""
	case scale == diff.Shares:
		return fmt.Sprintf("%+.1f%% to %+.1f%%", 100*change.Low, 100*change.High)
	}
	return fmt.Sprintf("%+.1f to %+.1f", change.Low, change.High)
}

func (f *diffFlags) runRowsTable(c *report.RunComparison, rows []runs.Row) table {
	header := []string{
		">Self before", ">After", ">Change", "", ">Bounds",
		">Total before", ">After", ">Change", "",
		"Library", "Function",
	}
	return tableOf(rows, header, func(row runs.Row) []string {
		self := append(roundedCells(row.Self, c.Scale), boundsCell(row.Self, c.Scale))
		function := []string{origin(c.Labels, row.Function), f.names.inText(row.Function)}
		return slices.Concat(self, roundedCells(row.Total, c.Scale), function)
	})
}

func runMarkersTable(rows []runs.MarkerRow) table {
	header := []string{
		">Count before", ">After", ">Change", "",
		">ms before", ">After", ">Change", "", ">Bounds",
		"Kind", "Marker",
	}
	return tableOf(rows, header, func(row runs.MarkerRow) []string {
		rest := []string{boundsCell(row.Ms, diff.Absolute), string(row.Kind), row.Name}
		return slices.Concat(roundedCells(row.Count, diff.Absolute), roundedCells(row.Ms, diff.Absolute), rest)
	})
}

func summaryTable(summary report.RunSummaryJSON) table {
	header := []string{"Runs before", "Runs after", "Total before", "Total after", "Low", "High", "Verdict"}
	bound := func(value *float64) string {
		if value == nil {
			return ""
		}
		return report.Number(*value)
	}
	cells := []string{
		strconv.Itoa(summary.RunsBefore), strconv.Itoa(summary.RunsAfter),
		report.Number(summary.TotalBefore), report.Number(summary.TotalAfter),
		bound(summary.Low), bound(summary.High), string(summary.Verdict),
	}
	return table{header: header, rows: 1, cells: func(int) []string { return cells }}
}
