package ui

import (
	"cmp"
	"image/color"

	"tokay/app"
	"tokay/model"
	"tokay/symbolicate"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

func libraryCells(s *scene, rows []libraryRow, tree table.Groups) table.Cells {
	total := s.view.Total()
	return func(node int32, column int) table.Cell {
		group, item := tree.Locate(node)
		row, weights := &rows[group], rows[group].Weights
		if item != table.None {
			weights = row.functions[item].Weights
		}
		switch {
		case column == 0:
			return shareCell(weights.Self, total)
		case column == 1:
			return shareCell(weights.Total, total)
		case item == table.None:
			return libraryCell(&s.snapshot.Profile.Libs[row.Lib], &s.snapshot.Libraries[row.Lib], column)
		case column == 2:
			cell := listedFunctionCell(s, &row.functions[item])
			cell.RunsOn = true
			return cell
		}
		return table.Cell{}
	}
}

func libraryCell(recorded *model.Lib, lib *app.Library, column int) table.Cell {
	switch column {
	case 2:
		return table.Text(cmp.Or(recorded.Name, "(no name)"))
	case 3:
		return table.Cell{Spans: []paint.Span{statusSpan(lib)}}
	case 4:
		return table.Text(cmp.Or(lib.Arch, nothing))
	case 5:
		return table.Text(count(lib.Named) + " / " + count(lib.Addresses))
	case 6:
		return figureCell(float64(lib.Symbols))
	}
	if lib.Status == symbolicate.Embedded {
		return dimCell("the profile")
	}
	cell := dimCell(cmp.Or(lastPart(lib.File), nothing))
	cell.Exact = lib.File
	return cell
}

func statusSpan(lib *app.Library) paint.Span {
	p := theme.Current()
	span := func(icon paint.Icon, text string, ink color.NRGBA) paint.Span {
		return paint.Span{Icon: icon, Text: text, Ink: ink}
	}
	switch {
	case lib.State == app.Pending && lib.Progress.Stage == symbolicate.Downloading:
		return span(paint.Ring, "Downloading", p.AccentText)
	case lib.State == app.Pending:
		return span(paint.Ring, "Working…", p.Dim)
	case lib.State == app.Cancelled:
		return span(paint.Ring, "Cancelled", p.Warn)
	case lib.Status == symbolicate.Matched && hasFewNames(lib):
		return span(paint.Warning, "Few names", p.Warn)
	}
	return map[symbolicate.Status]paint.Span{
		symbolicate.Matched:    span(paint.Dot, "Matched", p.Good),
		symbolicate.Unverified: span(paint.Ring, "Unverified", p.Good),
		symbolicate.Forced:     span(paint.Diamond, "Forced", p.Warn),
		symbolicate.Mismatch:   span(paint.Cross, "Other build", p.Bad),
		symbolicate.Ambiguous:  span(paint.Warning, "Choose one", p.Warn),
		symbolicate.Missing:    span(paint.Cross, "Missing", p.Bad),
		symbolicate.Embedded:   span(paint.Ring, "In profile", p.Dim),
		symbolicate.Unused:     span(paint.Ring, "Not sampled", p.Dim),
	}[lib.Status]
}

// libraryNotice says where a library stands, and what to do next.
func libraryNotice(lib *app.Library) string {
	switch {
	case lib.State == app.Cancelled:
		return "The search for its symbols was cancelled. Symbols › Rescan takes it up again."
	case lib.State == app.Pending && lib.Progress.Stage == symbolicate.Downloading:
		size := byteSize(float64(lib.Progress.Done))
		if lib.Progress.Total > 0 {
			size += " of " + byteSize(float64(lib.Progress.Total))
		}
		return "Downloading from " + lib.Progress.Host + ": " + size + "."
	case lib.State == app.Pending:
		return "Its symbols are being looked for."
	}
	return lib.Explanation
}
