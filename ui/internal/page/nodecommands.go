package page

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"tokay/app"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/codepanel"
	"tokay/ui/internal/command"
	"tokay/ui/internal/view"
)

// transforms lists the transforms with the Firefox Profiler's keys.
var transforms = []struct {
	kind   analysis.TransformKind
	label  string
	letter rune
}{
	{analysis.FocusFunction, "Focus on Function", 'f'},
	{analysis.FocusSubtree, "Focus on Subtree", 'F'},
	{analysis.FocusSelf, "Focus on Self", 'S'},
	{analysis.FocusCategory, "Focus on Category", 'g'},
	{analysis.MergeFunction, "Merge Function", 'm'},
	{analysis.MergeNode, "Merge Node", 'M'},
	{analysis.CollapseFunction, "Collapse Function", 'c'},
	{analysis.CollapseLibrary, "Collapse Library or Script", 'C'},
	{analysis.CollapseRecursion, "Collapse Recursion", 'r'},
	{analysis.CollapseDirectRecursion, "Collapse Direct Recursion", 'R'},
	{analysis.DropFunction, "Drop Samples with Function", 'd'},
}

// NodeCommands are what can be done with the selected call node: the Function menu, and its context menu.
func NodeCommands() []command.For[*Page] {
	hasNode := (*Page).hasNode
	hasNativeNode := (*Page).hasNativeNode
	var commands []command.For[*Page]
	for _, each := range transforms {
		run := func(p *Page) { p.whenSelected(func() { p.transform(each.kind) }) }
		commands = append(commands, command.For[*Page]{Label: each.label, Letter: each.letter, When: hasNode, Run: run})
	}
	return append(commands, []command.For[*Page]{
		{Label: "Show Only This Library", When: hasNativeNode, Run: (*Page).showOnlyLibrary},
		{},
		{Label: "Show Source", Letter: 's', When: hasNode, Run: (*Page).ShowSource},
		{Label: "Show Assembly", Letter: 'a', When: hasNativeNode, Run: (*Page).ShowAssembly},
		{Label: "Next Hot Spot", Letter: 'h', When: (*Page).hasHotSpots, Run: func(p *Page) { p.code.StepHotSpot(1) }},
		{Label: "Previous Hot Spot", Letter: 'H', When: (*Page).hasHotSpots, Run: func(p *Page) { p.code.StepHotSpot(-1) }},
		{Label: "Show Library", Letter: 'l', When: (*Page).hasLibraryRow, Run: (*Page).ShowLibrary},
		{Label: "Look Up on Searchfox", When: (*Page).isOnSearchfox, Run: (*Page).openSearchfox},
		{},
		{Label: "Copy Function Name", When: hasNode, Run: func(p *Page) { p.Copy(p.result.Function().Name) }},
		{Label: "Copy Stack", Key: command.ShiftCtrl(fyne.KeyC), When: hasNode, Run: (*Page).copyStack},
	}...)
}

// hasNode reports whether the view on screen shows a selected call node.
func (p *Page) hasNode() bool { return p.ViewSpec().HasNodes && p.result.Function() != nil }

func (p *Page) hasNativeNode() bool { return p.hasNode() && p.result.Function().Lib != model.None }

func (p *Page) hasHotSpots() bool { return p.hasNode() && p.code.HasHotSpots() }

// whenSelected calls next once the view has turned the user's last click into the selected node.
func (p *Page) whenSelected(next func()) {
	selector, isSlow := p.currentView().(view.SlowSelector)
	if isSlow {
		selector.WhenSelected(next)
	} else {
		next()
	}
}

// ShowNodeMenu implements view.Host.
func (p *Page) ShowNodeMenu(at fyne.Position) {
	p.Overlays().ShowMenu(at, command.ItemsFor(p, NodeCommands()...)...)
}

// ShowSource implements view.Host.
func (p *Page) ShowSource() { p.code.Open(codepanel.Source) }

// ShowAssembly opens the selected function's assembly under the view.
func (p *Page) ShowAssembly() { p.code.Open(codepanel.Assembly) }

func (p *Page) transform(kind analysis.TransformKind) {
	if !p.hasNode() {
		return
	}
	transform, applies := p.result.Tree.Transform(kind, p.result.Node)
	if !applies {
		p.Announce(kind.String() + " does not apply to this row")
		return
	}
	label := kind.String() + ": " + p.transformSubject(kind)
	p.navigateAndReveal(func(state *viewstate.State) {
		state.PushTransform(label, transform)
		state.Selection.Picked = true
	})
}

// transformSubject names what a transform of the selected node acts on.
func (p *Page) transformSubject(kind analysis.TransformKind) string {
	node := p.result.Tree.Node(p.result.Node)
	switch kind {
	case analysis.FocusCategory:
		return p.doc.Profile.Categories[node.Category].Name
	case analysis.CollapseLibrary:
		return cmp.Or(node.Function.Library, report.LastPart(node.Function.File))
	}
	return node.Function.DisplayName()
}

func (p *Page) showOnlyLibrary() {
	step := viewstate.OnlyLibrary(p.doc.Profile, p.result.Function().Lib)
	p.Jump(func(state *viewstate.State) { state.Narrow(step) })
}

// hasLibraryRow reports whether the Libraries view lists the selected function's library or script.
func (p *Page) hasLibraryRow() bool {
	return p.hasNativeNode() || p.hasNode() && report.ScriptOf(p.snapshot, p.result.Function()) != nil
}

// ShowLibrary goes to the selected function's library or script in the Libraries view.
func (p *Page) ShowLibrary() {
	function := p.result.Function()
	script := report.ScriptOf(p.snapshot, function)
	if script != nil {
		p.showScript(script)
		return
	}
	p.Jump(func(state *viewstate.State) { state.ShowLibrary(function.Lib) })
}

func (p *Page) showScript(script *app.Script) {
	p.Jump(func(state *viewstate.State) { state.ShowScript(report.ScriptKey(script)) })
}

func (p *Page) isOnSearchfox() bool {
	return p.hasNode() && report.SearchfoxURL(p.doc.Profile, p.result.Function()) != nil
}

// openSearchfox has the user's browser search Firefox's source for the selected function.
func (p *Page) openSearchfox() {
	address := report.SearchfoxURL(p.doc.Profile, p.result.Function())
	application := fyne.CurrentApp()
	p.Task("").Start(func(context.Context) (func(), error) {
		err := application.OpenURL(address)
		return func() {
			if err != nil {
				p.Report(fmt.Errorf("the browser could not be opened: %w", err))
			}
		}, nil
	})
}

// copyStack copies the selected node's path, innermost call first.
func (p *Page) copyStack() {
	tree := p.result.Tree
	selected := p.result.Node
	p.Task("").Start(func(context.Context) (func(), error) {
		var lines []string
		for _, node := range analysis.Path(tree, selected) {
			function := tree.Node(node).Function
			lines = append(lines, strings.TrimSpace(function.Name+"\t"+report.Origin(function)))
		}
		if !tree.Inverted() {
			slices.Reverse(lines)
		}
		text := strings.Join(lines, "\n")
		return func() { p.Copy(text) }, nil
	})
}
