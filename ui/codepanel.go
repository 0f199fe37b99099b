package ui

import (
	"context"
	"errors"
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"tokay/app/listing"
	"tokay/app/settings"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/filedialog"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
)

// codePanel shows the selected function's source or assembly under the view.
type codePanel struct {
	p              *profilePage
	split          *controls.Split
	header         *fyne.Container
	tabs           [2]*controls.Button
	tables         [2]*table.Table
	title          *controls.Label
	locate, copies *controls.Button
	loading        *task

	isOpen bool
	kind   listingKind
	block  int // which copy of the function is disassembled
	shown  codeListing
}

func newCodePanel(p *profilePage, above fyne.CanvasObject) *codePanel {
	c := &codePanel{p: p, loading: p.task("Reading the code")}
	total, self := table.Column{Title: "Total", Width: 70, Right: true}, table.Column{Title: "Self", Width: 70, Right: true}
	c.tables[sourceListing] = p.newTable("source", total, self, table.Column{Title: "Line", Width: 64, Right: true}, table.Column{Title: "Source"})
	c.tables[assemblyListing] = p.newTable("assembly", total, self, table.Column{Title: "Address", Width: 96, Right: true},
		table.Column{Title: "Instruction"}, table.Column{Title: "Source", Width: 320})
	for kind, name := range []string{"Source", "Assembly"} {
		c.tabs[kind] = controls.NewButton(p.host, controls.Tab, name, func() { c.open(listingKind(kind)) })
	}
	c.title = controls.NewLabel(p.host, func(palette *theme.Palette) []paint.Span {
		if c.shown.function == nil {
			return nil
		}
		return []paint.Span{{Text: c.shown.function.ShortName(), Font: paint.Bold}, {Text: "   " + c.shown.note, Ink: palette.Dim}}
	})
	c.locate = p.button("Locate…", "Point out the file. The rest of its source tree is then found too.", c.askForSource)
	c.copies = p.newDropDown(c.copyItems).WithTip("The compiler put this function's code in several places")
	closer := controls.NewButton(p.host, controls.Link, "", c.close).WithIcon(paint.Cross).WithTip("Close (Escape)")
	c.header = controls.Row(30, c.title, c.tabs[0], c.tabs[1], c.title, c.copies, c.locate, closer)
	tables := container.NewStack(c.tables[0].Pane, c.tables[1].Pane)
	c.split = p.newSplit("code", controls.Bottom, 230, controls.Column(tables, c.header, controls.Rule(), tables), above)
	c.split.ShowPanel(false)
	return c
}

func (c *codePanel) open(kind listingKind) {
	c.isOpen, c.kind = true, kind
	for each, tab := range c.tabs {
		tab.SetOn(listingKind(each) == kind)
		controls.SetShown(c.tables[each].Pane, listingKind(each) == kind)
	}
	c.update()
	// The view has shrunk, which must not hide the row that the panel is about.
	if view, ok := c.p.view().(lister); ok && view.list() != nil && view.list().SelectedRow() != table.None {
		view.list().Reveal(view.list().SelectedRow(), 1)
	}
}

func (c *codePanel) close() {
	c.isOpen = false
	c.update()
	c.p.w.focusPage()
}

// update follows the selection.
func (c *codePanel) update() {
	s := c.p.scene
	wanted := c.isOpen && c.p.place.view <= stackChartID
	if c.split.ShowPanel(wanted); !wanted || s == nil {
		c.loading.stop()
		return
	}
	if !sameFunction(s.function(), c.shown.function) {
		c.block = 0
	}
	node, kind, block, prefixes := s.tree.Node(s.node), c.kind, c.block, c.p.doc.SourcePrefixes()
	c.loading.start(func(ctx context.Context) func() {
		var fresh codeListing
		switch {
		case node.Function == nil:
			fresh.err = errors.New("no function is selected")
		case kind == sourceListing:
			fresh = loadSource(ctx, s, node.Func, prefixes)
		default:
			fresh = loadAssembly(ctx, s, node.Func, block)
		}
		fresh.function, fresh.kind = node.Function, kind
		return func() { c.show(fresh) }
	})
}

func (c *codePanel) show(fresh codeListing) {
	list := c.tables[fresh.kind]
	same := sameFunction(fresh.function, c.shown.function) && fresh.kind == c.shown.kind && fresh.rows == c.shown.rows
	c.shown, list.Empty = fresh, sentence(fresh.err)
	if same {
		list.SetRows(table.List(fresh.rows), fresh.cells, list.SelectedRow())
	} else {
		list.SetRows(table.List(fresh.rows), fresh.cells, table.None)
		list.Reveal(fresh.hottest, 100)
	}
	controls.SetShown(c.locate, fresh.recorded != "")
	controls.SetShown(c.copies, len(fresh.blocks) > 1)
	c.copies.SetText(fmt.Sprintf("Copy %d of %d", c.block+1, len(fresh.blocks)))
	c.title.Update()
	controls.Relayout(c.header)
}

func (c *codePanel) copyItems() (items []*fyne.MenuItem) {
	const most = 20
	for i, block := range c.shown.blocks[:min(len(c.shown.blocks), most)] {
		items = append(items, checkedItem(fmt.Sprintf("In %.80s (%s)", block.Name, figure(block.Total)), i == c.block, func() {
			c.block = i
			c.update()
		}))
	}
	return items
}

func (c *codePanel) askForSource() {
	w, recorded := c.p.w, c.shown.recorded
	c.p.askFor(filedialog.Request{Title: "Locate " + lastPart(recorded), Start: w.folderToBrowse()}, func(path string) {
		w.workers.inOrder(func() error {
			return w.store.Update(func(s *settings.Settings) { s.AddSourcePrefix(listing.Locate(recorded, path)) })
		}, func(err error) {
			if w.report(err); c.p.ctx.Err() == nil {
				c.update()
			}
		})
	})
}
