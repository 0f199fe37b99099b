package gecko

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"tokay/internal/longslice"
	"tokay/model"
)

// payloadReader collects the payloads of one marker table. It notes each one's type and
// takes out its stack; the rest stays JSON.
type payloadReader struct {
	payloads model.Payloads
	types    []int32 // of each row so far
	names    stringSet
	causes   []model.Cause // with rows of the file's stack table for stacks
	pattern  stackPattern
	scratch  []byte
}

// take returns what has been collected without spare capacity, and leaves the room for the next table.
func (p *payloadReader) take() payloadReader {
	taken := payloadReader{
		payloads: p.payloads,
		types:    slices.Clone(p.types),
		names:    p.names,
		causes:   slices.Clone(p.causes),
	}
	*p = payloadReader{types: p.types[:0], causes: p.causes[:0], scratch: p.scratch}
	return taken
}

// stringSet numbers strings in the order of their first appearance.
type stringSet struct {
	all     []string
	indexes map[string]int32
	recent  [32]int32 // by length, since a few strings make up most of a table
}

func (set *stringSet) add(text []byte) int32 {
	recent := &set.recent[len(text)%len(set.recent)]
	if len(set.all) > 0 && set.all[*recent] == string(text) {
		return *recent
	}
	if index, found := set.indexes[string(text)]; found {
		*recent = index
		return index
	}
	if set.indexes == nil {
		set.indexes = map[string]int32{}
	}
	index := int32(len(set.all))
	set.indexes[string(text)] = index
	set.all = append(set.all, validText(text))
	return index
}

// padTo gives an empty payload to every row before this one that has none.
func (p *payloadReader) padTo(row int) {
	for len(p.types) < row {
		p.payloads.Append(nil)
		p.types = append(p.types, model.None)
	}
}

// read takes the object that peek has found as the payload of a row.
func (p *payloadReader) read(s *scanner, row int) {
	if row < len(p.types) {
		s.skip()
		return
	}
	p.padTo(row)
	spaces := s.spaces
	knownCauses := len(p.causes)
	var found payloadParts
	text := s.capture(func() { found = p.readMembers(s, row) })
	if s.err != nil {
		return
	}
	if found.to > 0 {
		p.scratch = appendWithout(p.scratch[:0], text, found.from, found.to)
		text = p.scratch
	}
	if spaces != s.spaces || found.unchecked && !utf8.Valid(text) {
		p.scratch = append(p.scratch[:0], text...)
		text = tidy(p.scratch)
	}
	p.payloads.Append(text)
	p.types = longslice.Append(p.types, found.kind)
	if len(p.causes) > knownCauses {
		s.spend(entryMemory)
	}
}

// payloadParts is what the members of a payload have shown.
type payloadParts struct {
	kind      int32
	from, to  int  // where the member with the stack lies
	unchecked bool // another member may hold bad UTF-8
}

func (p *payloadReader) readMembers(s *scanner, row int) payloadParts {
	found := payloadParts{kind: model.None}
	start := s.offset()
	for more := s.enter('}'); more; more = s.next('}') {
		size, kind := plainMembers(s.buf[s.pos:])
		if size > 0 {
			s.pos += size
			if kind != nil {
				found.kind = p.addType(s, kind)
			}
			continue
		}
		memberStart := s.offset()
		var cause model.Cause
		var isCause bool
		switch string(s.key()) {
		case "type":
			if s.begins('"') {
				found.kind = p.addType(s, s.unquoted())
			}
		case "stack":
			cause, isCause = p.pattern.read(s)
		case "cause":
			cause, isCause = readProcessedCause(s)
		default:
			s.skip()
		}
		if !isCause || found.to > 0 {
			found.unchecked = true
			continue
		}
		found.from, found.to = int(memberStart-start), int(s.offset()-start)
		cause.Row = int32(row)
		if cause.Stack != model.None {
			p.causes = longslice.Append(p.causes, cause)
		}
	}
	return found
}

// addType returns the index of a payload's type.
func (p *payloadReader) addType(s *scanner, name []byte) int32 {
	known := len(p.names.all)
	index := p.names.add(name)
	if len(p.names.all) > known {
		s.spend(entryMemory + 2*len(name))
	}
	return index
}

