// Package sidebar describes the selected call node, beside whichever view shows it.
// It is a part of the page, and reaches the page only through its Host.
package sidebar

import (
	"context"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/task"
	"tokay/ui/internal/view"
	"tokay/ui/internal/widgets"
)

// Host is what the sidebar needs of the page.
type Host interface {
	view.Host
	// ViewSpec describes the view on screen.
	ViewSpec() view.Spec
	// IsPartial reports whether the result comes from only the first process of the file.
	IsPartial() bool
	ShowAssembly()
	ShowLibrary()
	// Highlight marks the selected node's samples in the timeline. Nil marks none.
	Highlight(samples *analysis.SampleSet)
}

// Sidebar is the panel at the right of a view that has nodes.
type Sidebar struct {
	host  Host
	panel *widgets.SidePanel
	split *controls.Split
	slot  *fyne.Container

	sourceButton   *controls.Button
	assemblyButton *controls.Button
	callersButton  *controls.Button
	libraryButton  *controls.Button

	describing *task.Task
	// details is nil while no node is selected.
	details *details
}

// details is what the sidebar says of a call node.
type details struct {
	result *view.Result
	node   analysis.Node
	// forFunction is set if the node stands for all calls of its function.
	forFunction bool
	line        analysis.SourceLine
	samples     *analysis.SampleSet
	everywhere  analysis.Weights
	waiting     waiting
	tiers       []analysis.SubcategoryWeight
	// These split the node's samples, or the function's if the node stands for that.
	categories    []analysis.CategoryWeight
	subcategories []analysis.SubcategoryWeight
}

// New returns a sidebar that describes nothing yet.
func New(host Host) *Sidebar {
	factory := host.Controls()
	s := &Sidebar{host: host, slot: container.NewStack(), describing: host.FollowUpTask()}
	s.sourceButton = factory.Button("Source", "Samples on each line (Enter)", host.ShowSource)
	s.assemblyButton = factory.Button("Assembly", "Samples on each instruction (A)", host.ShowAssembly)
	s.callersButton = factory.Button("Callers", "Who calls this function, and what it calls", s.showCallers)
	s.libraryButton = factory.Button("Library", "Where the names come from (L)", host.ShowLibrary)
	s.enableButtons(nil)
	s.panel = factory.SidePanel(s.compose, s.sourceButton, s.assemblyButton, s.callersButton, s.libraryButton)
	s.split = factory.Split("sidebar", controls.Right, widgets.SidebarWidth, s.panel.Box, s.slot)
	return s
}

// Beside puts a view's content next to the sidebar, and returns the two.
func (s *Sidebar) Beside(content fyne.CanvasObject) fyne.CanvasObject {
	s.host.Controls().SwapIn(s.slot, content)
	return s.split.Container
}

func (s *Sidebar) showCallers() {
	s.host.Jump(func(state *viewstate.State) {
		state.View = viewstate.Functions
		state.Selection.Picked = true
	})
}

func (s *Sidebar) enableButtons(function *analysis.Function) {
	isNative := function != nil && function.Lib != model.None
	isScript := function != nil && report.ScriptOf(s.host.Snapshot(), function) != nil
	s.sourceButton.SetEnabled(function != nil)
	s.callersButton.SetEnabled(function != nil)
	s.assemblyButton.SetEnabled(isNative)
	s.libraryButton.SetEnabled(isNative || isScript)
}

// Update follows the selection.
func (s *Sidebar) Update() {
	result := s.host.Result()
	spec := s.host.ViewSpec()
	s.enableButtons(result.Function())
	if result.Function() == nil || !spec.HasNodes {
		s.describing.Stop()
		s.show(nil)
		return
	}
	node := result.Node
	isPartial := s.host.IsPartial()
	s.describing.StartWhenFree(func(ctx context.Context) (func(), error) {
		found, err := describe(ctx, result, node, spec.ListsFunctions)
		if err == nil && isPartial {
			// What ran meanwhile may be in a process that has not been read.
			found.waiting.meanwhile = analysis.Meanwhile{}
		}
		return func() { s.show(found) }, err
	})
}

func describe(ctx context.Context, result *view.Result, node analysis.NodeID, forFunction bool) (*details, error) {
	found := &details{
		result:      result,
		node:        result.Tree.Node(node),
		line:        result.Tree.Line(node),
		samples:     result.Tree.Samples(node),
		forFunction: forFunction,
	}
	if forFunction {
		found.samples = result.View.FunctionSamples(found.node.Func)
	}
	found.tiers = result.View.Tiers(found.node.Func)
	found.subcategories = found.samples.Subcategories()
	found.categories = found.samples.Categories()
	var err error
	found.waiting, err = describeWaiting(ctx, result.View, found.samples)
	if err != nil {
		return nil, err
	}
	found.everywhere, err = result.View.FunctionWeights(ctx, found.node.Func)
	return found, err
}

func (s *Sidebar) show(found *details) {
	s.details = found
	s.panel.Sheet.Refresh()
	if found == nil {
		s.host.Highlight(nil)
	} else {
		s.host.Highlight(found.samples)
	}
}

// longestNameAtTop keeps a full name from pushing the figures out of sight. A longer one comes after them.
const longestNameAtTop = 160

