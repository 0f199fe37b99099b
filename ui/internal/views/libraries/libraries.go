// Package libraries is the Libraries view. It lists time and names by library and script, beside a panel that
// explains and mends the selected one, or else splits the time of scripts by package, script or origin.
// It has the commands of the Symbols menu.
// Like every view, it reaches the page only through view.Host.
package libraries

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/app"
	"tokay/internal/app/drop"
	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/table"
	"tokay/ui/internal/view"
)

// Spec describes the view.
var Spec = view.Spec{
	ID:         viewstate.Libraries,
	Title:      "Libraries",
	Needs:      report.HasFiles | report.HasStacks,
	NeedsWhole: true,
	Searchable: true,
	New:        newLibrariesView,
	Menu:       "Symbols",
	Commands:   menuCommands,
}

type librariesView struct {
	host           view.Host
	split          *controls.Split
	table          *table.Table
	panel          *libraryPanel
	scriptPanel    *scriptPanel
	panelSlot      *fyne.Container
	folders        *folderList
	groupingButton *controls.Button
	subsetButtons  [subsetCount]*controls.Button
	dropHint       *controls.Label

	subset subset
	rows   listedRows
	// shown is the subject that the table has selected.
	shown subject
	// selectedPart names the selected row of a breakdown. That of a library or script is in the state.
	selectedPart string
}

func newLibrariesView(host view.Host) view.View {
	factory := host.Controls()
	v := &librariesView{host: host, shown: noSubject, folders: newFolderList(host)}
	v.dropHint = factory.Hint("Drop folders or files anywhere")
	v.table = factory.Table("libraries", columns()...)
	v.table.OnSelect = v.selectRow
	v.table.OnActivate = v.activateRow
	v.table.OnContext = func(_ int32, at fyne.Position) { v.showMenu(at) }
	v.panel = newLibraryPanel(v)
	v.scriptPanel = newScriptPanel(host)
	v.panelSlot = container.NewStack(v.panel.Box)
	v.split = factory.Split("library", controls.Right, 450, v.panelSlot, v.table.Pane)
	v.groupingButton = factory.DropDown("Split the time of scripts by package, script or origin", v.groupingItems)
	for each := range subsetCount {
		v.subsetButtons[each] = factory.Button("", "", func() {
			v.subset = each
			host.Refresh()
		})
	}
	return v
}

func (v *librariesView) Object() fyne.CanvasObject { return v.split.Container }
func (v *librariesView) Focus()                    { v.table.Focus() }
func (v *librariesView) Table() *table.Table       { return v.table }

func (v *librariesView) onScreen() bool { return v.host.State().View == viewstate.Libraries }

// subject returns what is selected.
func (v *librariesView) subject() subject {
	state := v.host.State()
	if groupingOf(state).isBreakdown() {
		return subject{lib: model.None, part: v.selectedPart}
	}
	return subject{lib: state.Library, script: state.Option(viewstate.ScriptOption)}
}

// selected returns the selected library, or model.None.
func (v *librariesView) selected() model.LibID { return v.subject().lib }

// selectedScript returns the selected script, or model.None.
func (v *librariesView) selectedScript() app.ScriptID {
	key := v.subject().script
	isSelected := func(script app.Script) bool { return report.ScriptKey(&script) == key }
	return app.ScriptID(slices.IndexFunc(v.host.Snapshot().ScriptStates, isSelected))
}

func (v *librariesView) groupingItems() []*fyne.MenuItem {
	var items []*fyne.MenuItem
	for _, each := range groupings {
		isCurrent := each == groupingOf(v.host.State())
		items = append(items, command.CheckedItem(each.label, isCurrent, func() { v.showGrouping(each) }))
	}
	return items
}

func (v *librariesView) showGrouping(wanted grouping) {
	v.selectedPart = ""
	v.host.Jump(func(state *viewstate.State) {
		state.View = viewstate.Libraries
		state.SetOption(viewstate.GroupingOption, wanted.option)
	})
}

func (v *librariesView) hasScripts() bool { return len(v.host.Snapshot().ScriptStates) > 0 }

func (v *librariesView) troubled() int {
	snapshot := v.host.Snapshot()
	return len(report.NeedingAttention(snapshot)) + report.ScriptsNeedingAttention(snapshot)
}

func (v *librariesView) Controls() (left, right []fyne.CanvasObject) {
	snapshot := v.host.Snapshot()
	right = []fyne.CanvasObject{v.dropHint, v.folders.button}
	current := groupingOf(v.host.State())
	if v.hasScripts() || current.isBreakdown() {
		v.groupingButton.SetText(current.label)
		left = append(left, v.groupingButton)
	}
	if current.isBreakdown() {
		return left, right
	}
	labels := [subsetCount]string{
		sampledFiles:  "Sampled",
		troubledFiles: fmt.Sprintf("Need attention (%d)", v.troubled()),
		allFiles:      "All " + report.Count(len(snapshot.Libraries)+len(snapshot.ScriptStates)),
	}
	for each, button := range v.subsetButtons {
		listsNothing := subset(each) == troubledFiles && v.troubled() == 0
		if listsNothing && v.subset != troubledFiles {
			continue
		}
		button.SetText(labels[each])
		button.SetOn(subset(each) == v.subset)
		left = append(left, button)
	}
	return left, right
}

