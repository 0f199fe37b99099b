// Package cells turns the values of a report or an analysis into the cells of a table, so that
// figures, shares and functions look the same in every view. Its functions are safe on a worker.
package cells

import (
	"cmp"
	"image/color"
	"strconv"

	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

// Figure shows a number.
func Figure(value float64) table.Cell {
	return table.Cell{Spans: paint.Plain(report.Figure(value)), Exact: report.Exact(value)}
}

// Share shows a share from 0 to 1 as a percentage, with a bar behind it.
func Share(share float64) table.Cell {
	exact := strconv.FormatFloat(100*share, 'f', 3, 64)
	return table.Cell{Spans: paint.Plain(report.Percent(share)), Bar: share, Exact: exact}
}

// Milliseconds shows a time in a column that TimeColumn made.
func Milliseconds(ms float64) table.Cell {
	return table.Cell{Spans: paint.Plain(report.Milliseconds(ms)), Exact: report.Number(ms)}
}

// TimeColumn returns a column for the milliseconds that the samples in the next column stand for.
func TimeColumn(title string) table.Column {
	const tip = "The time that the samples stand for. Order and shares follow it."
	return table.Column{Title: title, Width: 80, Right: true, Tip: tip, AddedLater: true}
}

// HasTimeColumns reports whether a view's tables show time beside the weights.
// They do not if the weights are bytes, or are milliseconds themselves.
func HasTimeColumns(samples *analysis.View) bool { return samples.Unit() == model.UnitSamples }

// ShowTimeColumn shows a column that TimeColumn made, if it applies to a view. The samples in the next column
// then say the same again, and so step aside in a narrow table.
func ShowTimeColumn(list *table.Table, column int, samples *analysis.View) {
	hasTime := HasTimeColumns(samples)
	list.Columns[column].Hidden = !hasTime
	list.Columns[column+1].Restates = hasTime
}

// Duration shows a time that is given in milliseconds.
func Duration(ms float64) table.Cell {
	if ms == 0 {
		return Figure(0)
	}
	return table.Cell{Spans: paint.Plain(report.Duration(ms)), Exact: report.Exact(ms)}
}

// Dim shows text of lesser importance.
func Dim(text string) table.Cell {
	return table.Cell{Spans: paint.Inked(text, theme.Current().Dim)}
}

// Swatch returns a square in a category's colour.
func Swatch(profile *model.Profile, category model.CategoryID) paint.Span {
	colorName := ""
	if category >= 0 && int(category) < len(profile.Categories) {
		colorName = profile.Categories[category].Color
	}
	return ColorSwatch(colorName)
}

// ColorSwatch is Swatch for the name of a colour.
func ColorSwatch(colorName string) paint.Span {
	return paint.Span{Icon: paint.Square, Ink: theme.Current().Category(colorName)}
}

// CallSwatch returns a square in the colour that a call has in the charts.
func CallSwatch(colors *analysis.Colors, function *analysis.Function, category model.CategoryID) paint.Span {
	return paint.Span{Icon: paint.Square, Ink: theme.Current().Category(colors.Of(function, category).Color)}
}

// Function shows a function's name after its category's swatch, with tags for what the user should know.
func Function(swatch paint.Span, labels analysis.Labels, function *analysis.Function, inlined bool) table.Cell {
	palette := theme.Current()
	line := []paint.Span{swatch}
	if inlined {
		line = append(line, paint.Span{Text: "inl", Tag: true, Ink: palette.Dim})
	}
	// An export leaves tags out, but must not pass a forced name off as a sound one.
	exported := function.Name
	if function.Forced {
		line = append(line, paint.Span{Text: "forced", Tag: true, Ink: palette.Warn})
		exported += " (forced)"
	}
	cell := table.Cell{Spans: append(line, nameSpans(labels, function, palette)...), Exact: exported}
	if function.DisplayName() != function.Name {
		cell.Full = function.Name
	}
	return cell
}

// Name returns a function's short name.
func Name(function *analysis.Function) paint.Span {
	return paint.Span{Text: function.DisplayName(), Scoped: function.Kind == model.Native}
}

// Variant returns what follows a short name to tell it from others that read the same. It is mostly empty.
func Variant(labels analysis.Labels, function *analysis.Function) string {
	variant := labels.Variant(function)
	if variant == "" {
		return ""
	}
	return " · " + variant
}

// nameSpans dims what is no name, and the variant after a name.
func nameSpans(labels analysis.Labels, function *analysis.Function, palette *theme.Palette) []paint.Span {
	switch {
	case function.Folded, function.IsOtherCode():
		return paint.Inked(function.Name, palette.Dim)
	case function.Unnamed():
		return []paint.Span{{Text: function.Name, Font: paint.Mono, Ink: palette.Dim}}
	}
	return []paint.Span{Name(function), {Text: Variant(labels, function), Ink: palette.Dim}}
}

// ListedFunction is Function for a row of a list of functions.
func ListedFunction(colors *analysis.Colors, labels analysis.Labels, row *analysis.FuncWeights) table.Cell {
	return Function(CallSwatch(colors, row.Function, row.Category), labels, row.Function, false)
}

// PlacedFunction is ListedFunction for a table without a column for the origin. A function that has
// a namesake is followed by its place.
func PlacedFunction(colors *analysis.Colors, labels analysis.Labels, row *analysis.FuncWeights) table.Cell {
	cell := ListedFunction(colors, labels, row)
	// Name is the function's own name, followed by whatever tells it apart.
	place := labels.Name(row.Function)[len(row.Function.Name):]
	cell.Spans = append(cell.Spans, Dim(place).Spans...)
	cell.Exact += place
	if cell.Full != "" {
		cell.Full += place
	}
	return cell
}

// Origin shows a function's library or script, with as much of its place as tells it from its namesakes.
func Origin(labels analysis.Labels, function *analysis.Function) table.Cell {
	return Dim(cmp.Or(labels.Place(function), report.Origin(function)))
}

// BoxLabel returns a function's name for a box of a chart, with its place if it has a namesake there.
func BoxLabel(labels analysis.Labels, function *analysis.Function) paint.Span {
	label := Name(function)
	label.Text += Variant(labels, function)
	place := labels.Place(function)
	if place != "" {
		label.Text += " (" + place + ")"
	}
	return label
}

// Ink returns the colour of a verdict's tone.
func Ink(palette *theme.Palette, tone report.Tone) color.NRGBA {
	switch tone {
	case report.Busy:
		return palette.AccentText
	case report.Good:
		return palette.Good
	case report.Doubtful:
		return palette.Warn
	case report.Bad:
		return palette.Bad
	}
	return palette.Dim
}
