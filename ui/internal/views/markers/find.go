package markers

import (
	"context"
	"slices"

	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/marker"
	"tokay/ui/internal/view"
)

// foundMarkers are the markers that a search finds on some threads, at any time, for one layout.
type foundMarkers struct {
	threads []int
	tab     uint64
	// options are those of the search, without the grouping.
	options options

	markers []marker.Marker
	// lanes are the rows of the chart. The table has none.
	lanes []marker.Lane
	// logModules are those of the whole log, in its layout.
	logModules []string
}

// findMarkers searches the result's threads. It returns last, which may be nil, if only the range
// has changed since, as it does in a drag.
func findMarkers(
	ctx context.Context, index *marker.Index, result *view.Result, wanted options, last *foundMarkers,
) (*foundMarkers, error) {
	threads := result.Query.Threads
	tab := result.Query.Tab
	hasSameScope := last != nil && slices.Equal(last.threads, threads) && last.tab == tab
	wanted.grouping = grouping{}
	if hasSameScope && last.options == wanted {
		return last, nil
	}
	found := &foundMarkers{threads: threads, tab: tab, options: wanted}
	if wanted.layout == asLog {
		return found, found.findLogs(ctx, result.Profile(), index)
	}
	matches, err := index.Search(ctx, index.OfTab(index.Markers(threads...), tab), wanted.search)
	if err != nil {
		return nil, err
	}
	switch wanted.layout {
	case asTable:
		found.markers = index.ShownIn(matches, marker.InTable)
	default:
		found.markers = index.ShownIn(matches, marker.InChart)
		found.lanes = report.ChartLanes(result.Profile(), index, found.markers)
	}
	return found, nil
}

func (f *foundMarkers) findLogs(ctx context.Context, profile *model.Profile, index *marker.Index) error {
	filter := report.LogFilter{Level: f.options.logLevel}
	if f.options.logModule != "" {
		filter.Modules = []string{f.options.logModule}
	}
	logs, err := report.FindLogs(ctx, index, report.LogThreads(profile, index), filter, f.options.search)
	f.markers = logs.Markers
	f.logModules = logs.Modules
	return err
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
