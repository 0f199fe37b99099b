package codepanel

import (
	"cmp"
	"context"
	"fmt"

	"tokay/internal/app/codeview"
	"tokay/internal/app/report"
	"tokay/internal/shortname"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/controls"
	"tokay/ui/internal/paint"
	"tokay/ui/internal/table"
	"tokay/ui/internal/theme"
	"tokay/ui/internal/view"
)

// code is what the panel shows of one function. The assembly is empty unless that is the kind.
type code struct {
	function *analysis.Function
	kind     Kind
	samples  *analysis.View
	source   codeview.Source
	assembly codeview.Assembly
}

// load shows at once what is quick to get, and then asks again with more effort while that may give more.
func (p *Panel) load(request codeview.Request, function *analysis.Function) {
	loaded := code{function: function, kind: p.kind, samples: request.View}
	copyIndex := p.copyIndex
	reader := p.reader
	p.loading.Start(func(ctx context.Context) (func(), error) {
		err := loaded.read(ctx, reader, request, copyIndex)
		return func() {
			p.show(loaded)
			if loaded.source.IsPartial || loaded.assembly.IsPartial {
				request.Effort++
				p.load(request, function)
			}
		}, err
	})
}

func (c *code) read(ctx context.Context, reader *codeview.Reader, request codeview.Request, copyIndex int) error {
	if c.function == nil {
		c.source.Problem = "No function is selected."
		return nil
	}
	source, err := reader.Source(ctx, request)
	if err != nil {
		return err
	}
	c.source = *source
	if c.kind != Assembly {
		return nil
	}
	assembly, err := reader.Assembly(ctx, request, copyIndex)
	if err != nil {
		return err
	}
	c.assembly = *assembly
	return nil
}

func (p *Panel) show(loaded code) {
	before := p.shown
	p.shown = loaded
	source := &loaded.source
	assembly := &loaded.assembly
	p.arrange()

	isSameFunction := view.SameFunction(loaded.function, before.function)
	isSameSource := isSameFunction && len(source.Lines) == len(before.source.Lines)
	isSameAssembly := isSameFunction && len(assembly.Rows) == len(before.assembly.Rows) &&
		assembly.Copy == before.assembly.Copy
	p.tables[Source].Empty = source.Problem
	p.tables[Assembly].Empty = assembly.Problem
	setRows(p.tables[Source], len(source.Lines), sourceCells(source, loaded.samples), source.Hottest, isSameSource)
	setRows(p.tables[Assembly], len(assembly.Rows), assemblyCells(assembly, loaded.samples), assembly.Hottest,
		isSameAssembly)

	switch selectedLine := p.tables[Source].SelectedRow(); {
	case isSameAssembly && p.tables[Assembly].SelectedRow() != table.None:
		p.linked = assembly.Rows[p.tables[Assembly].SelectedRow()].Place
	case selectedLine != table.None && !isSameAssembly:
		p.linkFromLine(selectedLine)
	case len(assembly.Rows) > 0 && !isSameAssembly:
		p.linkFromInstruction(assembly.Hottest)
	}
	p.selectWantedPlace()
	p.updateHeader()
}

// setRows keeps the user's place in the same code, and otherwise starts at the hottest row.
func setRows(list *table.Table, rows int, cells table.Cells, hottest int, isSameCode bool) {
	if isSameCode {
		list.SetRows(table.List(rows), cells, list.SelectedRow())
		return
	}
	list.SetRows(table.List(rows), cells, table.None)
	list.Reveal(hottest, rowsAround)
}

// arrange shows the source beside the assembly if a file is recorded, so that it can at least say why it is missing.
func (p *Panel) arrange() {
	shown := &p.shown
	hasAssembly := shown.kind == Assembly && shown.function != nil
	hasSource := !hasAssembly || shown.source.Recorded != ""
	hasBoth := hasSource && hasAssembly
	hadKeyboard := p.FocusedTable()
	controls.SetShown(p.tables[Source].Pane, hasSource)
	controls.SetShown(p.tables[Assembly].Pane, hasAssembly)
	controls.SetShown(p.divider, hasBoth)
	if hadKeyboard != nil && !hadKeyboard.Visible() {
		p.host.FocusPage()
	}
	for _, list := range p.tables {
		showWeightColumns(list, shown.samples, hasBoth)
	}
	p.tables[Assembly].Columns[arrowsColumn].Width = arrowsWidth(shown.assembly.Lanes)
	p.tables[Assembly].Columns[originColumn].Hidden = !hasSource
	controls.Relayout(p.body)
}

func (p *Panel) selectWantedPlace() {
	isWanted := p.wanted.function != nil && view.SameFunction(p.shown.function, p.wanted.function)
	source := &p.shown.source
	if !isWanted || source.IsPartial && len(source.Lines) == 0 {
		return
	}
	row := source.RowOf(p.wanted.place)
	p.wanted = placeInFunction{}
	if row != model.None {
		p.tables[Source].Select(row)
		p.tables[Source].Reveal(row, rowsAround)
	}
}

func (p *Panel) updateHeader() {
	source := &p.shown.source
	assembly := &p.shown.assembly
	controls.SetShown(p.hotSpotButton, p.HasHotSpots())
	controls.SetShown(p.locateButton, source.Recorded != "")
	controls.SetShown(p.downloadButton, len(source.Offer.Hosts) > 0)
	controls.SetShown(p.cancelButton, len(source.Downloading) > 0)
	controls.SetShown(p.copyButton, len(assembly.Copies) > 1)
	p.copyButton.SetText(fmt.Sprintf("Copy %d of %d", assembly.Copy+1, len(assembly.Copies)))
	p.title.Update()
	controls.Relayout(p.header)
}

func (p *Panel) titleSpans(palette *theme.Palette) []paint.Span {
	shown := &p.shown
	if shown.function == nil {
		return nil
	}
	// A warning comes first, so that a long name cannot hide it.
	var spans []paint.Span
	if warning := cmp.Or(shown.source.Warning, shown.assembly.Warning); warning != "" {
		spans = append(spans, paint.Span{Icon: paint.Warning, Text: warning + "   ", Ink: palette.Warn})
	}
	spans = append(spans, paint.Span{Text: shown.function.DisplayName() + "   ", Font: paint.Bold})
	enclosing := ""
	if assembly := &shown.assembly; len(assembly.Rows) > 0 && assembly.Copies[assembly.Copy].Name != shown.function.Name {
		enclosing = "in " + shortname.Of(assembly.Copies[assembly.Copy].Name)
	}
	note := report.Joined(shown.assembly.Arch, enclosing, shown.source.Origin)
	return append(spans, paint.Span{Text: note, Ink: palette.Dim})
}