// appendWithout appends an object, leaving out the member at from:to and one comma.
func appendWithout(out, object []byte, from, to int) []byte {
	before, hadComma := bytes.CutSuffix(object[:from], []byte(","))
	after := object[to:]
	if !hadComma {
		after = bytes.TrimPrefix(trimSpace(after), []byte(","))
	}
	return append(append(out, before...), after...)
}

func readProcessedCause(s *scanner) (cause model.Cause, isCause bool) {
	cause.Time = null
	for key := range s.members() {
		switch key {
		case "stack":
			if first := s.peek(); startsNumber(first) || first == 'n' {
				cause.Stack = causeStack(s, s.float())
				isCause = true
			}
		case "time":
			cause.Time = s.float()
		case "tid":
			cause.TID = s.text()
		}
	}
	return cause, isCause
}

func causeStack(s *scanner, cell float64) model.StackID {
	if isIndex(cell, math.MaxInt32) {
		return model.StackID(cell)
	}
	if !isNull(cell) && cell != model.None {
		s.fail(fmt.Errorf("a marker has stack %v, which is no row", cell))
	}
	return model.None
}

// stackPattern reads the stacks of raw markers. Each is a whole small thread, and they
// make up a third of a real file. Within a thread they differ only in one row of numbers,
// so the text around that row is compared with the last stack's instead of being parsed.
type stackPattern struct {
	before, after string
	stack, time   float64 // positions in the row
	tid           string
	row           column
}

// read must run inside scanner.capture.
func (p *stackPattern) read(s *scanner) (cause model.Cause, isCause bool) {
	if !s.begins('{') {
		return cause, false
	}
	start := s.offset()
	if !p.match(s) {
		s.rewind(start)
		if !p.learn(s) {
			return cause, false
		}
	}
	return model.Cause{Stack: causeStack(s, p.cell(p.stack)), Time: p.cell(p.time), TID: p.tid}, true
}

func (p *stackPattern) cell(place float64) float64 {
	if !isIndex(place, maxColumns) {
		return null
	}
	return p.row.at(int(place))
}

func (p *stackPattern) match(s *scanner) bool {
	if p.before == "" || !s.consume(p.before) || !s.at('[') {
		return false
	}
	p.readRow(s)
	return s.consume(p.after)
}

func (p *stackPattern) readRow(s *scanner) {
	p.row.numbers = p.row.numbers[:0]
	for more := s.enter(']'); more; more = s.next(']') {
		if cell := s.float(); len(p.row.numbers) < maxColumns {
			p.row.numbers = append(p.row.numbers, cell)
		}
	}
}

// learn parses a stack in full, and reports whether it has the shape of a thread.
func (p *stackPattern) learn(s *scanner) (isThread bool) {
	*p = stackPattern{stack: null, time: null, row: column{numbers: p.row.numbers[:0]}}
	start := s.offset()
	var rowStart, rowEnd int64
	for key := range s.members() {
		switch {
		case key == "tid":
			p.tid = s.text()
		case key == "samples" && s.peek() == '{':
			isThread = true
			rowStart, rowEnd = p.learnSamples(s)
		}
	}
	if text := s.since(start); rowEnd > 0 && text != nil {
		p.before, p.after = string(text[:rowStart-start]), string(text[rowEnd-start:])
	}
	return isThread
}

func (p *stackPattern) learnSamples(s *scanner) (rowStart, rowEnd int64) {
	for key := range s.members() {
		switch key {
		case "schema":
			schema := s.schema()
			p.stack, p.time = placeIn(schema, "stack"), placeIn(schema, "time")
		case "data":
			for row := range s.elements() {
				if row == 0 && s.at('[') {
					rowStart = s.offset()
					p.readRow(s)
					rowEnd = s.offset()
				}
			}
		}
	}
	return rowStart, rowEnd
}

func placeIn(schema map[string]float64, name string) float64 {
	if place, found := schema[name]; found {
		return place
	}
	return null
}
