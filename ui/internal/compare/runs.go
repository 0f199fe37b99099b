package compare

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/app/series"
	"tokay/internal/crash"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/analysis/diff"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/shell"
	"tokay/ui/internal/table"
	"tokay/ui/internal/task"
	"tokay/ui/internal/widgets"
)

// runLayoutTitles names the tabs of a comparison of runs.
var runLayoutTitles = []string{"Flame Graph", "Functions", "Call Tree", "Markers"}

const comparingRuns = "Comparing the runs"

// RunsPage compares two folders or zips of runs. It implements shell.Page.
//
// It keeps no profile, so each change of the filters reads the runs again.
type RunsPage struct {
	*shell.Scope
	window *shell.Shell
	// sides holds before and after.
	sides   [2]runSide
	layouts []layout
	current int

	comparing  *task.Task
	progress   *task.Progress
	presenting *task.Task
	// comparison and outcome are nil while there is nothing to show. whyEmpty then says why.
	comparison *report.RunComparison
	outcome    *outcome
	whyEmpty   string
	// compared holds the sides that the comparison was made from, and comparedFilters the filters.
	compared        [2]*series.Side
	comparedFilters analysis.Query

	content   *fyne.Container
	stage     *fyne.Container
	emptyPane *controls.Pane
	verdict   *controls.Sheet
	dots      *dotPanel
	sideRows  [2]*runSideRow
	tabs      []*controls.Button
	settings  *settingsRow
	warning   *widgets.Banner
}

// OpenRuns compares two sets of runs in a new tab. The options say where both look for symbols.
func OpenRuns(window *shell.Shell, before, after app.Input, options app.Options) {
	scope := window.NewScope()
	p := &RunsPage{
		Scope:      scope,
		window:     window,
		sides:      [2]runSide{{input: before, options: options}, {input: after, options: options}},
		comparing:  scope.Task(comparingRuns),
		presenting: scope.Task(""),
	}
	p.settings = newSettingsRow(scope.Controls(), report.ComparisonFilters(analysis.Timing), p.swapSides, p.recompute)
	shared := newLayouts(scope, report.RunNoiseRule, p.present)
	p.layouts = []layout{shared[flameLayout], shared[functionsLayout], shared[treeLayout], newMarkersLayout(p)}
	p.content = p.newContent()
	window.Add(p)
	p.present()
	p.recompute()
}

func (p *RunsPage) newContent() *fyne.Container {
	factory := p.Controls()
	p.emptyPane = controls.NewPane(factory.Host, paintEmpty)
	p.stage = container.NewStack(p.emptyPane)
	p.verdict = factory.Sheet(p.composeVerdict)
	p.verdict.Min.Height = verdictHeight
	p.dots = newDotPanel(factory.Host)
	p.warning = factory.Banner(func() { controls.Relayout(p.content) })
	p.sideRows = [2]*runSideRow{newRunSideRow(p, 0, "Before"), newRunSideRow(p, 1, "After")}
	spacer := controls.AtLeast(0, 0)
	tabRow := controls.Row(30, spacer)
	for i, title := range runLayoutTitles {
		tab := factory.Tab(title, func() { p.showLayout(i) })
		p.tabs = append(p.tabs, tab)
		tabRow.Objects = append(tabRow.Objects, tab)
	}
	exportButton := factory.DropDown("Save this comparison", p.ExportItems)
	exportButton.SetText("Export Comparison")
	tabRow.Objects = append(tabRow.Objects, spacer, exportButton)
	body := factory.Split("runs", controls.Right, dotPanelWidth, p.dots.surface, p.stage).Container
	return controls.Column(body,
		p.verdict,
		controls.Rule(),
		controls.On(controls.Content, controls.Column(nil, p.sideRows[0].row, p.sideRows[1].row)),
		controls.Rule(),
		tabRow,
		controls.Rule(),
		controls.On(controls.Content, p.settings.row),
		controls.Rule(),
		p.warning.Box,
		body,
	)
}

// RunLayoutSwitches go to each tab of a comparison of runs.
func RunLayoutSwitches() []command.For[*RunsPage] {
	var commands []command.For[*RunsPage]
	for i, title := range runLayoutTitles {
		run := func(p *RunsPage) { p.showLayout(i) }
		commands = append(commands, command.For[*RunsPage]{
			Label: title,
			Key:   command.Numbered(command.Ctrl, i),
			Run:   run,
		})
	}
	return commands
}

func (p *RunsPage) showLayout(index int) {
	p.current = index
	p.present()
}

func (p *RunsPage) swapSides() { slices.Reverse(p.sides[:]) }

// recompute follows any change of the sides or the settings.
func (p *RunsPage) recompute() {
	p.settings.update()
	p.updateSideRows()
	p.whyEmpty = comparingRuns + "…"
	p.progress = &task.Progress{}
	job := &runJob{sides: p.sides, filters: p.settings.filters, scale: p.settings.scale, progress: p.progress}
	onSelect := p.dots.selectFunction
	p.comparing.Start(func(ctx context.Context) (func(), error) {
		comparison, err := job.compare(ctx)
		if crash.Find(err) != nil {
			return nil, err
		}
		var found *outcome
		if comparison != nil {
			found = outcomeOfRuns(comparison, onSelect)
		}
		return func() { p.receive(job, comparison, found, err) }, nil
	})
	p.verdict.Refresh()
	p.UpdateWindow()
}

