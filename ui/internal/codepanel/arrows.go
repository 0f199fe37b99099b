package codepanel

import (
	"image/color"

	"tokay/internal/app/codeview"
	"tokay/model"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

const (
	laneWidth = 6
	// headRoom lies between the innermost lane and the instructions.
	headRoom = 12
)

// arrowsWidth has room for one more lane, in which a selected jump that has none is drawn.
func arrowsWidth(lanes int) float32 { return headRoom + laneWidth*float32(lanes) + 2 }

func (p *Panel) paintArrows(c *paint.Canvas) {
	list := p.tables[Assembly]
	assembly := p.shown.assembly
	selected := list.SelectedRow()
	_, area := list.ColumnArea(arrowsColumn)
	if area.W < arrowsWidth(assembly.Lanes) {
		return
	}
	forward := theme.Mix(c.Dim, c.Content, 0.3)
	first := list.TopRow()
	last := first + int(area.H/theme.RowHeight) + 1
	// The heads reach into the padding of the instructions.
	area.W += 4
	c.Within(area, func() {
		for _, arrow := range assembly.Arrows {
			top, bottom := arrow.Ends()
			if bottom < first || top > last {
				continue
			}
			if arrow.IsLoop() {
				paintArrow(c, list, area, arrow, c.Warn, 1)
			} else {
				paintArrow(c, list, area, arrow, forward, 1)
			}
		}
		if selected != table.None && assembly.Rows[selected].JumpsTo != model.None {
			paintArrow(c, list, area, assembly.ArrowFrom(selected), c.Palette.Text, 2)
		}
	})
}

func paintArrow(
	c *paint.Canvas, list *table.Table, area paint.Rect, arrow codeview.Arrow, ink color.NRGBA, thickness float32,
) {
	x := area.Right() - 2 - headRoom - laneWidth*float32(arrow.Lane)
	middleOf := func(row int) float32 { return list.RowArea(row).Y + theme.RowHeight/2 - 1 }
	inkAt := func(row int) color.NRGBA {
		if row == list.SelectedRow() {
			return c.OnAccent
		}
		return ink
	}

	top, bottom := arrow.Ends()
	upright := paint.Rect{X: x, Y: middleOf(top), W: thickness, H: middleOf(bottom) - middleOf(top) + thickness}
	c.Fill(upright, ink)
	if list.SelectedRow() != table.None {
		c.Within(list.RowArea(list.SelectedRow()), func() { c.Fill(upright, c.OnAccent) })
	}
	for _, row := range []int{arrow.From, arrow.To} {
		c.Fill(paint.Rect{X: x, Y: middleOf(row), W: area.Right() - 4 - x, H: thickness}, inkAt(row))
	}
	head := paint.Rect{X: area.Right() - paint.IconSize, Y: middleOf(arrow.To), W: paint.IconSize, H: thickness}
	c.Icon(head, paint.PointRight, inkAt(arrow.To))
}
