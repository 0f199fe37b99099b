package markers

import (
	"context"
	"slices"

	"tokay/internal/app/report"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/view"
)

// foundMarkers are the markers that a search finds on some threads, at any time, for one layout.
type foundMarkers struct {
	threads []int
	tab     uint64
	search  string
	layout  layout

	markers []marker.Marker
	// lanes are the rows of the chart. The table has none.
	lanes []marker.Lane
}

// findMarkers searches the result's threads. It returns last, which may be nil, if only the range
// has changed since, as it does in a drag.
func findMarkers(
	ctx context.Context, index *marker.Index, result *view.Result, wanted options, last *foundMarkers,
) (*foundMarkers, error) {
	threads := result.Query.Threads
	tab := result.Query.Tab
	hasSameScope := last != nil && slices.Equal(last.threads, threads) && last.tab == tab
	if hasSameScope && last.search == wanted.search && last.layout == wanted.layout {
		return last, nil
	}
	matches, err := index.Search(ctx, index.OfTab(index.Markers(threads...), tab), wanted.search)
	if err != nil {
		return nil, err
	}
	found := &foundMarkers{threads: threads, tab: tab, search: wanted.search, layout: wanted.layout}
	switch wanted.layout {
	case asTable:
		found.markers = index.ShownIn(matches, marker.InTable)
	default:
		found.markers = index.ShownIn(matches, marker.InChart)
		found.lanes = report.ChartLanes(result.Profile(), index, found.markers)
	}
	return found, nil
}

// lanesWithin returns the lanes that have a marker in a span.
func lanesWithin(lanes []marker.Lane, span analysis.Range) []marker.Lane {
	middle := (span.Start + span.End) / 2
	var within []marker.Lane
	for _, lane := range lanes {
		_, hasMarker := lane.At(middle, span.Duration()/2)
		if hasMarker {
			within = append(within, lane)
		}
	}
	return within
}
