package marker

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// ByName groups markers by their names. Any other grouping is the key of a field.
const ByName = ""

// Group is the markers that share a name or the value of a field.
type Group struct {
	Key            string // empty for the markers that lack the field
	Count          int
	Total, Longest float64 // durations
	Markers        []Marker
	Incomplete     int // how many of them are, which makes the durations lower bounds
}

// Group returns the groups of a list, the longest in total first, then the most frequent.
func (x *Index) Group(ctx context.Context, markers []Marker, by string) ([]Group, error) {
	if by == ByName {
		return GroupBy(ctx, markers, func(m *Marker) string { return m.Name })
	}
	return GroupBy(ctx, markers, func(m *Marker) string { return x.fieldText(m, by) })
}

// GroupBy is Index.Group with any key.
func GroupBy(ctx context.Context, markers []Marker, keyOf func(*Marker) string) ([]Group, error) {
	var groups []Group
	positions := map[string]int32{}
	groupOf := make([]int32, len(markers))
	for i := range markers {
		if i%4096 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		m := &markers[i]
		key := keyOf(m)
		position, ok := positions[key]
		if !ok {
			position = int32(len(groups))
			groups = append(groups, Group{Key: key})
			positions[key] = position
		}
		g := &groups[position]
		g.Count++
		g.Total += m.Duration()
		g.Longest = max(g.Longest, m.Duration())
		if m.Incomplete {
			g.Incomplete++
		}
		groupOf[i] = position
	}
	for i, position := range groupOf {
		g := &groups[position]
		g.Markers = append(slices.Grow(g.Markers, g.Count-len(g.Markers)), markers[i])
	}
	slices.SortFunc(groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(b.Count, a.Count), cmp.Compare(a.Key, b.Key))
	})
	return groups, nil
}

// FieldKeys returns the keys that a list can be grouped by, sorted.
func (x *Index) FieldKeys(markers []Marker) []string {
	seen, keys := map[*schema]bool{}, map[string]bool{}
	for i := range markers {
		s := x.schemaOf(&markers[i])
		if seen[s] {
			continue
		}
		seen[s] = true
		for _, f := range s.Fields {
			if !f.Hidden {
				keys[f.Key] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(keys))
}
