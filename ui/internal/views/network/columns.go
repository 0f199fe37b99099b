package network

import (
	"cmp"

	"tokay/internal/app/report"
	"tokay/model"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

// column is a column of the table. Its key is that of the report.RequestColumn by which it sorts.
type column struct {
	table.Column
	key  string
	cell func(*model.Profile, *report.RequestRow) table.Cell
}

// The URL comes first and the waterfall second, so that they lie under the timeline's labels and its tracks.
const (
	urlColumn = iota
	startColumn
)

const cacheTip = "Hit or Miss. Checked: the server confirmed the stored copy. Stale: it sent a newer one."

var columns = []column{
	{table.Column{Title: "URL", Width: 230}, "url", urlCell},
	{table.Column{Title: "Start", Tip: "Click to sort by start"}, "start", startCell},
	{table.Column{Title: "Duration", Width: 108, Right: true}, "duration", durationCell},
	{
		table.Column{Title: "Method", Width: 78}, "method",
		wordCell(func(r *report.RequestRow) string { return r.Method }),
	},
	{table.Column{Title: "Status", Width: 84}, "status", statusCell},
	{table.Column{Title: "Type", Width: 62}, "type", wordCell(func(r *report.RequestRow) string { return r.Type })},
	{table.Column{Title: "Size", Width: 70, Right: true, Tip: "The bytes that were transferred"}, "size", sizeCell},
	{
		table.Column{Title: "Priority", Width: 76}, "priority",
		wordCell(func(r *report.RequestRow) string { return r.PriorityWord }),
	},
	{
		table.Column{Title: "Cache", Width: 70, Tip: cacheTip}, "cache",
		wordCell(func(r *report.RequestRow) string { return r.CacheWord }),
	},
}

func tableColumns() []table.Column {
	var described []table.Column
	for _, each := range columns {
		described = append(described, each.Column)
	}
	return described
}

func compareRows(column int, a, b *report.RequestRow) int {
	return report.RequestColumnOf(columns[column].key).Compare(a, b)
}

func wordCell(word func(*report.RequestRow) string) func(*model.Profile, *report.RequestRow) table.Cell {
	return func(_ *model.Profile, row *report.RequestRow) table.Cell {
		return table.Text(cmp.Or(word(row), report.Nothing))
	}
}

func urlCell(_ *model.Profile, row *report.RequestRow) table.Cell {
	name, host := row.Name()
	return table.Cell{Spans: []paint.Span{{Text: name}, {Text: "  " + host, Ink: theme.Current().Dim}}, Exact: row.URL}
}

// startCell is blank on screen, where the waterfall is painted over it.
func startCell(profile *model.Profile, row *report.RequestRow) table.Cell {
	return table.Cell{Exact: report.Exact(row.Start - profile.Meta.Start)}
}

func durationCell(_ *model.Profile, row *report.RequestRow) table.Cell {
	return cells.MarkerDuration(row.Marker)
}

func statusCell(_ *model.Profile, row *report.RequestRow) table.Cell {
	if row.Tone == report.Neutral {
		return table.Text(row.Status)
	}
	return table.Cell{Spans: paint.Inked(row.Status, cells.Ink(theme.Current(), row.Tone))}
}

func sizeCell(_ *model.Profile, row *report.RequestRow) table.Cell {
	if !row.HasBytes {
		return table.Text(report.Nothing)
	}
	return table.Cell{Spans: paint.Plain(report.ByteSize(row.Bytes)), Exact: report.Exact(row.Bytes)}
}
