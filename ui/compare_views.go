package ui

import (
	"cmp"
	"context"
	"fmt"
	"image/color"
	"math"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

const nothingToCompare = "Neither side has a sample with these filters."

// compareBuilder works out what a layout shows of a comparison, and returns a function that shows it.
type compareBuilder func(context.Context, *diff.Comparison, [2]*analysis.View) (show func(), err error)

// amounts spells a comparison's figures.
type amounts struct {
	unit   model.WeightUnit
	shares bool
}

func amountsOf(result *diff.Comparison, scale diff.Scale) amounts {
	return amounts{unit: result.Unit, shares: scale == diff.Shares}
}

func (a amounts) plain(value float64) string {
	if a.shares && value != 0 {
		return percent(value)
	}
	return weight(value, a.unit)
}

func (a amounts) signed(change diff.Change) string {
	if change.Delta() > 0 {
		return "+" + a.plain(change.Delta())
	}
	return a.plain(change.Delta())
}

func (a amounts) describe(change diff.Change) string {
	switch {
	case change.Delta() == 0:
		return "no change"
	case change.Noise:
		return a.signed(change) + ", within noise"
	case change.Before == 0:
		return a.signed(change) + ", new"
	}
	return fmt.Sprintf("%s (%+.0f%%)", a.signed(change), change.Percent())
}

// changeInk is red for growth and blue for a gain.
func changeInk(p *theme.Palette, change diff.Change) color.NRGBA {
	switch {
	case change.Noise || change.Delta() == 0:
		return p.Dim
	case change.Delta() > 0:
		return p.Bad
	}
	return p.Gain
}

// cell shows a change in three columns: before, after and the difference.
func (a amounts) cell(change diff.Change, column int) table.Cell {
	if column < 2 {
		value := [...]float64{change.Before, change.After}[column]
		return table.Cell{Spans: paint.Plain(a.plain(value)), Exact: exact(value)}
	}
	cell := table.Cell{Spans: paint.Inked(a.signed(change), changeInk(theme.Current(), change)), Exact: exact(change.Delta())}
	if change.Noise && change.Delta() != 0 {
		cell.Spans = append([]paint.Span{{Text: "noise", Tag: true, Ink: theme.Current().Dim}}, cell.Spans...)
	}
	return cell
}

// newChangeTable puts the figures of one kind, Self or Total, before those of the other.
func (c *comparePage) newChangeTable(first string) *table.Table {
	var columns []table.Column
	for _, kind := range []string{first, map[string]string{"Self": "Total", "Total": "Self"}[first]} {
		columns = append(columns, table.Column{Title: kind + " before", Width: 100, Right: true},
			table.Column{Title: kind + " after", Width: 90, Right: true},
			table.Column{Title: kind + " change", Width: 130, Right: true, Tip: diff.NoiseRule})
	}
	list := c.newTable("comparison", append(columns, table.Column{Title: "Function"}, table.Column{Title: "Library", Width: 150})...)
	list.Empty = nothingToCompare
	return list
}

func changeCell(a amounts, changes [2]diff.Change, category paint.Span, fn *analysis.Function, column int) table.Cell {
	switch column {
	case 6:
		return functionCell(category, fn, false)
	case 7:
		return dimCell(origin(fn))
	}
	return a.cell(changes[column/3], column%3)
}

func compareRows(column int, a, b *diff.Row) int {
	figures := func(row *diff.Row) [6]float64 {
		return [...]float64{row.Self.Before, row.Self.After, row.Self.Delta(), row.Total.Before, row.Total.After, row.Total.Delta()}
	}
	switch column {
	case table.None:
		return 0
	case 6:
		return cmp.Compare(a.Function.Name, b.Function.Name)
	case 7:
		return cmp.Compare(a.Function.Library, b.Function.Library)
	}
	return cmp.Compare(figures(a)[column], figures(b)[column])
}

func (c *comparePage) plan() compareBuilder {
	switch c.layout {
	case compareFunctionList:
		return c.planFunctions(c.scale)
	case compareFlame:
		return c.planFlame(c.scale)
	}
	return c.planTree(c.scale, c.layout == compareInverted)
}

func (c *comparePage) planFunctions(scale diff.Scale) compareBuilder {
	sorted := sorter(c.functions, compareRows)
	return func(_ context.Context, result *diff.Comparison, _ [2]*analysis.View) (func(), error) {
		rows, spelling := sorted(result.Rows), amountsOf(result, scale)
		return func() {
			c.functions.SetRows(table.List(len(rows)), func(at int32, column int) table.Cell {
				row := &rows[at]
				return changeCell(spelling, [2]diff.Change{row.Self, row.Total}, swatch(result.Profile().Categories, row.Category), row.Function, column)
			}, min(0, len(rows)-1))
		}, nil
	}
}

// mostChanged follows the child whose total changed most, while that is a good part of the change at the top.
func mostChanged(tree *diff.Tree) analysis.NodeID {
	at, least := analysis.Root, 0.0
	for {
		next, most := at, least
		for _, child := range tree.Children(at) {
			if _, total := tree.Change(child); !total.Noise && math.Abs(total.Delta()) > most {
				next, most = child, math.Abs(total.Delta())
			}
		}
		if next == at {
			return at
		}
		at, least = next, max(least, most/4)
	}
}

func (c *comparePage) planTree(scale diff.Scale, inverted bool) compareBuilder {
	return func(_ context.Context, result *diff.Comparison, _ [2]*analysis.View) (func(), error) {
		tree, spelling := result.Tree(inverted), amountsOf(result, scale)
		var open table.NodeSet
		selected := mostChanged(tree)
		openAbove(&open, tree, selected)
		outline := table.NewOutline(nodeTree{tree}, open)
		return func() {
			c.tree.SetRows(outline, func(id int32, column int) table.Cell {
				node := tree.Node(analysis.NodeID(id))
				self, total := tree.Change(analysis.NodeID(id))
				return changeCell(spelling, [2]diff.Change{total, self}, swatch(result.Profile().Categories, node.Category), node.Function, column)
			}, table.None)
			c.tree.Select(outline.Row(int32(selected)))
		}, nil
	}
}

func (c *comparePage) planFlame(scale diff.Scale) compareBuilder {
	return func(ctx context.Context, result *diff.Comparison, views [2]*analysis.View) (func(), error) {
		tree, spelling := result.Tree(false), amountsOf(result, scale)
		data := flameData{tree: tree, empty: nothingToCompare}
		for _, view := range views {
			depth, err := view.Depth(ctx)
			if err != nil {
				return nil, err
			}
			data.depth = max(data.depth, depth)
		}
		data.ink = func(p *theme.Palette, box *analysis.FlameBox) color.NRGBA {
			_, total := tree.Change(box.ID)
			if total.Noise || total.Delta() == 0 {
				return p.Category("grey")
			}
			return theme.Mix(p.Category("grey"), changeInk(p, total), 0.35+0.65*math.Abs(total.Delta())/max(total.Before, total.After))
		}
		data.tip = func(box *analysis.FlameBox) string {
			self, total := tree.Change(box.ID)
			return fmt.Sprintf("%s\nTotal %s before, %s after: %s\nSelf: %s", functionTip(box.Function, box.Category, result.Profile()),
				spelling.plain(total.Before), spelling.plain(total.After), spelling.describe(total), spelling.describe(self))
		}
		selected := mostChanged(tree)
		return func() { c.flame.show(data, nil, selected, true) }, nil
	}
}
