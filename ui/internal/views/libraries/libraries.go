// Package libraries is the Libraries view. It lists time and symbols by library, beside a panel that
// explains and mends the selected one, and it has the commands of the Symbols menu.
// Like every view, it reaches the page only through view.Host.
package libraries

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/internal/app/report"
	"tokay/internal/app/viewstate"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/table"
	"tokay/ui/internal/view"
)

// Spec describes the view.
var Spec = view.Spec{
	ID:         viewstate.Libraries,
	Title:      "Libraries",
	Searchable: true,
	New:        newLibrariesView,
	Menu:       "Symbols",
	Commands:   menuCommands,
}

// subset says which libraries are listed. The selected one is listed in any case.
type subset int

const (
	sampledLibraries subset = iota
	troubledLibraries
	allLibraries
	subsetCount
)

func (s subset) holds(row *report.LibraryRow) bool {
	switch s {
	case sampledLibraries:
		return row.Sampled()
	case troubledLibraries:
		return row.Status.NeedsAttention
	}
	return true
}

type librariesView struct {
	host          view.Host
	content       fyne.CanvasObject
	table         *table.Table
	panel         *libraryPanel
	folders       *folderList
	subsetButtons [subsetCount]*controls.Button
	dropHint      *controls.Label

	subset subset
	rows   listedRows
}

func newLibrariesView(host view.Host) view.View {
	factory := host.Controls()
	v := &librariesView{host: host, folders: newFolderList(host), dropHint: factory.Hint("Drop folders or files anywhere")}
	v.table = factory.Table("libraries", columns()...)
	v.table.OnSelect = v.selectRow
	v.table.OnActivate = v.activateRow
	v.table.OnContext = func(_ int32, at fyne.Position) { v.showMenu(at) }
	v.panel = newLibraryPanel(v)
	v.content = factory.Split("library", controls.Right, 450, v.panel.Box, v.table.Pane).Container
	for each := range subsetCount {
		v.subsetButtons[each] = factory.Button("", "", func() {
			v.subset = each
			host.Refresh()
		})
	}
	return v
}

func (v *librariesView) Object() fyne.CanvasObject { return v.content }
func (v *librariesView) Focus()                    { v.table.Focus() }
func (v *librariesView) Table() *table.Table       { return v.table }

func (v *librariesView) onScreen() bool        { return v.host.State().View == viewstate.Libraries }
func (v *librariesView) selected() model.LibID { return v.host.State().Library }

func (v *librariesView) Controls() (left, right []fyne.CanvasObject) {
	snapshot := v.host.Snapshot()
	labels := [subsetCount]string{
		sampledLibraries:  "Sampled",
		troubledLibraries: fmt.Sprintf("Need attention (%d)", len(report.NeedingAttention(snapshot))),
		allLibraries:      "All " + report.Count(len(snapshot.Libraries)),
	}
	for each, button := range v.subsetButtons {
		button.SetText(labels[each])
		button.SetOn(subset(each) == v.subset)
		left = append(left, button)
	}
	return left, []fyne.CanvasObject{v.dropHint, v.folders.button}
}

func (v *librariesView) Summary() string {
	if v.rows.result == nil {
		return ""
	}
	return report.SummarizeLibraries(v.rows.libraries)
}

func (v *librariesView) Badge() string {
	troubled := len(report.NeedingAttention(v.host.Snapshot()))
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

// DropAt selects the library under the mouse, and offers to use a dropped file for it.
func (v *librariesView) DropAt(at fyne.Position) func(path string) {
	inTable := at.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(v.table.Pane))
	row := v.table.RowAt(inTable.Y)
	if row == table.None || !v.table.Bounds().Holds(inTable.X, inTable.Y) {
		return nil
	}
	v.table.Select(row)
	lib := v.selected()
	return func(path string) { v.useFile(lib, path) }
}

func (v *librariesView) selectRow(node int32) {
	lib, _ := v.rows.at(node)
	v.host.Record(func(state *viewstate.State) { state.Library = lib })
	v.panel.update()
	v.host.UpdateWindow()
}

// activateRow opens or closes a library, or goes to a function in the call tree.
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

	selected := request.State.Library
	selectedElsewhere := selected != v.panel.lib
	if selectedElsewhere {
		v.subset = sampledLibraries
	}
	listed := v.subset
	return func(ctx context.Context, result *view.Result) (func(), error) {
		libraries, err := report.Libraries(ctx, result.Snapshot, result.View)
		if err != nil {
			return nil, err
		}
		libraries = slices.DeleteFunc(libraries, func(row report.LibraryRow) bool {
			return row.Lib != selected && !listed.holds(&row)
		})
		functions, err := report.LibraryFunctions(ctx, result.View)
		if err != nil {
			return nil, err
		}
		rows := newListedRows(result, libraries, functions)
		return func() { v.show(rows) }, nil
	}
}

func (v *librariesView) show(rows listedRows) {
	if v.selected() == model.None && len(rows.libraries) > 0 {
		v.host.Record(func(state *viewstate.State) { state.Library = rows.libraries[0].Lib })
	}
	outline, selectedNode := rows.reopen(v.rows, v.table, v.selected())
	v.rows = rows
	v.table.Empty = v.whyEmpty(rows.result)
	v.table.Columns[selfTimeColumn].Hidden = !rows.result.View.Timed()
	v.table.SetRows(outline, rows.cell, outline.Row(selectedNode))
	if rows.result.Reveal && selectedNode != table.None {
		v.table.Reveal(v.table.SelectedRow(), 3)
	}
	v.panel.update()
}

func (v *librariesView) whyEmpty(result *view.Result) string {
	switch {
	case len(result.Profile().Libs) == 0:
		return "This profile lists no libraries."
	case v.subset == troubledLibraries:
		return "Every sampled library has its file."
	case !result.View.Empty():
		return "No sample here has a frame in a library. " +
			"The profile may have been recorded without the stackwalk feature."
	}
	return result.WhyEmpty()
}