func (s *Sidebar) compose(page *controls.Page) {
	d := s.details
	if d == nil {
		page.Empty = "Select a function to see its details."
		return
	}
	function := d.node.Function
	shortName := function.DisplayName()
	page.Title(shortName)
	isBrief := len(function.Name) <= longestNameAtTop
	if isBrief && shortName != function.Name {
		page.Note(function.Name)
	}
	page.Note(report.Joined(function.Library, d.position()))
	if d.node.Inlined {
		page.Note("Inlined into its caller")
	}
	notice := report.FunctionNotice(s.host.Snapshot(), function)
	if notice != "" {
		page.Callout(notice)
	}

	if !d.forFunction {
		d.composeWeights(page, "This call node", d.node.Weights())
		s.composeWaiting(page)
	}
	if d.forFunction || !d.isAllOfFunction() {
		d.composeWeights(page, "This function, everywhere", d.everywhere)
	}
	if d.forFunction {
		s.composeWaiting(page)
	}
	d.composeTiers(page)
	d.composeCategories(page)
	if !isBrief && shortName != function.Name {
		page.Heading("Full name")
		page.Paragraph(function.Name, paint.Regular, page.Dim)
	}
	if function.RawName != "" && function.RawName != function.Name {
		page.Heading("Symbol")
		page.Paragraph(function.RawName, paint.Mono, page.Dim)
	}
}

// isAllOfFunction reports whether the function's figures would only repeat the node's.
func (d *details) isAllOfFunction() bool {
	// The two are summed in different orders.
	const rounding = 1e-6
	node := d.node.Weights()
	hasSameTime := d.everywhere.TotalMs-node.TotalMs < rounding && d.everywhere.SelfMs-node.SelfMs < rounding
	return hasSameTime && d.everywhere.Total == node.Total && d.everywhere.Self == node.Self
}

// position returns the node's file and line. For a script it is where the function starts, as in the tables,
// with the column, which matters in minified code.
func (d *details) position() string {
	function := d.node.Function
	line := d.line
	if function.Kind == model.Script && function.Line > 0 {
		line = analysis.SourceLine{File: function.File, Line: function.Line}
	}
	position := report.WithLine(line.File, line.Line)
	if function.Column > 0 && line.Line == function.Line {
		position += ":" + strconv.Itoa(int(function.Column))
	}
	return position
}

func (d *details) composeWeights(page *controls.Page, heading string, weights analysis.Weights) {
	samples := d.result.View
	page.Heading(heading)
	d.addWeight(page, paint.Plain("Total"), weights.Total, weights.TotalMs,
		samples.Share(weights.Total, weights.TotalMs))
	d.addWeight(page, paint.Plain("Self"), weights.Self, weights.SelfMs, samples.Share(weights.Self, weights.SelfMs))
}

func (d *details) composeTiers(page *controls.Page) {
	if len(d.tiers) > 0 {
		page.Heading("This function, by JIT tier")
	}
	for _, each := range d.tiers {
		d.addPart(page, paint.Plain(each.Name), each.CategoryWeight, d.everywhere)
	}
}

// composeCategories lists under each category its subcategories, unless all its time is in the default one.
func (d *details) composeCategories(page *controls.Page) {
	whole := d.node.Weights()
	if d.forFunction {
		whole = d.everywhere
	}
	page.Heading("Categories")
	profile := d.result.Profile()
	for _, each := range d.categories {
		category := &profile.Categories[each.Category]
		d.addPart(page, []paint.Span{cells.Swatch(profile, each.Category), {Text: category.Name}}, each, whole)
		parts := slices.DeleteFunc(slices.Clone(d.subcategories), func(part analysis.SubcategoryWeight) bool {
			return part.Category != each.Category
		})
		if len(parts) == 1 && parts[0].Name == category.Subcategories[0] {
			continue
		}
		for _, part := range parts {
			d.addPart(page, paint.Inked("     "+part.Name, page.Dim), part.CategoryWeight, whole)
		}
	}
}

// addPart adds a line for some of the samples that make up a total.
func (d *details) addPart(
	page *controls.Page, label []paint.Span, part analysis.CategoryWeight, whole analysis.Weights,
) {
	samples := d.result.View
	share := report.Share(samples.Share(part.Weight, part.Ms), samples.Share(whole.Total, whole.TotalMs))
	d.addWeight(page, label, part.Weight, part.Ms, share)
}

// addWeight adds a line with the time, or else the bytes. Its tooltip also counts the samples.
func (d *details) addWeight(page *controls.Page, label []paint.Span, weight, ms, share float64) {
	samples := d.result.View
	line := controls.Line{}
	amount := report.Weight(weight, samples.Unit())
	if cells.HasTimeColumns(samples) && ms != 0 {
		line.Tip = report.DescribeWeight(samples, weight, ms)
		amount = report.Duration(ms)
	}
	if samples.Unit().IsCount() {
		line.Tip = amount
		amount = report.ShortCount(weight)
	}
	line.Fields = []controls.Field{
		{Spans: label},
		{Spans: paint.Plain(amount), Width: 84, Right: true},
		{Spans: paint.Plain(report.Percent(share)), Width: 60, Right: true, Bar: share},
	}
	page.Line(line)
}
