package gecko

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRowsAgreeWithEncodingJSON(t *testing.T) {
	cell := rapid.StringMatching(` ?(-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,9})?(e-?[0-9])?|[0-9]|[1-9][0-9]\.[0-9]|null) ?`)
	row := rapid.Map(rapid.SliceOfN(cell, 0, 3), func(cells []string) string { return "[" + strings.Join(cells, ",") + "]" })
	rapid.Check(t, func(t *rapid.T) {
		rows := "[" + strings.Join(rapid.SliceOf(row).Draw(t, "rows"), ",") + "]"
		var want [][3]*float64
		if err := json.Unmarshal([]byte(rows), &want); err != nil {
			t.Fatal(err)
		}
		for _, scan := range []func([]byte) *scanner{scanBytes, trickle} {
			d := decoder{scanner: scan([]byte(`{"data":` + rows + `,"schema":{"a":0,"b":1,"c":2}}`))}
			got := d.table("table", nil)
			if d.err != nil || got.rows != len(want) {
				t.Fatalf("%d rows and the error %v", got.rows, d.err)
			}
			for row, cells := range want {
				for place, name := range []string{"a", "b", "c"} {
					if cell := got.columns[name].at(row); isNull(cell) != (cells[place] == nil) || !isNull(cell) && cell != *cells[place] {
						t.Fatalf("row %d has %v for %s", row, cell, name)
					}
				}
			}
		}
	})
}
