package ui

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/table"
)

// libraryScope says which libraries are listed.
type libraryScope uint8

const (
	sampledLibraries libraryScope = iota
	troubledLibraries
	allLibraries
)

// libraryRow is a library's time in a scene, with that of its functions.
type libraryRow struct {
	analysis.LibWeights
	functions []analysis.FuncWeights
}

// librariesView lists time and symbols by library, beside the panel that mends the selected one.
type librariesView struct {
	p       *profilePage
	content fyne.CanvasObject
	table   *table.Table
	panel   *libraryPanel
	folders *folderList
	scopes  [allLibraries + 1]*controls.Button
	right   []fyne.CanvasObject

	scope    libraryScope
	shown    *scene
	rows     []libraryRow
	tree     table.Groups
	selected model.LibID
}

func newLibrariesView(p *profilePage) *librariesView {
	v := &librariesView{p: p, selected: model.None, folders: newFolderList(p)}
	v.table = p.newTable("libraries",
		table.Column{Title: "Self", Width: 64, Right: true}, table.Column{Title: "Total", Width: 64, Right: true},
		table.Column{Title: "Library"}, table.Column{Title: "Status", Width: 124}, table.Column{Title: "Arch", Width: 76},
		table.Column{Title: "Named", Width: 112, Right: true, Tip: "How many of its sampled addresses have a name"},
		table.Column{Title: "Symbols", Width: 74, Right: true}, table.Column{Title: "From", Width: 150})
	v.table.OnSelect = func(node int32) {
		group, _ := v.tree.Locate(node)
		v.choose(v.rows[group].Lib)
	}
	v.table.OnActivate = func(node int32) {
		if group, item := v.tree.Locate(node); item == table.None {
			v.table.Toggle()
		} else {
			p.jumpTo(v.rows[group].functions[item].Function, callTreeID)
		}
	}
	v.table.OnContext = func(_ int32, at fyne.Position) { p.w.showMenu(at, menuItems(p.w.onPage(libraryCommands()...))...) }
	v.panel = newLibraryPanel(v)
	v.content = p.newSplit("library", controls.Right, 450, v.panel.box, v.table.Pane).Container
	for scope := range v.scopes {
		v.scopes[scope] = p.button("", "", func() {
			v.scope = libraryScope(scope)
			p.placeChanged(p.compute)
		})
	}
	v.right = []fyne.CanvasObject{controls.NewHint(p.host, "Drop folders or files anywhere"), v.folders.button, p.filters.searchBox[0]}
	return v
}

func (v *librariesView) object() fyne.CanvasObject { return v.content }
func (v *librariesView) focus()                    { v.table.Focus() }
func (v *librariesView) list() *table.Table        { return v.table }

func (v *librariesView) bar() (left, right []fyne.CanvasObject) {
	labels := []string{"Sampled", fmt.Sprintf("Need attention (%d)", len(v.p.troubledLibraries())), "All " + count(len(v.p.profile.Libs))}
	for scope, button := range v.scopes {
		button.SetText(labels[scope])
		button.SetOn(libraryScope(scope) == v.scope)
		left = append(left, button)
	}
	return left, v.right
}

func (v *librariesView) summary() string {
	if v.shown == nil {
		return ""
	}
	var sampled, named int
	var inNamed float64
	for _, row := range v.rows {
		if row.Total != 0 {
			sampled++
			if lib := &v.p.snapshot.Libraries[row.Lib]; lib.Named > 0 && !hasFewNames(lib) {
				named, inNamed = named+1, inNamed+row.Self
			}
		}
	}
	return fmt.Sprintf("%d of %s named · %s of self time is in those", named, counted(sampled, "sampled library", "sampled libraries"),
		roughPercent(shareOf(inNamed, v.shown.view.Total())))
}

func (v *librariesView) choose(lib model.LibID) {
	v.selected = lib
	v.panel.update()
	v.p.w.update()
}

// reveal goes to a library's row and panel.
func (v *librariesView) reveal(lib model.LibID) {
	v.scope = sampledLibraries
	v.choose(lib)
	v.p.revealSelection = true
	v.p.goTo(func(at *place) { at.view = librariesID })
	v.p.w.focusPage()
}

