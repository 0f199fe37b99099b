// Package compare is the tab that shows what changed between two profiles, ranges or threads,
// and the tab that does so for two sets of runs. The first reads each side from that profile's own tab,
// through the Source interface. The second reads its runs through package series.
package compare

import (
	"cmp"
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/crash"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/table"
	"tokay/ui/internal/task"
	"tokay/ui/internal/widgets"
)

// Page implements shell.Page.
type Page struct {
	*shell.Scope
	window *shell.Shell
	// sides holds before and after.
	sides   [2]Side
	layouts []layout
	current int

	comparing *task.Task
	// outcome is nil until the first has arrived, and while the sides cannot be compared.
	outcome *outcome

	content   *fyne.Container
	stage     *fyne.Container
	emptyPane *controls.Pane
	sideRows  [2]*sideRow
	tabs      []*controls.Button
	settings  *settingsRow
	warning   *widgets.Banner
}

// Open compares two sides in a new tab. The tab closes when the profile of either side does.
func Open(window *shell.Shell, before, after Side) {
	scope := window.NewScope()
	p := &Page{
		Scope:     scope,
		window:    window,
		sides:     [2]Side{before, after},
		comparing: scope.Task("Comparing"),
	}
	filters := report.ComparisonFilters(before.source.State().Filters.Source)
	p.settings = newSettingsRow(scope.Controls(), filters, p.swapSides, p.recompute)
	p.layouts = newLayouts(scope, diff.NoiseRule, p.recompute)
	p.content = p.newContent()
	p.follow(before.source)
	if after.source != before.source {
		p.follow(after.source)
	}
	p.recompute()
	window.Add(p)
}

func (p *Page) newContent() *fyne.Container {
	factory := p.Controls()
	p.emptyPane = controls.NewPane(factory.Host, paintEmpty)
	p.stage = container.NewStack(p.emptyPane)
	p.warning = factory.Banner(func() { controls.Relayout(p.content) })
	p.sideRows = [2]*sideRow{newSideRow(p, 0, "Before"), newSideRow(p, 1, "After")}
	tabRow := controls.Row(30, nil)
	for i, title := range layoutTitles {
		tab := factory.Tab(title, func() { p.showLayout(i) })
		p.tabs = append(p.tabs, tab)
		tabRow.Objects = append(tabRow.Objects, tab)
	}
	return controls.Column(p.stage,
		controls.On(controls.Content, controls.Column(nil, p.sideRows[0].row, p.sideRows[1].row)),
		controls.Rule(),
		tabRow,
		controls.Rule(),
		controls.On(controls.Content, p.settings.row),
		controls.Rule(),
		p.warning.Box,
		p.stage,
	)
}

// follow keeps up with one side's tab. A comparison starts afresh each time, so it waits for all the names.
func (p *Page) follow(source Source) {
	window := p.window
	source.OnNamesSettled(func() {
		if !p.Closed() {
			p.recompute()
		}
	})
	source.OnClose(func() {
		if !p.Closed() {
			window.Remove(p)
			window.Announce("The comparison closed with its profile")
		}
	})
}

// LayoutSwitches go to each of a comparison's tabs.
func LayoutSwitches() []command.For[*Page] {
	var commands []command.For[*Page]
	for i, title := range layoutTitles {
		run := func(p *Page) { p.showLayout(i) }
		commands = append(commands, command.For[*Page]{Label: title, Key: command.Numbered(command.Ctrl, i), Run: run})
	}
	return commands
}

func (p *Page) showLayout(index int) {
	p.current = index
	p.recompute()
}

func (p *Page) swapSides() { slices.Reverse(p.sides[:]) }

// recompute follows any change of the sides or the settings.
func (p *Page) recompute() {
	for i, tab := range p.tabs {
		tab.SetOn(i == p.current)
	}
	p.settings.update()
	var snapshots [2]*app.Snapshot
	var queries [2]analysis.Query
	for i, side := range p.sides {
		p.sideRows[i].update()
		snapshots[i] = side.source.Snapshot()
		queries[i] = side.query(p.settings.filters)
	}

	scale := p.settings.scale
	build := p.layouts[p.current].plan()
	p.comparing.Start(func(ctx context.Context) (func(), error) {
		found, err := compare(ctx, snapshots, queries, scale)
		if err != nil {
			return p.refuse(err)
		}
		show, err := build(ctx, found)
		return func() { p.present(found, show) }, err
	})
}

