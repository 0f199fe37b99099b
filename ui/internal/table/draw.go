package table

import (
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/theme"
)

const arrowWidth = 15

// grid is where things lie for the rows on screen. Painting and the mouse both go by it.
type grid struct {
	first, end int
	edges      []float32
	treeColumn int
	// A row is indented by step for each level below base. Both adapt to the rows on
	// screen, so names stay readable in a stack of any depth without scrolling sideways.
	base int
	step float32
}

func (t *Table) grid() grid {
	g := grid{first: t.TopRow(), edges: t.edges(), treeColumn: None, step: 14}
	g.end = min(g.first+t.pageRows()+2, t.outline.Len())
	if t.outline.tree == nil || g.first >= g.end {
		return g
	}
	g.treeColumn = t.flexibleColumn()
	shallowest := t.outline.Depth(g.first)
	deepest := 0
	for row := g.first; row < g.end; row++ {
		shallowest = min(shallowest, t.outline.Depth(row))
		deepest = max(deepest, t.outline.Depth(row))
	}
	room := (g.edges[g.treeColumn+1] - g.edges[g.treeColumn]) / 2
	if float32(deepest)*g.step > room {
		g.base = shallowest &^ 3
	}
	for float32(deepest-g.base)*g.step > room {
		g.step *= 0.75
	}
	return g
}

// cellArea returns a cell's area, without the indent and arrow of a tree.
func (t *Table) cellArea(g *grid, row, column int) paint.Rect {
	area := t.RowArea(row)
	area.X = g.edges[column]
	area.W = g.edges[column+1] - area.X
	if column == g.treeColumn {
		return area.From(area.X + float32(t.outline.Depth(row)-g.base)*g.step + arrowWidth)
	}
	return area
}

// paint paints the table a second time if that showed a figure to be too wide for its column. That is rare,
// and cheaper than measuring every cell beforehand.
func (t *Table) paint(c *paint.Canvas) {
	t.widened = false
	t.paintOnce(c)
	if t.widened {
		t.paintOnce(c)
	}
}

// paintCell paints a cell or a title, and notes whether its column had to grow.
func (t *Table) paintCell(c *paint.Canvas, area paint.Rect, column int, cell Cell, selected bool) {
	grew := t.Columns[column].makeRoomFor(cell.Spans)
	t.widened = t.widened || grew
	field := controls.Field{Spans: cell.Spans, Bar: cell.Bar, Right: t.Columns[column].Right}
	field.Paint(c, area, cellPadding, selected)
}

func (t *Table) paintOnce(c *paint.Canvas) {
	g := t.grid()
	c.Fill(c.Bounds(), c.Content)
	c.Within(t.body(), func() {
		for row := g.first; row < g.end; row++ {
			t.paintRow(c, &g, row)
		}
		if t.PaintOver != nil {
			t.PaintOver(c)
		}
	})
	if t.outline.Len() == 0 {
		c.Message(t.body(), t.Empty)
	}
	t.paintHeader(c, &g)
	t.scroll.Paint(c)
}

func (t *Table) paintRow(c *paint.Canvas, g *grid, row int) {
	node := t.outline.Node(row)
	selected := row == t.selected
	ink := c.Palette.Text
	switch {
	case selected:
		c.Fill(t.RowArea(row), c.Accent)
		ink = c.OnAccent
	case t.Marked != nil && t.Marked(node):
		c.Fill(t.RowArea(row), theme.Fade(c.AccentText, 0.14))
	case row%2 == 1:
		c.Fill(t.RowArea(row), c.Stripe)
	}
	for i := range t.Columns {
		if !t.Shows(i) {
			continue
		}
		area := t.cellArea(g, row, i)
		cell := t.cell(node, i)
		if i == g.treeColumn && t.outline.tree.HasChildren(node) {
			arrow := paint.PointRight
			if t.outline.IsOpen(node) {
				arrow = paint.PointDown
			}
			c.Icon(area.From(area.X+cellPadding-arrowWidth), arrow, theme.Fade(ink, 0.8))
		}
		if cell.RunsOn {
			area.W = t.Size().Width - area.X
		}
		t.paintCell(c, area, i, cell, selected)
	}
}

func (t *Table) paintHeader(c *paint.Canvas, g *grid) {
	for i, column := range t.Columns {
		if !t.Shows(i) {
			continue
		}
		area := paint.Rect{X: g.edges[i], W: g.edges[i+1] - g.edges[i], H: headerHeight}
		if i > 0 {
			c.VLine(area.Inset(0, 6), c.Line)
		}
		if i == g.treeColumn {
			area = area.From(area.X + arrowWidth)
		}
		title := paint.Span{Text: column.Title, Ink: c.Dim}
		if i == t.SortedBy {
			title.Ink = c.Palette.Text
			title.Icon = paint.PointDown
			if t.Ascending {
				title.Icon = paint.PointUp
			}
		}
		t.paintCell(c, area, i, Cell{Spans: []paint.Span{title}}, false)
	}
	c.Underline(paint.Rect{W: c.Bounds().W, H: headerHeight}, c.Line)
}
