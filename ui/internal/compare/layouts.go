package compare

import (
	"context"
	"fmt"
	"image/color"

	"tokay/internal/app/report"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/chart"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

const nothingToCompare = "Neither side has a sample with these filters."

// layoutTitles names the tabs of a comparison, in the order of newLayouts.
var layoutTitles = []string{"Functions", "Call Tree", "Inverted", "Flame Graph"}

// These index the result of newLayouts.
const (
	functionsLayout = iota
	treeLayout
	invertedLayout
	flameLayout
)

// outcome is all that a layout needs of a comparison, be it of two views or of two sets of runs.
type outcome struct {
	total diff.Change
	rows  []diff.Row
	// profile has the categories of the rows and the nodes.
	profile  *model.Profile
	amounts  report.Amounts
	labels   analysis.Labels
	warnings []string
	// tree also returns the node to select. It and depth are for a worker.
	tree  func(inverted bool) (report.ChangeTree, analysis.NodeID)
	depth func(context.Context) (int, error)
	// onSelect is told on the UI goroutine which function is selected.
	onSelect func(*analysis.Function)
}

// layout is one way to show a comparison.
type layout struct {
	pane *controls.Pane
	// table is nil if the layout is not one.
	table *table.Table
	// plan runs on the UI goroutine, and what it returns runs on a worker.
	plan func() builder
}

// builder works out what a layout shows of an outcome, and returns a function that shows it.
type builder func(context.Context, *outcome) (show func(), err error)

func newLayouts(scope *shell.Scope, noiseRule string, resort func()) []layout {
	functions := newChangeTable(scope.Controls(), noiseRule, "Self", "Total")
	functions.SortByTitles(table.None, resort)
	tree := newChangeTable(scope.Controls(), noiseRule, "Total", "Self")
	cells.EnableOpenAll(tree, scope.Task("Opening every row"))
	flame := chart.NewFlame(scope.Controls().Host, scope.Task("Drawing the flame graph"))
	return []layout{
		{pane: functions.Pane, table: functions, plan: func() builder { return planFunctions(functions) }},
		{pane: tree.Pane, table: tree, plan: func() builder { return planTree(tree, false) }},
		{pane: tree.Pane, table: tree, plan: func() builder { return planTree(tree, true) }},
		{pane: flame.Pane, plan: func() builder { return planFlame(flame) }},
	}
}

func planFunctions(list *table.Table) builder {
	sorted := table.Sorter(list, compareRows)
	return func(_ context.Context, found *outcome) (func(), error) {
		rows := sorted(found.rows)
		rowCells := func(at int32, column int) table.Cell {
			row := &rows[at]
			return changeRow{row.Function, row.Category, row.Self, row.Total}.cell(found, column)
		}
		selectedRow := table.None
		if len(rows) > 0 {
			selectedRow = 0
		}
		return func() {
			list.OnSelect = func(at int32) {
				if at != table.None {
					found.onSelect(rows[at].Function)
				}
			}
			list.SetRows(table.List(len(rows)), rowCells, selectedRow)
			list.OnSelect(list.Selected())
		}, nil
	}
}

func planTree(list *table.Table, inverted bool) builder {
	return func(_ context.Context, found *outcome) (func(), error) {
		tree, selected := found.tree(inverted)
		var open table.NodeSet
		cells.OpenAbove(&open, tree, selected)
		outline := cells.Outline(tree, open)
		nodeCells := func(id int32, column int) table.Cell {
			node := tree.Node(analysis.NodeID(id))
			self, total := tree.Change(analysis.NodeID(id))
			return changeRow{node.Function, node.Category, total, self}.cell(found, column)
		}
		return func() {
			list.OnSelect = func(id int32) {
				if id != table.None {
					found.onSelect(tree.Node(analysis.NodeID(id)).Function)
				}
			}
			list.SetRows(outline, nodeCells, table.None)
			list.Select(outline.Row(int32(selected)))
		}, nil
	}
}

func planFlame(flame *chart.Flame) builder {
	return func(ctx context.Context, found *outcome) (func(), error) {
		tree, selected := found.tree(false)
		depth, err := found.depth(ctx)
		if err != nil {
			return nil, err
		}
		data := chart.FlameData{
			Tree:     tree,
			WhyEmpty: nothingToCompare,
			Selected: selected,
			Depth:    depth,
			Label:    func(function *analysis.Function) paint.Span { return cells.BoxLabel(found.labels, function) },
			Tip:      func(box *analysis.FlameBox) string { return boxTip(found, tree, box) },
			Ink: func(palette *theme.Palette, box *analysis.FlameBox) color.NRGBA {
				_, total := tree.Change(box.ID)
				return boxInk(palette, total)
			},
		}
		return func() {
			flame.OnSelect = func(id analysis.NodeID) { found.onSelect(tree.Node(id).Function) }
			flame.Show(data, true)
			flame.OnSelect(selected)
		}, nil
	}
}

// boxInk is grey for no real change, and otherwise the stronger the more the box has changed.
func boxInk(palette *theme.Palette, change diff.Change) color.NRGBA {
	const faintest = 0.35
	grey := palette.Category("grey")
	strength := report.Strength(change)
	if strength == 0 {
		return grey
	}
	return theme.Mix(grey, changeInk(palette, change), faintest+(1-faintest)*strength)
}

func boxTip(found *outcome, tree report.ChangeTree, box *analysis.FlameBox) string {
	self, total := tree.Change(box.ID)
	function := cells.FunctionTip(found.profile, box.Function, box.Category)
	return fmt.Sprintf("%s\nTotal %s\nSelf: %s", function, found.amounts.Summarize(total), found.amounts.Describe(self))
}
