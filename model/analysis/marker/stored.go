package marker

import (
	"slices"

	"tokay/model/internal/rawjson"
)

// Text returns one key of a marker's payload as it was recorded, whether or not its schema lists it.
// An index into the thread's strings is replaced by that string. An absent key gives "".
func (x *Index) Text(m Marker, key string) string {
	if slices.Contains(x.schemaOf(&m).indexKeys, key) {
		return x.stringAt(m.Thread, x.value(&m, key))
	}
	return x.text(&m, key)
}

// Number is Text for a number. It reports false if the key is absent or holds something else.
func (x *Index) Number(m Marker, key string) (float64, bool) {
	return rawjson.Number(x.value(&m, key))
}
