// Package codepanel shows the selected function's source or assembly under the view.
// It is a part of the page, and reaches the page only through its Host.
package codepanel

import (
	"context"
	"errors"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/app/listing"
	"tokay/app/settings"
	"tokay/internal/app/report"
	"tokay/internal/crash"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/cells"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/task"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/view"
)

// Host is what the panel needs of the page.
type Host interface {
	view.Host
	// ViewSpec describes the view on screen, and ViewTable returns its table or nil.
	ViewSpec() view.Spec
	ViewTable() *table.Table
	FocusPage()
}

// Kind is one of the panel's tabs.
type Kind int

// The kinds.
const (
	Source Kind = iota
	Assembly
	kindCount
)

// Panel is the code panel. It starts closed.
type Panel struct {
	host         Host
	split        *controls.Split
	header       *fyne.Container
	tabs         [kindCount]*controls.Button
	tables       [kindCount]*table.Table
	title        *controls.Label
	locateButton *controls.Button
	copyButton   *controls.Button
	loading      *task.Task

	isOpen bool
	kind   Kind
	// copyIndex says which of the function's copies in the binary is disassembled.
	copyIndex int
	shown     code
	// wanted is a place to select once its function's source has loaded. Its function is nil if there is none.
	wanted placeInFunction
}

type placeInFunction struct {
	function *analysis.Function
	place    model.ScriptPlace
}

// New returns a panel that lies under some content.
func New(host Host, above fyne.CanvasObject) *Panel {
	factory := host.Controls()
	p := &Panel{host: host, loading: host.Task("Reading the code")}
	p.tables[Source] = factory.Table("source", sourceColumns()...)
	p.tables[Assembly] = factory.Table("assembly", assemblyColumns()...)
	p.tabs[Source] = factory.Tab("Source", func() { p.Open(Source) })
	p.tabs[Assembly] = factory.Tab("Assembly", func() { p.Open(Assembly) })
	p.title = controls.NewLabel(factory.Host, p.titleSpans)
	p.copyButton = factory.DropDown("The compiler put this function's code in several places", p.copyItems)
	p.locateButton = factory.Button("Locate…", "Point out the file. The rest of its source tree is then found too.",
		p.askForSource)
	closeButton := factory.IconButton(paint.Cross, "Close (Escape)", p.Close)

	p.header = controls.Row(30, p.title,
		p.tabs[Source], p.tabs[Assembly], p.title, p.copyButton, p.locateButton, closeButton)
	tables := container.NewStack(p.tables[Source].Pane, p.tables[Assembly].Pane)
	panel := controls.Column(tables, p.header, controls.Rule(), tables)
	p.split = factory.Split("code", controls.Bottom, 230, panel, above)
	p.split.ShowPanel(false)
	return p
}

// Object returns the content with the panel under it.
func (p *Panel) Object() fyne.CanvasObject { return p.split.Container }

// IsOpen reports whether the user has opened the panel. It shows only under a view that has nodes.
func (p *Panel) IsOpen() bool { return p.isOpen }

// FocusedTable returns the panel's table if it has the keyboard, or else nil.
func (p *Panel) FocusedTable() *table.Table {
	if !p.tables[p.kind].Focused() {
		return nil
	}
	return p.tables[p.kind]
}

// Open shows one of the panel's tabs.
func (p *Panel) Open(kind Kind) {
	p.isOpen = true
	p.kind = kind
	for each := range kindCount {
		p.tabs[each].SetOn(each == kind)
		controls.SetShown(p.tables[each].Pane, each == kind)
	}
	p.Update()

	// The view has shrunk, which must not hide the row that the panel is about.
	list := p.host.ViewTable()
	if list != nil && list.SelectedRow() != table.None {
		list.Reveal(list.SelectedRow(), 1)
	}
}

// OpenAt shows the source, and selects a place in it as soon as the place's function is the selected one.
func (p *Panel) OpenAt(function *analysis.Function, place model.ScriptPlace) {
	p.wanted = placeInFunction{function, place}
	p.Open(Source)
}

