package ui

import (
	"fmt"
	"math"
	"path"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

const (
	nothing = "–"
	dot     = " · "
)

var grouping = message.NewPrinter(language.English)

func count(n int) string { return grouping.Sprint(n) }

// counted returns "1 library" or "2 libraries".
func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return count(n) + " " + many
}

// figure shows a decimal only where it tells something.
func figure(value float64) string {
	switch {
	case value == 0:
		return nothing
	case value == math.Trunc(value) || math.Abs(value) >= 1000:
		return grouping.Sprintf("%.0f", value)
	}
	return grouping.Sprintf("%.1f", value)
}

func shareOf(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + "%" }

// roughPercent never rounds a part up to the whole, or down to none.
func roughPercent(share float64) string {
	if share > 0 && share < 1 {
		share = min(max(share, 0.01), 0.99)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

func duration(ms float64) string {
	switch size := math.Abs(ms); {
	case size >= 1000:
		return grouping.Sprintf("%.2f s", ms/1000)
	case size >= 100 || ms == math.Trunc(ms):
		return fmt.Sprintf("%.0f ms", ms)
	case size >= 1:
		return fmt.Sprintf("%.1f ms", ms)
	}
	return fmt.Sprintf("%.3f ms", ms)
}

// moment returns a time as the ruler counts it.
func moment(p *model.Profile, time float64) string {
	return fmt.Sprintf("%.3f s", (time-p.Meta.Start)/1000)
}

func byteSize(bytes float64) string {
	for _, unit := range []string{"B", "kB", "MB", "GB"} {
		if math.Abs(bytes) < 999.5 {
			return fmt.Sprintf("%.3g %s", bytes, unit)
		}
		bytes /= 1000
	}
	return fmt.Sprintf("%.1f TB", bytes)
}

// weight returns a weight with its unit.
func weight(value float64, unit model.WeightUnit) string {
	switch {
	case value == 0:
		return nothing
	case unit == model.UnitBytes:
		return byteSize(value)
	case unit == model.UnitMilliseconds:
		return duration(value)
	case value == 1:
		return "1 sample"
	}
	return figure(value) + " samples"
}

// weightTitles returns the titles of a table's total and self columns.
func weightTitles(unit model.WeightUnit) (total, self string) {
	switch unit {
	case model.UnitBytes:
		return "Bytes", "Self bytes"
	case model.UnitMilliseconds:
		return "Total ms", "Self ms"
	}
	return "Samples", "Self"
}

// joined puts a dot between the parts that are not empty.
func joined(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, dot)
}

// lastPart returns the end of a path from any system, or of a URL.
func lastPart(location string) string {
	location, _, _ = strings.Cut(location, "?")
	if location == "" {
		return ""
	}
	return path.Base(strings.ReplaceAll(location, `\`, "/"))
}

func withLine(file string, line int32) string {
	if file == "" || line <= 0 {
		return file
	}
	return file + ":" + strconv.Itoa(int(line))
}

// origin returns a function's library, or else its script.
func origin(fn *analysis.Function) string {
	if fn.Library != "" {
		return fn.Library
	}
	return withLine(lastPart(fn.File), fn.Line)
}

func exact(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

func figureCell(value float64) table.Cell {
	return table.Cell{Spans: paint.Plain(figure(value)), Exact: exact(value)}
}

func shareCell(part, whole float64) table.Cell {
	share := shareOf(part, whole)
	return table.Cell{Spans: paint.Plain(percent(share)), Bar: share, Exact: strconv.FormatFloat(100*share, 'f', 3, 64)}
}

func dimCell(text string) table.Cell {
	return table.Cell{Spans: paint.Inked(text, theme.Current().Dim)}
}

func swatch(categories []model.Category, id model.CategoryID) paint.Span {
	color := ""
	if id >= 0 && int(id) < len(categories) {
		color = categories[id].Color
	}
	return paint.Span{Icon: paint.Square, Ink: theme.Current().Category(color)}
}

// functionCell shows a name with its category, and with what the user should know about it.
func functionCell(category paint.Span, fn *analysis.Function, inlined bool) table.Cell {
	palette, line := theme.Current(), []paint.Span{category}
	if inlined {
		line = append(line, paint.Span{Text: "inl", Tag: true, Ink: palette.Dim})
	}
	if fn.Forced {
		line = append(line, paint.Span{Text: "forced", Tag: true, Ink: palette.Warn})
	}
	switch short := fn.ShortName(); {
	case fn.Folded:
		line = append(line, paint.Span{Text: fn.Name, Ink: palette.Dim})
	case fn.Unnamed():
		line = append(line, paint.Span{Text: fn.Name, Font: paint.Mono, Ink: palette.Dim})
	default:
		line = append(line, paint.Span{Text: short}, paint.Span{Text: fn.Name[len(short):], Ink: palette.Dim})
	}
	return table.Cell{Spans: line}
}

// sentence turns an error into text that stands alone, or into nothing.
func sentence(err error) string {
	if err == nil {
		return ""
	}
	text := err.Error()
	// A file's name keeps its case.
	if first, _, _ := strings.Cut(text, " "); first != "" && !strings.ContainsAny(first, `./\:`) {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return text + "."
}
