package marker

import "slices"

// markerColors are those that a payload may choose.
var markerColors = []string{"blue", "green", "grey", "ink", "magenta", "orange", "purple", "red", "teal", "yellow"}

// Color returns the name of a marker's colour. That is its category's, unless its schema lets a field choose.
func (x *Index) Color(m Marker) string {
	key := x.schemaOf(&m).colorKey
	if key != "" {
		chosen := x.Text(m, key)
		if slices.Contains(markerColors, chosen) {
			return chosen
		}
	}
	return x.profile.Categories[m.Category].Color
}
