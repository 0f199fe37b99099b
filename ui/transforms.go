package ui

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"tokay/model"
	"tokay/model/analysis"
)

// transformKeys lists the transforms with the Firefox Profiler's keys.
var transformKeys = []struct {
	kind   analysis.TransformKind
	label  string
	letter rune
}{
	{analysis.FocusFunction, "Focus on Function", 'f'},
	{analysis.FocusSubtree, "Focus on Subtree", 'F'},
	{analysis.FocusCategory, "Focus on Category", 'g'},
	{analysis.MergeFunction, "Merge Function", 'm'},
	{analysis.MergeNode, "Merge Node", 'M'},
	{analysis.CollapseFunction, "Collapse Function", 'c'},
	{analysis.CollapseLibrary, "Collapse Library or Script", 'C'},
	{analysis.CollapseRecursion, "Collapse Recursion", 'r'},
	{analysis.CollapseDirectRecursion, "Collapse Direct Recursion", 'R'},
	{analysis.DropFunction, "Drop Samples with Function", 'd'},
}

// letterKey is only for show in a menu: Fyne fires no shortcut without Ctrl or Alt.
func letterKey(letter rune) fyne.Shortcut {
	key := &desktop.CustomShortcut{KeyName: fyne.KeyName(string(unicode.ToUpper(letter)))}
	if unicode.IsUpper(letter) {
		key.Modifier = fyne.KeyModifierShift
	}
	return key
}

// hasNode reports whether the view on screen shows a selected call node.
func (p *profilePage) hasNode() bool {
	return p.place.view <= stackChartID && p.scene.function() != nil
}

func (p *profilePage) transform(kind analysis.TransformKind) {
	// A key that follows a click in the list of functions is meant for that function.
	if picking := p.functions.picking; picking.busy() {
		picking.whenFree(func() { p.transform(kind) })
		return
	}
	if !p.hasNode() {
		return
	}
	transform, ok := p.scene.tree.Transform(kind, p.scene.node)
	if !ok {
		p.w.status.announce(kind.String() + " does not apply to this row")
		return
	}
	label := kind.String() + ": " + p.scene.function().ShortName()
	p.revealSelection = true
	p.goTo(func(at *place) {
		at.push(step{label: label, transform: &transform})
		at.picked = true
	})
}

// nodeCommands are what can be done with the selected call node, for the menu bar and the context menu.
func nodeCommands() []pageCommand {
	var commands []pageCommand
	for _, each := range transformKeys {
		commands = append(commands, pageCommand{label: each.label, letter: each.letter, when: (*profilePage).hasNode,
			run: func(p *profilePage) { p.transform(each.kind) }})
	}
	inLibrary := func(p *profilePage) bool { return p.hasNode() && p.scene.function().Lib != model.None }
	return append(commands,
		pageCommand{label: "Show Only This Library", when: inLibrary, run: func(p *profilePage) { p.narrowToLibrary(p.scene.function().Lib) }},
		pageCommand{},
		pageCommand{label: "Show Source", letter: 's', when: (*profilePage).hasNode, run: func(p *profilePage) { p.code.open(sourceListing) }},
		pageCommand{label: "Show Assembly", letter: 'a', when: inLibrary, run: func(p *profilePage) { p.code.open(assemblyListing) }},
		pageCommand{label: "Show Library", letter: 'l', when: inLibrary, run: func(p *profilePage) { p.libraries.reveal(p.scene.function().Lib) }},
		pageCommand{},
		pageCommand{label: "Copy Function Name", when: (*profilePage).hasNode, run: func(p *profilePage) { p.w.copy(p.scene.function().Name) }},
		pageCommand{label: "Copy Stack", key: shiftCtrl(fyne.KeyC), when: (*profilePage).hasNode, run: (*profilePage).copyStack})
}

func (p *profilePage) showNodeMenu(at fyne.Position) {
	p.w.showMenu(at, menuItems(p.w.onPage(nodeCommands()...))...)
}

func (p *profilePage) narrowToLibrary(lib model.LibID) {
	p.narrow(step{label: "Only " + p.profile.Libs[lib].Name, library: &lib})
}

// copyStack copies the selected node's path, innermost call first.
func (p *profilePage) copyStack() {
	tree, selected := p.scene.tree, p.scene.node
	p.task("").start(func(context.Context) func() {
		var lines []string
		for _, node := range analysis.Path(tree, selected) {
			fn := tree.Node(node).Function
			lines = append(lines, strings.TrimSpace(fn.Name+"\t"+origin(fn)))
		}
		if !tree.Inverted() {
			slices.Reverse(lines)
		}
		return func() { p.w.copy(strings.Join(lines, "\n")) }
	})
}