// dropTarget returns what uses a file for the library at a position on the canvas, or nil if none is there.
func (v *librariesView) dropTarget(at fyne.Position) func(path string) {
	if v.p.place.view != librariesID {
		return nil
	}
	at = at.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(v.table.Pane))
	row := v.table.RowAt(at.Y)
	if row == table.None || !v.table.Bounds().Holds(at.X, at.Y) {
		return nil
	}
	v.table.Select(row)
	lib := v.selected
	return func(path string) { v.p.useFile(lib, path) }
}

func (v *librariesView) plan(asked *question) builder {
	// These filters would hide the very frames that this view is about.
	asked.query.Implementation, asked.query.Library = analysis.AllFrames, nil
	scope, selected := v.scope, v.selected
	return func(ctx context.Context, s *scene) (func(), error) {
		rows, err := listLibraries(ctx, s)
		rows = slices.DeleteFunc(rows, func(row libraryRow) bool {
			troubled := needsAttention(&s.snapshot.Libraries[row.Lib])
			return row.Lib != selected && (scope == sampledLibraries && row.Total == 0 || scope == troubledLibraries && !troubled)
		})
		return func() { v.show(s, rows) }, err
	}
}

// listLibraries returns every library, those with time in the scene first.
func listLibraries(ctx context.Context, s *scene) ([]libraryRow, error) {
	sampled, err := s.view.Libraries(ctx)
	if err != nil {
		return nil, err
	}
	functions, err := s.view.FunctionList(ctx)
	libs := s.snapshot.Profile.Libs
	rows := make([]libraryRow, len(libs))
	for id := range rows {
		rows[id].Lib = model.LibID(id)
	}
	for _, lib := range sampled {
		rows[lib.Lib].LibWeights = lib
	}
	for _, fn := range functions {
		if lib := fn.Function.Lib; lib != model.None {
			rows[lib].functions = append(rows[lib].functions, fn)
		}
	}
	slices.SortStableFunc(rows, func(a, b libraryRow) int {
		return cmp.Or(cmp.Compare(b.Self, a.Self), cmp.Compare(b.Total, a.Total),
			cmp.Compare(len(libs[b.Lib].Addresses), len(libs[a.Lib].Addresses)), cmp.Compare(libs[a.Lib].Name, libs[b.Lib].Name))
	})
	return rows, err
}

func (v *librariesView) show(s *scene, rows []libraryRow) {
	wasOpen := map[model.LibID]bool{}
	for group, row := range v.rows {
		wasOpen[row.Lib] = v.table.Outline().IsOpen(int32(group))
	}
	var function *analysis.Function
	if node := v.table.Selected(); node != table.None {
		if group, item := v.tree.Locate(node); item != table.None {
			function = v.rows[group].functions[item].Function
		}
	}
	if v.selected == model.None && len(rows) > 0 {
		v.selected = rows[0].Lib
	}
	tree := table.NewGroups(len(rows), func(group int) int { return len(rows[group].functions) })
	open, selected := table.NodeSet{}, int32(table.None)
	for group, row := range rows {
		if wasOpen[row.Lib] {
			open.Add(int32(group))
		}
		if row.Lib != v.selected {
			continue
		}
		selected = int32(group)
		if item := slices.IndexFunc(row.functions, func(fn analysis.FuncWeights) bool { return sameFunction(fn.Function, function) }); item >= 0 && wasOpen[row.Lib] {
			selected = tree.Item(group, item)
		}
	}
	outline := table.NewOutline(tree, open)
	v.shown, v.rows, v.tree, v.table.Empty = s, rows, tree, v.whyEmpty(s)
	v.table.SetRows(outline, libraryCells(s, rows, tree), outline.Row(selected))
	if s.reveal && selected != table.None {
		v.table.Reveal(v.table.SelectedRow(), 3)
	}
	v.p.filters.update()
	v.panel.update()
}

func (v *librariesView) whyEmpty(s *scene) string {
	switch {
	case len(s.snapshot.Profile.Libs) == 0:
		return "This profile lists no libraries."
	case v.scope == troubledLibraries:
		return "Every sampled library has its file."
	case s.view.Samples() > 0:
		return "No sample here has a frame in a library. The profile may have been recorded without the stackwalk feature."
	}
	return s.whyEmpty()
}
