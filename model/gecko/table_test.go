package gecko

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestRowsAgreeWithEncodingJSON(t *testing.T) {
	cell := rapid.StringMatching(` ?(-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,9})?(e-?[0-9])?|[0-9]|[1-9][0-9]\.[0-9]|null) ?|(0|[1-9][0-9]{0,7})(\.[0-9]{1,8})?`)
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

// Whether a row is valid or not, the fast path must do as a scanner does that cannot use it.
func TestShortCellsAgreeWithThePlainPath(t *testing.T) {
	row := rapid.StringMatching(`\[((0?[0-9]{1,8}(\.[0-9]{0,8})?|null|true|false)[,,\]]|[],.e "/:é-]|nul|fals|1,){0,9}\]`)
	rapid.Check(t, func(t *rapid.T) {
		for _, row := range rapid.SliceOfN(row, 20, 20).Draw(t, "rows") {
			read := func(scan func([]byte) *scanner) string {
				d := decoder{scanner: scan([]byte(row + strings.Repeat(" ", shortCellRoom)))}
				d.row(0, nil)
				if d.finish(); d.err != nil {
					return d.err.Error()
				}
				return fmt.Sprint(d.growing, d.depth)
			}
			if fast, plain := read(scanBytes), read(trickle); fast != plain {
				t.Fatalf("%s gave %s, want %s", row, fast, plain)
			}
		}
	})
}

func TestReleasedCellsLeaveNoTrace(t *testing.T) {
	for _, size := range []int{1000, 600, 1024, 1025, 3, 0} {
		cells := make([]float64, size)
		for row := range cells {
			cells[row] = float64(size + row)
		}
		used := table{columns: map[string]column{"a": {numbers: pooledCopy(cells)}}}
		prints(t, "cells", used.columns["a"].numbers, fmt.Sprint(cells))
		used.release()
	}
}

// The columns of indexes have a path of their own, which must read and refuse what any other column would.
func TestIndexColumnsAgreeWithOtherColumns(t *testing.T) {
	cell := rapid.StringMatching(`[0-9]|[1-9][0-9]{0,10}|null| 7 |-1|-2|1e1|2\.0|2\.5|07|true|"x"|\{\}`)
	usualCell := rapid.StringMatching(`[0-9]|[1-9][0-9]{0,7}|null|(null,){8,20}null`)
	rapid.Check(t, func(t *rapid.T) {
		cells := rapid.SliceOfN(usualCell, 0, 30).Draw(t, "cells")
		if len(cells) > 0 {
			cells[rapid.IntRange(0, len(cells)-1).Draw(t, "place")] = cell.Draw(t, "odd cell")
		}
		repeated := slices.Repeat(cells, rapid.SampledFrom([]int{1, 1, 1, 400}).Draw(t, "copies"))
		read := func(name string, scan func([]byte) *scanner) string {
			d := decoder{scanner: scan([]byte(`{"` + name + `":[` + strings.Join(repeated, ",") + `]}`))}
			got := d.table("table", nil)
			if d.err != nil {
				return d.err.Error()
			}
			var c converter
			indexes := c.optionalIndexes(&got, name, 100_000_000)
			return strings.ReplaceAll(fmt.Sprint(indexes, c.err), name, "cell")
		}
		want := read("other", trickle)
		for _, got := range []string{read("stack", scanBytes), read("stack", trickle), read("other", scanBytes)} {
			if got != want {
				t.Fatalf("got %.200s, want %.200s", got, want)
			}
		}
	})
}