// Close hides the panel.
func (p *Panel) Close() {
	p.isOpen = false
	p.Update()
	p.host.FocusPage()
}

// Update follows the selection.
func (p *Panel) Update() {
	result := p.host.Result()
	visible := p.isOpen && p.host.ViewSpec().HasNodes
	p.split.ShowPanel(visible)
	if !visible || result == nil {
		p.loading.Stop()
		return
	}
	if !view.SameFunction(result.Function(), p.shown.function) {
		p.copyIndex = 0
	}

	node := result.Tree.Node(result.Node)
	kind := p.kind
	copyIndex := p.copyIndex
	prefixes := p.host.Document().SourcePrefixes()
	p.loading.Start(func(ctx context.Context) (func(), error) {
		var loaded code
		switch {
		case node.Function == nil:
			loaded.err = errors.New("no function is selected")
		case kind == Source:
			loaded = loadSource(ctx, result, node.Func, prefixes)
		default:
			loaded = loadAssembly(ctx, result, node.Func, copyIndex)
		}
		if crash.Find(loaded.err) != nil {
			return nil, loaded.err
		}
		loaded.function = node.Function
		loaded.kind = kind
		return func() { p.show(loaded, cells.HasTimeColumns(result.View)) }, nil
	})
}

func (p *Panel) show(loaded code, hasTimeColumns bool) {
	const rowsAround = 100 // More than fit, which puts a row in the middle.
	isSameCode := view.SameFunction(loaded.function, p.shown.function) &&
		loaded.kind == p.shown.kind && loaded.rows == p.shown.rows
	p.shown = loaded

	list := p.tables[loaded.kind]
	list.Columns[totalTimeColumn].Hidden = !hasTimeColumns
	list.Columns[selfTimeColumn].Hidden = !hasTimeColumns
	list.Empty = report.Sentence(loaded.err)
	if isSameCode {
		list.SetRows(table.List(loaded.rows), loaded.cells, list.SelectedRow())
	} else {
		list.SetRows(table.List(loaded.rows), loaded.cells, table.None)
		list.Reveal(loaded.hottestRow, rowsAround)
	}
	if p.wanted.function != nil && view.SameFunction(loaded.function, p.wanted.function) {
		row := loaded.rowOf(p.wanted.place)
		p.wanted = placeInFunction{}
		if row != table.None {
			list.Select(row)
			list.Reveal(row, rowsAround)
		}
	}

	controls.SetShown(p.locateButton, loaded.recordedPath != "")
	controls.SetShown(p.copyButton, len(loaded.copies) > 1)
	p.copyButton.SetText(fmt.Sprintf("Copy %d of %d", p.copyIndex+1, len(loaded.copies)))
	p.title.Update()
	controls.Relayout(p.header)
}

func (p *Panel) titleSpans(palette *theme.Palette) []paint.Span {
	if p.shown.function == nil {
		return nil
	}
	return []paint.Span{
		{Text: p.shown.function.DisplayName(), Font: paint.Bold},
		{Text: "   " + p.shown.note, Ink: palette.Dim},
	}
}

func (p *Panel) copyItems() []*fyne.MenuItem {
	const mostCopies = 20
	var items []*fyne.MenuItem
	for i, each := range p.shown.copies[:min(len(p.shown.copies), mostCopies)] {
		label := fmt.Sprintf("In %.80s (%s)", each.Name, report.Figure(each.Total))
		items = append(items, command.CheckedItem(label, i == p.copyIndex, func() {
			p.copyIndex = i
			p.Update()
		}))
	}
	return items
}

func (p *Panel) askForSource() {
	recorded := p.shown.recordedPath
	p.host.AskPath(filedialog.File, "Locate "+report.LastPart(recorded), "", func(path string) {
		addPrefix := func(s *settings.Settings) { s.AddSourcePrefix(listing.Locate(recorded, path)) }
		p.host.ChangeSettings(addPrefix, p.Update)
	})
}