// receive takes the end of a job, whose comparison and outcome are nil if it failed.
func (p *RunsPage) receive(job *runJob, comparison *report.RunComparison, found *outcome, err error) {
	p.sides = job.sides
	p.compared = [2]*series.Side{job.sides[0].opened, job.sides[1].opened}
	p.comparedFilters = job.filters
	p.comparison = comparison
	p.outcome = found
	p.whyEmpty = report.Sentence(err)
	p.warning.Hide()
	if comparison != nil && len(comparison.Warnings) > 0 && !p.warning.Dismissed {
		p.warning.Show(report.Joined(comparison.Warnings...))
	}
	p.dots.show(comparison)
	p.updateSideRows()
	p.verdict.Refresh()
	p.present()
}

// outcomeOfRuns reads every name, so call it from a worker.
func outcomeOfRuns(comparison *report.RunComparison, onSelect func(*analysis.Function)) *outcome {
	rows := make([]diff.Row, len(comparison.Rows))
	for i, row := range comparison.Rows {
		rows[i] = diff.Row{
			Function: row.Function,
			Category: row.Category,
			Self:     row.Self.Change,
			Total:    row.Total.Change,
		}
	}
	return &outcome{
		rows:    rows,
		profile: &model.Profile{Categories: comparison.Categories},
		amounts: comparison.Amounts,
		labels:  comparison.Labels.WithVariants(),
		tree: func(bool) (report.ChangeTree, analysis.NodeID) {
			cause := comparison.Cause()
			if cause == nil {
				return comparison.Tree, report.MostChanged(comparison.Tree)
			}
			return comparison.Tree, comparison.Tree.MostChangedCall(cause.Function)
		},
		depth:    func(context.Context) (int, error) { return comparison.Tree.Depth, nil },
		onSelect: onSelect,
	}
}

// present shows the comparison that the page has in the current layout.
func (p *RunsPage) present() {
	for i, tab := range p.tabs {
		tab.SetOn(i == p.current)
	}
	found := p.outcome
	if found == nil {
		p.presenting.Stop()
		p.showPane(p.emptyPane)
		return
	}
	shown := p.layouts[p.current]
	build := shown.plan()
	p.presenting.Start(func(ctx context.Context) (func(), error) {
		show, err := build(ctx, found)
		return func() {
			p.showPane(shown.pane)
			show()
		}, err
	})
}

func (p *RunsPage) showPane(pane *controls.Pane) {
	isNewPane := p.stage.Objects[0] != pane
	p.Controls().SwapIn(p.stage, pane)
	p.UpdateWindow()
	_, isTyping := p.Controls().Canvas.Focused().(*controls.Entry)
	if isNewPane && !isTyping && p.window.Current() == shell.Page(p) {
		p.FocusPage()
	}
}

func (p *RunsPage) updateSideRows() {
	for _, row := range p.sideRows {
		row.update()
	}
}

// cancel closes a tab that has shown nothing yet.
func (p *RunsPage) cancel() {
	if p.compared[0] == nil {
		p.window.Remove(p)
		return
	}
	p.comparing.Stop()
	p.whyEmpty = "Cancelled."
	again := widgets.Choice{Label: "Compare Again", Do: p.recompute}
	p.warning.Show("Cancelled. What you see is from before your last change.", again)
	p.verdict.Refresh()
	p.UpdateWindow()
}

// Title implements shell.Page.
func (p *RunsPage) Title() string { return p.sides[0].input.Name() + " and " + p.sides[1].input.Name() }

// Subtitle implements shell.Page.
func (p *RunsPage) Subtitle() string {
	if p.comparison == nil {
		return ""
	}
	return p.comparison.VerdictTitle()
}

// Summary implements shell.Page.
func (p *RunsPage) Summary() string { return report.RunNoiseRule }

// Activity implements shell.Page.
func (p *RunsPage) Activity() shell.Activity {
	if !p.comparing.Busy() {
		return shell.Activity{}
	}
	return shell.Activity{Label: comparingRuns, Share: p.progress.Share(), Cancel: p.cancel}
}

// Object implements shell.Page.
func (p *RunsPage) Object() fyne.CanvasObject { return p.content }

// Focus implements shell.Page.
func (p *RunsPage) Focus() { p.stage.Objects[0].(*controls.Pane).Focus() }

// Close implements shell.Page. It empties the page, because Fyne holds on to widgets for a while.
func (p *RunsPage) Close() {
	p.Scope.Close()
	*p = RunsPage{Scope: p.Scope}
}

// FocusSearch puts the cursor in the search box.
func (p *RunsPage) FocusSearch() { p.Controls().Canvas.Focus(p.settings.searchBox) }

// Table returns the table on screen, or nil.
func (p *RunsPage) Table() *table.Table {
	if p.comparison == nil {
		return nil
	}
	return p.layouts[p.current].table
}

// SelectionText returns the selected row, or the verdict if no table is on screen.
func (p *RunsPage) SelectionText() string {
	switch {
	case p.comparison == nil:
		return ""
	case p.Table() == nil:
		return p.comparison.Sentence
	}
	return p.Table().SelectedText()
}
