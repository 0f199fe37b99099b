package app

import (
	"context"

	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// FindMarkers returns the markers of a query's threads that touch its range and match a search.
func (d *Document) FindMarkers(ctx context.Context, query analysis.Query, search string) ([]marker.Marker, error) {
	markers := d.Markers.Markers(query.Threads...)
	if query.Range != (analysis.Range{}) {
		markers = marker.Within(markers, query.Range.Start, query.Range.End)
	}
	return d.Markers.Search(ctx, markers, search)
}

// During returns the value for Query.During that keeps only the samples inside some markers.
func During(markers []marker.Marker) []analysis.Range {
	spans := []analysis.Range{}
	for _, span := range marker.Covered(markers) {
		spans = append(spans, analysis.Range(span))
	}
	return spans
}
