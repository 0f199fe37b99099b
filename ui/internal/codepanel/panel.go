// Package codepanel shows the selected function's source under the view, alone or beside its assembly.
// It is a part of the page, and reaches the page only through its Host.
package codepanel

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/internal/app/codeview"
	"tokay/internal/app/report"
	"tokay/internal/shortname"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/command"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/task"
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
	// OnShown, if set, gets the panel's height when it appears, and 0 when it goes.
	OnShown func(height float32)

	host    Host
	reader  *codeview.Reader
	loading *task.Task

	split        *controls.Split
	header, body *fyne.Container
	tabs         [kindCount]*controls.Button
	tables       [kindCount]*table.Table
	divider      *controls.Surface
	title        *controls.Label

	copyButton, hotSpotButton                  *controls.Button
	downloadButton, cancelButton, locateButton *controls.Button

	isOpen bool
	// isShown is isOpen under a view that has nodes.
	isShown bool
	kind    Kind
	// copyIndex says which of the function's copies in the binary is disassembled.
	copyIndex int
	shown     code
	// linked is the line that both tables mark.
	linked analysis.SourceLine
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
	p := &Panel{host: host, reader: codeview.NewReader(host.Document()), loading: host.Task("Reading the code")}
	p.tables[Source] = factory.Table("source", sourceColumns()...)
	p.tables[Assembly] = factory.Table("assembly", assemblyColumns()...)
	p.tables[Assembly].PaintOver = p.paintArrows
	p.tables[Assembly].OnActivate = p.followJump
	p.linkTables()
	p.divider = controls.NewSurface(factory.Host, func(c *paint.Canvas) { c.Fill(c.Bounds(), c.Border) })
	p.body = container.New(besideLayout{}, p.tables[Source].Pane, p.divider, p.tables[Assembly].Pane)
	p.divider.Hide()
	p.tables[Assembly].Hide()
	p.makeHeader()

	panel := controls.Column(p.body, p.header, controls.Rule(), p.body)
	const shareOfWindow = 0.32
	height := func() float32 { return shareOfWindow * factory.Canvas.Size().Height }
	p.split = factory.GrowingSplit("code", controls.Bottom, height, panel, above)
	p.split.ShowPanel(false)
	return p
}

func (p *Panel) makeHeader() {
	factory := p.host.Controls()
	p.tabs[Source] = factory.Tab("Source", func() { p.Open(Source) })
	p.tabs[Assembly] = factory.Tab("Assembly", func() { p.Open(Assembly) })
	p.title = controls.NewLabel(factory.Host, p.titleSpans)
	p.copyButton = factory.DropDown("The compiler put this function's code in several places", p.copyItems)
	p.hotSpotButton = factory.Button("Next Hot Spot", "Go through the code from the heaviest down (H, and Shift+H back)",
		func() { p.StepHotSpot(1) })
	p.downloadButton = factory.Button("Download", "Get the version of the file that was compiled", p.download)
	p.cancelButton = factory.Button("Cancel Download", "", p.cancelDownload)
	p.locateButton = factory.Button("Locate…", "Point out the file. The rest of its source tree is then found too.",
		p.askForSource)
	closeButton := factory.IconButton(paint.Cross, "Close (Escape)", p.Close)
	p.header = controls.Row(30, p.title, p.tabs[Source], p.tabs[Assembly], p.title,
		p.copyButton, p.hotSpotButton, p.downloadButton, p.cancelButton, p.locateButton, closeButton)
	p.updateHeader()
}

// Object returns the content with the panel under it.
func (p *Panel) Object() fyne.CanvasObject { return p.split.Container }

// Reload follows the host to another document.
func (p *Panel) Reload() {
	p.loading.Stop()
	p.reader = codeview.NewReader(p.host.Document())
	if p.isShown {
		return // The next Update replaces the code, and keeps the user's place in it.
	}
	p.shown = code{}
	for _, list := range p.tables {
		list.SetRows(table.List(0), nil, table.None)
	}
}

// IsOpen reports whether the user has opened the panel. It shows only under a view that has nodes.
func (p *Panel) IsOpen() bool { return p.isOpen }

// FocusedTable returns the panel's table if it has the keyboard, or else nil.
func (p *Panel) FocusedTable() *table.Table {
	for _, list := range p.tables {
		if list.Focused() {
			return list
		}
	}
	return nil
}

// Open shows one of the panel's tabs.
func (p *Panel) Open(kind Kind) {
	p.isOpen = true
	p.kind = kind
	for each := range kindCount {
		p.tabs[each].SetOn(each == kind)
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
	p.setShown(visible)
	if !visible || result == nil {
		p.loading.Stop()
		return
	}
	if !view.SameFunction(result.Function(), p.shown.function) {
		p.copyIndex = 0
	}

	node := result.Tree.Node(result.Node)
	request := codeview.Request{Snapshot: result.Snapshot, View: result.View, Function: node.Func, Effort: codeview.Quick}
	p.load(request, node.Function)
}

func (p *Panel) setShown(shown bool) {
	if shown == p.isShown {
		return
	}
	p.isShown = shown
	var height float32
	if shown {
		height = p.split.Extent
	}
	// The room comes first, so that the view does not scroll for a size that it has for only a moment.
	if p.OnShown != nil {
		p.OnShown(height)
	}
	p.split.ShowPanel(shown)
}

func (p *Panel) copyItems() []*fyne.MenuItem {
	const mostCopies = 20
	var items []*fyne.MenuItem
	copies := p.shown.assembly.Copies
	for i, each := range copies[:min(len(copies), mostCopies)] {
		label := fmt.Sprintf("In %.80s (%s)", shortname.Of(each.Name), report.Figure(each.Total))
		items = append(items, command.CheckedItem(label, i == p.copyIndex, func() {
			p.copyIndex = i
			p.Update()
		}))
	}
	return items
}