func (v *librariesView) Summary() string { return v.rows.summary }

func (v *librariesView) Badge() string {
	troubled := v.troubled()
	if troubled == 0 {
		return ""
	}
	return report.Count(troubled)
}

// DocumentChanged keeps each library's progress up to date, which changes more often than the names do.
func (v *librariesView) DocumentChanged() {
	v.folders.update()
	if v.onScreen() {
		v.host.Refresh()
	}
}

// DropAt offers to use a symbol file for the library under the mouse, or a map for the script there.
func (v *librariesView) DropAt(at fyne.Position) view.DropUse {
	inTable := at.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(v.table.Pane))
	row := v.table.RowAt(inTable.Y)
	if row == table.None || !v.table.Bounds().Holds(inTable.X, inTable.Y) {
		return nil
	}
	target, _ := v.rows.at(v.table.NodeAt(row))
	return func(item drop.Item) bool {
		switch {
		case item.Kind == drop.SymbolFile && target.libraryRow != nil:
			v.useFile(target.lib, item.Path)
		case item.Kind == drop.SourceMap && target.scriptRow != nil:
			v.scriptPanel.useFile(target.scriptRow.ID, item.Path)
		default:
			return false
		}
		v.record(target.subject)
		v.host.Refresh()
		return true
	}
}

func (v *librariesView) selectRow(node int32) {
	selected, _ := v.rows.at(node)
	v.record(selected.subject)
	v.updatePanel()
	v.host.UpdateWindow()
}

// record notes which row is selected.
func (v *librariesView) record(selected subject) {
	if selected.part != "" {
		v.selectedPart = selected.part
		return
	}
	v.host.Record(func(state *viewstate.State) {
		state.Library = selected.lib
		state.SetOption(viewstate.ScriptOption, selected.script)
	})
}

// updatePanel shows the panel that suits the selection. A breakdown has none.
func (v *librariesView) updatePanel() {
	v.shown = v.subject()
	script := v.selectedScript()
	panel := v.panel.Box
	if script != model.None {
		panel = v.scriptPanel.Box
	}
	if v.panelSlot.Objects[0] != panel {
		v.panelSlot.Objects[0] = panel
		v.panelSlot.Refresh()
	}
	v.split.ShowPanel(!groupingOf(v.host.State()).isBreakdown())
	v.panel.update()
	v.scriptPanel.update(script)
}

// activateRow opens or closes a group, or goes to a function in the call tree.
func (v *librariesView) activateRow(node int32) {
	_, function := v.rows.at(node)
	if function == nil {
		v.table.Toggle()
		return
	}
	v.host.ShowFunction(function, viewstate.CallTree)
}

func (v *librariesView) Plan(request *view.Request) view.Builder {
	// These filters would hide the very frames that this view is about.
	request.Query.Implementation = analysis.AllFrames
	request.Query.Library = nil
	request.Query.OwnCode = false

	selected := v.subject()
	selectedElsewhere := selected != v.shown
	if selectedElsewhere {
		v.subset = sampledFiles
	}
	listed := v.subset
	return func(ctx context.Context, result *view.Result) (func(), error) {
		rows, err := listRows(ctx, result, listed, selected)
		return func() { v.show(rows) }, err
	}
}

// showColumns leaves out the columns about names in a breakdown.
func (v *librariesView) showColumns(result *view.Result) {
	shown := groupingOf(result.State)
	v.table.Columns[selfTimeColumn].Hidden = !result.View.Timed()
	for column := statusColumn; column <= sourceColumn; column++ {
		v.table.Columns[column].Hidden = shown.isBreakdown()
	}
	title := "Library"
	if shown.isBreakdown() {
		title = report.GroupingTitles[shown.by]
	}
	v.table.Columns[nameColumn].Title = title
}

func (v *librariesView) show(rows listedRows) {
	if v.subject() == noSubject && len(rows.groups) > 0 {
		v.record(rows.groups[0].subject)
	}
	outline, selectedNode := rows.reopen(v.rows, v.table, v.subject())
	v.rows = rows
	v.table.Empty = v.whyEmpty(rows.result)
	v.showColumns(rows.result)
	v.table.SetRows(outline, rows.cell, outline.Row(selectedNode))
	if rows.result.Reveal && selectedNode != table.None {
		v.table.Reveal(v.table.SelectedRow(), 3)
	}
	v.updatePanel()
}

func (v *librariesView) whyEmpty(result *view.Result) string {
	switch {
	case groupingOf(result.State).isBreakdown():
		return result.WhyEmpty()
	case len(result.Profile().Libs) == 0 && !v.hasScripts():
		return "This profile lists no libraries."
	case v.subset == troubledFiles:
		return "Every sampled library has its file."
	case !result.View.Empty():
		return "No sample here has a frame in a library. " +
			"The profile may have been recorded without the stackwalk feature."
	}
	return result.WhyEmpty()
}
