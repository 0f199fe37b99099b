package codepanel

import (
	"slices"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/ui/internal/table"
)

// linkTables makes a selection in either table mark the same line in both.
func (p *Panel) linkTables() {
	p.tables[Source].OnSelect = func(row int32) { p.linkFromLine(int(row)) }
	p.tables[Assembly].OnSelect = func(row int32) { p.linkFromInstruction(int(row)) }
	p.tables[Source].Marked = func(row int32) bool { return p.isLinked(p.placeOfLine(int(row))) }
	p.tables[Assembly].Marked = func(row int32) bool { return p.isLinked(p.shown.assembly.Rows[row].Place) }
}

func (p *Panel) isLinked(place analysis.SourceLine) bool {
	return p.shown.kind == Assembly && place.Line != 0 && place == p.linked
}

func (p *Panel) placeOfLine(row int) analysis.SourceLine {
	return analysis.SourceLine{File: p.shown.source.Recorded, Line: p.shown.source.Lines[row].Number}
}

func (p *Panel) linkFromLine(row int) {
	p.linked = p.placeOfLine(row)
	p.tables[Assembly].Deselect()
	if instruction := p.shown.assembly.HottestAt(p.linked); instruction != model.None {
		reveal(p.tables[Assembly], instruction)
	}
}

func (p *Panel) linkFromInstruction(row int) {
	p.linked = p.shown.assembly.Rows[row].Place
	p.tables[Source].Deselect()
	source := &p.shown.source
	if p.linked.File == source.Recorded && p.linked.Line > 0 && int(p.linked.Line) <= len(source.Lines) {
		reveal(p.tables[Source], int(p.linked.Line)-1)
	}
}

// reveal puts a row in the middle, unless it is in sight already.
func reveal(list *table.Table, row int) {
	if list.OnScreen(row) {
		list.Reveal(row, 2)
	} else {
		list.Reveal(row, rowsAround)
	}
}

// HasHotSpots reports whether the panel shows code with samples.
func (p *Panel) HasHotSpots() bool {
	_, spots := p.hotSpots()
	return p.isOpen && len(spots) > 0
}

// hotSpots returns the table that the user is working in, and its rows with samples.
func (p *Panel) hotSpots() (*table.Table, []int) {
	if len(p.shown.assembly.Rows) > 0 && !p.tables[Source].Focused() {
		return p.tables[Assembly], p.shown.assembly.HotSpots
	}
	return p.tables[Source], p.shown.source.HotSpots
}

// StepHotSpot selects the next lighter line or instruction, or with a step of -1 the next heavier one.
// From a row without samples it goes to the heaviest.
func (p *Panel) StepHotSpot(step int) {
	list, spots := p.hotSpots()
	if len(spots) == 0 {
		return
	}
	next := 0
	if at := slices.Index(spots, list.SelectedRow()); at >= 0 {
		next = (at + step + len(spots)) % len(spots)
	}
	list.Select(spots[next])
	list.Reveal(spots[next], rowsAround)
}
