package ui

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/table"
)

// functionsView is the flat list, with the callers and callees of the selected function under it.
type functionsView struct {
	sampleView
	content           fyne.CanvasObject
	table             *table.Table
	callers, callees  *table.Table
	shown             *scene
	rows              []analysis.FuncWeights
	relating, picking *task
	// pending is the function that the user chose, until its heaviest call has been found.
	pending *analysis.Function
}

func newFunctionsView(p *profilePage) *functionsView {
	v := &functionsView{sampleView: sampleView{p}, relating: p.task("Finding callers and callees"), picking: p.task("Finding the function")}
	v.table = p.newTable("functions",
		table.Column{Title: "Self %", Width: 78, Right: true}, table.Column{Title: "Self", Width: 76, Right: true},
		table.Column{Title: "Total %", Width: 78, Right: true},
		table.Column{Title: "Samples", Width: 84, Right: true, Tip: "A sample counts once, however often the function recurses"},
		table.Column{Title: "Function"}, table.Column{Title: "Library", Width: 170})
	sortOn(v.table, 1, func() { p.compute() })
	v.table.OnSelect = func(row int32) { v.pick(&v.rows[row]) }
	v.table.OnActivate = func(row int32) { p.jumpTo(v.rows[row].Function, callTreeID) }
	v.table.OnContext = func(_ int32, at fyne.Position) { v.picking.whenFree(func() { p.showNodeMenu(at) }) }
	relatives := func(title, empty string) *table.Table {
		list := p.newTable("relatives", table.Column{Title: "Share", Width: 70, Right: true},
			table.Column{Title: "Samples", Width: 76, Right: true}, table.Column{Title: title})
		list.Empty = empty
		return list
	}
	v.callers, v.callees = relatives("Called by", "It has no caller."), relatives("Calls", "It calls nothing that was sampled.")
	both := container.NewGridWithColumns(2, v.callers.Pane, v.callees.Pane)
	v.content = p.newSplit("relatives", controls.Bottom, 130, both, v.table.Pane).Container
	return v
}

func (v *functionsView) object() fyne.CanvasObject { return v.p.sidebar.beside(v.content) }
func (v *functionsView) focus()                    { v.table.Focus() }

func (v *functionsView) list() *table.Table {
	for _, relatives := range []*table.Table{v.callers, v.callees} {
		if relatives.Focused() {
			return relatives
		}
	}
	return v.table
}

func compareFunctions(column int, a, b *analysis.FuncWeights) int {
	switch column {
	case 0, 1:
		return cmp.Compare(a.Self, b.Self)
	case 2, 3:
		return cmp.Compare(a.Total, b.Total)
	case 4:
		return cmp.Compare(a.Function.Name, b.Function.Name)
	}
	return cmp.Or(cmp.Compare(a.Function.Library, b.Function.Library), cmp.Compare(a.Function.File, b.Function.File))
}

func (v *functionsView) plan(*question) builder {
	sorted := sorter(v.table, compareFunctions)
	return func(ctx context.Context, s *scene) (func(), error) {
		rows, err := s.view.FunctionList(ctx)
		if err != nil {
			return nil, err
		}
		if rows = sorted(rows); !s.place.picked && len(rows) > 0 {
			s.node, err = s.tree.HeaviestOf(ctx, rows[0].Func)
		}
		wanted := s.function()
		selected := slices.IndexFunc(rows, func(row analysis.FuncWeights) bool { return row.Function == wanted })
		return func() { v.show(s, rows, selected) }, err
	}
}

func (v *functionsView) show(s *scene, rows []analysis.FuncWeights, selected int) {
	moved := !sameFunction(v.shown.function(), s.function())
	v.shown, v.rows, v.table.Empty = s, rows, s.whyEmpty()
	pending := slices.IndexFunc(rows, func(row analysis.FuncWeights) bool { return sameFunction(row.Function, v.pending) })
	if v.pending = nil; pending != table.None {
		selected = pending
	}
	total, self := weightTitles(s.view.Unit())
	v.table.Columns[3].Title, v.table.Columns[1].Title = total, self
	v.callers.Columns[1].Title, v.callees.Columns[1].Title = total, total
	whole := s.view.Total()
	v.table.SetRows(table.List(len(rows)), func(at int32, column int) table.Cell {
		row := &rows[at]
		switch column {
		case 0:
			return shareCell(row.Self, whole)
		case 1:
			return figureCell(row.Self)
		case 2:
			return shareCell(row.Total, whole)
		case 3:
			return figureCell(row.Total)
		case 4:
			return listedFunctionCell(s, row)
		}
		return dimCell(origin(row.Function))
	}, selected)
	if selected == table.None {
		v.relating.stop()
		v.showRelatives(v.callers, nil, 0)
		v.showRelatives(v.callees, nil, 0)
		return
	}
	if s.reveal || moved {
		v.table.Reveal(selected, 3)
	}
	if pending != table.None {
		v.pick(&rows[selected])
	} else {
		v.relate(&rows[selected])
	}
}

func listedFunctionCell(s *scene, row *analysis.FuncWeights) table.Cell {
	return functionCell(swatch(s.snapshot.Profile.Categories, row.Category), row.Function, false)
}

// pick makes a function's heaviest call the selection that all views share.
func (v *functionsView) pick(row *analysis.FuncWeights) {
	s := v.shown
	v.pending = row.Function
	v.picking.start(func(ctx context.Context) func() {
		node, _ := s.tree.HeaviestOf(ctx, row.Func) // It fails only if cancelled.
		return func() {
			if v.pending = nil; v.p.scene == s {
				v.p.pick(node)
			}
		}
	})
	v.relate(row)
}

// relate lists a function's callers and callees.
func (v *functionsView) relate(row *analysis.FuncWeights) {
	s := v.shown
	v.relating.start(func(ctx context.Context) func() {
		// Each fails only if cancelled, and then nothing is applied.
		callers, _ := s.view.Callers(ctx, row.Func)
		callees, _ := s.view.Callees(ctx, row.Func)
		return func() {
			v.showRelatives(v.callers, callers, row.Total)
			v.showRelatives(v.callees, callees, row.Total)
		}
	})
}

func (v *functionsView) showRelatives(list *table.Table, rows []analysis.FuncWeights, whole float64) {
	s := v.shown
	list.OnActivate = func(at int32) { v.p.jumpTo(rows[at].Function, functionsID) }
	list.SetRows(table.List(len(rows)), func(at int32, column int) table.Cell {
		switch column {
		case 0:
			return shareCell(rows[at].Total, whole)
		case 1:
			return figureCell(rows[at].Total)
		}
		return listedFunctionCell(s, &rows[at])
	}, table.None)
	list.SetTopRow(0)
}
