package ui

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/app"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/table"
)

type compareLayout uint8

const (
	compareFunctionList compareLayout = iota
	compareTree
	compareInverted
	compareFlame
)

var compareLayoutNames = []string{"Functions", "Call Tree", "Inverted", "Flame Graph"}

// comparePage is the tab that shows what changed between two sides.
type comparePage struct {
	kit
	cancel    context.CancelFunc
	comparing *task
	sides     [2]side
	layout    compareLayout
	scale     diff.Scale
	filters   analysis.Query
	result    *diff.Comparison

	content, stage *fyne.Container
	sideRows       [2]*compareSideRow
	tabs           []*controls.Button
	// switches update the buttons that show a setting.
	switches        []func()
	warning         *banner
	functions, tree *table.Table
	search          *controls.Entry
	flame           *flameGraph
}

func newComparePage(w *Window, before, after side) *comparePage {
	c := &comparePage{kit: w.newKit(), sides: [2]side{before, after}}
	c.filters = analysis.Query{FoldUnnamed: true, NoIdle: true, Source: before.page.place.filters.Source}
	ctx, cancel := context.WithCancel(w.ctx)
	c.cancel, c.comparing = cancel, w.workers.task(ctx, "Comparing")
	c.functions, c.tree = c.newChangeTable("Self"), c.newChangeTable("Total")
	sortOn(c.functions, table.None, c.recompute)
	enableOpenAll(c.tree, w.workers.task(ctx, "Opening every row"))
	c.flame = newFlameGraph(c.host, w.workers.task(ctx, "Drawing the flame graph"))
	c.stage = container.NewStack(c.functions.Pane)
	c.warning = newBanner(c.host, func() { controls.Relayout(c.content) })
	c.sideRows = [2]*compareSideRow{newCompareSideRow(c, 0), newCompareSideRow(c, 1)}
	tabRow := controls.Row(30, nil)
	for layout, name := range compareLayoutNames {
		tab := controls.NewButton(c.host, controls.Tab, name, func() { c.setLayout(compareLayout(layout)) })
		c.tabs, tabRow.Objects = append(c.tabs, tab), append(tabRow.Objects, tab)
	}
	c.content = controls.Column(c.stage, controls.On(controls.Content, controls.Column(nil, c.sideRows[0].row, c.sideRows[1].row)), controls.Rule(),
		tabRow, controls.Rule(), controls.On(controls.Content, c.newSettingsRow()), controls.Rule(), c.warning.box, c.stage)
	c.recompute()
	return c
}

func (c *comparePage) newSettingsRow() *fyne.Container {
	spacer := controls.AtLeast(0, 0)
	row := controls.Row(34, spacer)
	add := func(look controls.Look, label, tip string, isOn func() bool, set func()) {
		button := controls.NewButton(c.host, look, label, func() {
			set()
			c.recompute()
		}).WithTip(tip)
		row.Objects, c.switches = append(row.Objects, button), append(c.switches, func() { button.SetOn(isOn()) })
	}
	for kind, name := range implementationNames {
		kind := analysis.Implementation(kind)
		add(controls.Outlined, name, "", func() bool { return c.filters.Implementation == kind }, func() { c.filters.Implementation = kind })
	}
	for _, filter := range switchFilters {
		field := filter.field(&c.filters)
		add(controls.Toggle, filter.label, filter.tip, func() bool { return *field != filter.negated }, func() { *field = !*field })
	}
	row.Objects = append(row.Objects, spacer)
	add(controls.Outlined, "Times", "Compare times, whatever the sampling intervals", func() bool { return c.scale == diff.Absolute }, func() { c.scale = diff.Absolute })
	add(controls.Outlined, "Shares", "Compare shares of each side's total", func() bool { return c.scale == diff.Shares }, func() { c.scale = diff.Shares })
	add(controls.Outlined, "Swap", "Swap before and after", func() bool { return false }, func() { slices.Reverse(c.sides[:]) })
	c.search = c.newSearchEntry("Search functions (Ctrl+F)", func(text string) {
		c.filters.Search = text
		c.recompute()
	})
	row.Objects = append(row.Objects, controls.Wide(searchWidth, c.search))
	return row
}

func (c *comparePage) setLayout(layout compareLayout) {
	c.layout = layout
	c.recompute()
}

func (c *comparePage) focusSearch() { c.host.Canvas.Focus(c.search) }

func (c *comparePage) front() *controls.Pane {
	return [...]*controls.Pane{c.functions.Pane, c.tree.Pane, c.tree.Pane, c.flame.pane}[c.layout]
}

func (c *comparePage) recompute() {
	for layout, tab := range c.tabs {
		tab.SetOn(compareLayout(layout) == c.layout)
	}
	for _, update := range c.switches {
		update()
	}
	var (
		snapshots [2]*app.Snapshot
		queries   [2]analysis.Query
	)
	for i, side := range c.sides {
		c.sideRows[i].update()
		snapshots[i], queries[i] = side.page.snapshot, c.filters
		queries[i].Threads, queries[i].Range = side.threads, side.span
	}
	scale, build := c.scale, c.plan()
	c.comparing.start(func(ctx context.Context) func() {
		result, show, err := compare(ctx, snapshots, queries, scale, build)
		if err != nil {
			return func() { c.warning.show(sentence(err)) }
		}
		return func() { c.present(result, show) }
	})
}

func compare(ctx context.Context, snapshots [2]*app.Snapshot, queries [2]analysis.Query, scale diff.Scale, build compareBuilder) (*diff.Comparison, func(), error) {
	var views [2]*analysis.View
	for i, snapshot := range snapshots {
		var err error
		if views[i], err = snapshot.Analyzer.View(ctx, queries[i]); err != nil {
			return nil, nil, err
		}
	}
	result, err := diff.Compare(ctx, views[0], views[1], scale)
	if err != nil {
		return nil, nil, err
	}
	show, err := build(ctx, result, views)
	return result, show, err
}

func (c *comparePage) present(result *diff.Comparison, show func()) {
	first := c.result == nil
	c.result = result
	switched := c.stage.Objects[0] != c.front() || first
	c.swapIn(c.stage, c.front())
	show()
	if len(result.Warnings) > 0 && !c.warning.dismissed {
		c.warning.show(strings.Join(result.Warnings, dot))
	} else {
		c.warning.hide()
	}
	if c.w.update(); c.w.current == c && switched {
		c.w.focusPage()
	}
}

func (c *comparePage) title() string             { return "Comparison" }
func (c *comparePage) activity() activity        { return activity{} }
func (c *comparePage) object() fyne.CanvasObject { return c.content }
func (c *comparePage) focus()                    { c.stage.Objects[0].(*controls.Pane).Focus() }
func (c *comparePage) summary() string           { return diff.NoiseRule }

func (c *comparePage) subtitle() string {
	if c.result == nil || c.scale == diff.Shares {
		return ""
	}
	total, amounts := c.result.Total, amountsOf(c.result, c.scale)
	return fmt.Sprintf("%s before, %s after: %s", amounts.plain(total.Before), amounts.plain(total.After), amounts.describe(total))
}

func (c *comparePage) list() *table.Table {
	return [...]*table.Table{c.functions, c.tree, c.tree, nil}[c.layout]
}

func (c *comparePage) close() {
	c.cancel()
	c.host.Release()
	*c = comparePage{}
}
