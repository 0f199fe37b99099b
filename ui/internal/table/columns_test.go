package table

import (
	"slices"
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
)

func tableOf(t *testing.T, texts []string, columns ...Column) *Table {
	host := &controls.Host{Canvas: test.NewTempApp(t).NewWindow("").Canvas(), Tooltip: controls.NewTooltip()}
	list := New(host, columns...)
	list.SetRows(List(1), func(_ int32, column int) Cell { return Text(texts[column]) }, None)
	return list
}

func TestAFigureIsShownWholeOrNotAtAll(t *testing.T) {
	const figure = "123,456,789,012.5"
	list := tableOf(t, []string{figure, "name", figure},
		Column{Title: "A", Width: 40, Right: true}, Column{Title: "Name"}, Column{Title: "B", Width: 40, Right: true})
	for width := 1000; width > 100; width -= 25 {
		list.Resize(fyne.NewSize(float32(width), 100))
		list.Render(width, 100)
		widths := list.fittedWidths()
		for _, column := range []int{0, 2} {
			isCut := widths[column] < paint.Regular.Width(figure)+2*cellPadding
			if isCut && (widths[column] > 0 || width == 1000) {
				t.Fatalf("in a table %d wide, column %d has %v", width, column, widths[column])
			}
		}
	}
}

func TestAnExportLeavesOutHiddenColumnsAndPutsLaterOnesLast(t *testing.T) {
	list := tableOf(t, []string{"1", "2", "3", "4"},
		Column{Title: "later", Width: 40, AddedLater: true},
		Column{Title: "hidden", Width: 40, Hidden: true},
		Column{Title: "first", Width: 40},
		Column{Title: "name"},
	)
	titles, rows := list.Export()
	if !slices.Equal(titles, []string{"first", "name", "later"}) || !slices.Equal(rows()[0], []string{"3", "4", "1"}) {
		t.Errorf("got %v over %v", titles, rows())
	}
}