func compare(
	ctx context.Context, snapshots [2]*app.Snapshot, queries [2]analysis.Query, scale diff.Scale,
) (*outcome, error) {
	var views [2]*analysis.View
	var err error
	for i, snapshot := range snapshots {
		views[i], err = snapshot.Analyzer.View(ctx, queries[i])
		if err != nil {
			return nil, err
		}
	}
	comparison, err := diff.Compare(ctx, views[0], views[1], scale)
	if err != nil {
		return nil, err
	}
	return &outcome{
		total:    comparison.Total,
		rows:     comparison.Rows,
		profile:  comparison.Profile(),
		amounts:  report.Amounts{Unit: comparison.Unit, Scale: scale},
		labels:   comparison.Labels().WithVariants(),
		warnings: slices.Concat(comparison.Warnings, report.SideWarnings(views, queries)),
		tree: func(inverted bool) (report.ChangeTree, analysis.NodeID) {
			tree := comparison.Tree(inverted)
			return tree, report.MostChanged(tree)
		},
		depth: func(ctx context.Context) (int, error) {
			before, beforeErr := views[0].Depth(ctx)
			after, afterErr := views[1].Depth(ctx)
			return max(before, after), cmp.Or(beforeErr, afterErr)
		},
		onSelect: func(*analysis.Function) {},
	}, nil
}

// refuse returns the outcome of work that found the sides impossible to compare. A bug stays an error.
func (p *Page) refuse(err error) (func(), error) {
	if crash.Find(err) != nil {
		return nil, err
	}
	return func() {
		// The last figures would pass for those of the sides that are named now.
		p.outcome = nil
		p.Controls().SwapIn(p.stage, p.emptyPane)
		p.warning.Show(report.Sentence(err))
		p.UpdateWindow()
	}, nil
}

func (p *Page) present(found *outcome, show func()) {
	pane := p.layouts[p.current].pane
	isNewPane := p.stage.Objects[0] != pane
	p.outcome = found
	p.Controls().SwapIn(p.stage, pane)
	show()
	warnings := slices.Clone(found.warnings)
	if p.sides[0].source != p.sides[1].source {
		warnings = append(warnings, report.OneRunNotice)
	}
	if len(warnings) > 0 && !p.warning.Dismissed {
		p.warning.Show(report.Joined(warnings...))
	} else {
		p.warning.Hide()
	}
	p.UpdateWindow()
	_, isTyping := p.Controls().Canvas.Focused().(*controls.Entry)
	if isNewPane && !isTyping && p.window.Current() == shell.Page(p) {
		p.FocusPage()
	}
}

// Title implements shell.Page.
func (p *Page) Title() string { return "Comparison" }

// Subtitle implements shell.Page.
func (p *Page) Subtitle() string {
	if p.outcome == nil || p.outcome.amounts.Scale == diff.Shares {
		return ""
	}
	return p.outcome.amounts.Summarize(p.outcome.total)
}

// Summary implements shell.Page.
func (p *Page) Summary() string { return diff.NoiseRule }

// Activity implements shell.Page.
func (p *Page) Activity() shell.Activity { return shell.Activity{} }

// Object implements shell.Page.
func (p *Page) Object() fyne.CanvasObject { return p.content }

// Focus implements shell.Page.
func (p *Page) Focus() { p.stage.Objects[0].(*controls.Pane).Focus() }

// Close implements shell.Page. It empties the page, because Fyne holds on to widgets for a while.
func (p *Page) Close() {
	p.Scope.Close()
	*p = Page{Scope: p.Scope}
}

// FocusSearch puts the cursor in the search box.
func (p *Page) FocusSearch() { p.Controls().Canvas.Focus(p.settings.searchBox) }

// Table returns the table on screen, or nil.
func (p *Page) Table() *table.Table {
	if p.outcome == nil {
		return nil
	}
	return p.layouts[p.current].table
}

// SelectionText returns the selected row, or "" if there is none.
func (p *Page) SelectionText() string {
	if p.Table() == nil {
		return ""
	}
	return p.Table().SelectedText()
}
