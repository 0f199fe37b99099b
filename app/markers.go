package app

import (
	"context"

	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// FindMarkers returns the markers of a query's threads that touch its range and match a search.
func FindMarkers(ctx context.Context, index *marker.Index, query analysis.Query, search string) ([]marker.Marker, error) {
	markers := index.Markers(query.Threads...)
	if query.Range != (analysis.Range{}) {
		markers = marker.Within(markers, query.Range.Start, query.Range.End)
	}
	return index.Search(ctx, markers, search)
}

// During returns the value for Query.During that keeps only the samples inside some markers.
func During(markers []marker.Marker) []analysis.Range {
	spans := []analysis.Range{}
	for _, span := range marker.Covered(markers) {
		spans = append(spans, analysis.Range(span))
	}
	return spans
}
