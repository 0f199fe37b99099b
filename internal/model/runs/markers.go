package runs

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/aclements/go-moremath/stats"

	"tokay/model/analysis"
	"tokay/model/analysis/marker"
)

// MarkerKind is a sort of marker that is compared.
type MarkerKind string

// The kinds.
const (
	Layout     MarkerKind = "layout"
	Collection MarkerKind = "collection"
	UserTiming MarkerKind = "user timing"
)

// MarkerRow is the markers of one name, as the mean of a side's runs.
type MarkerRow struct {
	Kind MarkerKind
	Name string
	// Ms is the sum of the markers' durations.
	Count, Ms Change
}

// Significant reports whether either figure changed by more than the runs vary.
func (m MarkerRow) Significant() bool { return m.Count.Significant() || m.Ms.Significant() }

type markerKey struct {
	kind MarkerKind
	name string
}

type markerTotal struct{ count, ms float64 }

// These are Firefox's names, and then Chrome's. Firefox's reflows have several that start with "Reflow".
var (
	layoutNames     = []string{"Styles", "Layout", "UpdateLayoutTree", "RecalculateStyles"}
	collectionNames = []string{"GCMajor", "GCMinor", "GCSlice", "CC", "CCSlice", "MajorGC", "MinorGC"}
)

func totalMarkers(ctx context.Context, index *marker.Index, query analysis.Query) (map[markerKey]markerTotal, error) {
	markers := index.Markers(query.Threads...)
	if query.Range != (analysis.Range{}) {
		markers = marker.Within(markers, query.Range.Start, query.Range.End)
	}
	totals := map[markerKey]markerTotal{}
	add := func(kind MarkerKind, name string, count int, ms float64) {
		key := markerKey{kind, name}
		totals[key] = markerTotal{count: totals[key].count + float64(count), ms: totals[key].ms + ms}
	}
	var userTimings []marker.Marker
	for _, m := range markers {
		switch {
		case index.Type(m) == "UserTiming":
			userTimings = append(userTimings, m)
		case slices.Contains(layoutNames, m.Name) || strings.HasPrefix(m.Name, "Reflow"):
			add(Layout, m.Name, 1, m.Duration())
		case slices.Contains(collectionNames, m.Name):
			add(Collection, m.Name, 1, m.Duration())
		}
	}
	groups, err := index.Group(ctx, userTimings, "name")
	for _, group := range groups {
		add(UserTiming, cmp.Or(group.Key, group.Markers[0].Name), group.Count, group.Total)
	}
	return totals, err
}

// Runs that happen to agree exactly must not make the least difference significant. So a count is taken
// to vary by at least half a marker, and a duration by at least a hundredth and a tenth of a millisecond.
const (
	leastCountSpread = 0.5
	leastMsSpread    = 0.1
	leastMsShare     = 0.01
)

// compareMarkers takes the figures as they are, because a slow run has no more reflows than another.
func compareMarkers(sides [2]*Side) []MarkerRow {
	keys := map[markerKey]bool{}
	for _, side := range sides {
		for _, each := range side.runs {
			for key := range each.markers {
				keys[key] = true
			}
		}
	}
	test := newTest(2 * len(keys))
	var rows []MarkerRow
	for key := range keys {
		var counts, durations [2]estimate
		for i, side := range sides {
			counts[i], durations[i] = side.estimateMarkers(key)
		}
		rows = append(rows, MarkerRow{key.kind, key.name, test.judge(counts), test.judge(durations)})
	}
	slices.SortFunc(rows, func(a, b MarkerRow) int {
		return cmp.Or(
			trueFirst(a.Significant(), b.Significant()),
			cmp.Compare(math.Abs(b.Ms.Delta()), math.Abs(a.Ms.Delta())),
			cmp.Compare(a.Name, b.Name),
			cmp.Compare(a.Kind, b.Kind),
		)
	})
	return rows
}

func (s *Side) estimateMarkers(key markerKey) (count, ms estimate) {
	var counts, durations []float64
	for _, each := range s.runs {
		counts = append(counts, each.markers[key].count)
		durations = append(durations, each.markers[key].ms)
	}
	leastSpread := max(leastMsSpread, leastMsShare*stats.Mean(durations))
	return estimateOf(counts, leastCountSpread), estimateOf(durations, leastSpread)
}
