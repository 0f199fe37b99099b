package dwarf

import (
	"strings"

	"tokay/model"
	"tokay/symbolicate/internal/names"
)

// An entryRef is the entry at a position of a unit.
type entryRef struct {
	unit     *unit
	position uint64
}

// A namer finds the names and the definitions of the functions of one job.
type namer struct {
	unit     *unit      // that holds the job's functions
	lines    *lineTable // of that unit
	byOrigin map[entryRef]model.Call
	children map[entryRef][]span
}

func newNamer(u *unit, lines *lineTable) *namer {
	return &namer{unit: u, lines: lines, byOrigin: map[entryRef]model.Call{}, children: map[entryRef][]span{}}
}

// A description is what an entry says of itself together with what it inherits from its abstract
// instance and its declaration. The strings point into the file.
type description struct {
	name, linkageName string
	file              value
	fileUnit          *unit // whose list the file is in
	line, column      int32
	declaration       entryRef // the last entry that was read
	mayBeMember       bool
}

// call names the function at an entry. Depth counts the local functions that led to this one.
func (n *namer) call(at entryRef, depth int) model.Call {
	var e entry
	if !at.unit.readEntry(at.position, &e) {
		return model.Call{}
	}
	addsToOrigin := e[fieldName].present() || e[fieldLinkageName].present()
	if addsToOrigin || !e[fieldOrigin].present() {
		return n.spell(describe(at), depth)
	}
	// Every copy is described by the abstract instance, so that all get one definition.
	var origin entryRef
	origin.unit, origin.position = at.unit.follow(e[fieldOrigin])
	call, known := n.byOrigin[origin]
	if !known {
		call = n.spell(describe(origin), depth)
		n.byOrigin[origin] = call
	}
	return call
}

// describe takes each attribute from the first entry that has it on the way to the declaration.
func describe(at entryRef) description {
	var d description
	var e entry
	for links := 0; links < maxLinks && at.unit != nil && at.unit.readEntry(at.position, &e); links++ {
		d.inherit(at, &e)
		if d.name != "" && d.linkageName != "" && d.file.present() && d.line != 0 {
			break
		}
		next := e[fieldOrigin]
		if !next.present() {
			next = e[fieldSpecification]
		}
		at.unit, at.position = at.unit.follow(next)
	}
	return d
}

func (d *description) inherit(at entryRef, e *entry) {
	d.declaration = at
	d.mayBeMember = d.mayBeMember || e[fieldSpecification].present() || e[fieldObjectPointer].present()
	if d.name == "" {
		d.name = at.unit.text(e[fieldName], at.unit.data)
	}
	if d.linkageName == "" {
		d.linkageName = at.unit.text(e[fieldLinkageName], at.unit.data)
	}
	if !d.file.present() {
		d.file = e[fieldDeclFile]
		d.fileUnit = at.unit
	}
	if d.line == 0 {
		d.line = max(0, int32(e[fieldDeclLine].number))
		d.column = max(0, int32(e[fieldDeclColumn].number))
	}
}

const languageGo = 0x16

func (n *namer) spell(d description, depth int) model.Call {
	if n.unit.root[fieldLanguage].number == languageGo {
		// Go's names are unique and final, even one such as "maps.clone" that seems to have a suffix.
		name := strings.Clone(d.name)
		return model.Call{Name: name, RawName: name}
	}
	call := n.bestName(d)
	call.Defined = n.definition(d)
	if d.linkageName == "" && d.name != "" && (d.mayBeMember || isCallOperator(d.name)) {
		n.qualifyMember(&call, d.declaration, depth)
	}
	return call
}

// bestName uses the linkage name, which alone is qualified, unless that is absent or less
// readable than the short one.
func (n *namer) bestName(d description) model.Call {
	call := n.unit.names.Call(d.linkageName)
	if call.Name != "" && !names.Hidden(call.Name) && !names.Mangled(call.Name) {
		return call
	}
	short := n.unit.names.Call(d.name)
	if short.Name == "" {
		return call
	}
	if call.RawName != "" {
		short.RawName = call.RawName
	}
	return short
}

func (n *namer) definition(d description) model.Definition {
	var file string
	switch {
	case !d.file.present():
	case d.fileUnit == n.unit:
		file = n.lines.path(d.file.number)
	default:
		file = d.fileUnit.fileLists.path(d.fileUnit, d.file.number)
	}
	if file == "" {
		return model.Definition{}
	}
	return model.Definition{File: file, Line: d.line}
}
