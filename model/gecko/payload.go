package gecko

import (
	"bytes"
	"fmt"
	"math"
	"unicode/utf8"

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

// stringSet numbers strings in the order of their first appearance.
type stringSet struct {
	all     []string
	indexes map[string]int32
	last    int32 // strings often come in runs
}

func (set *stringSet) add(text []byte) int32 {
	if len(set.all) > 0 && set.all[set.last] == string(text) {
		return set.last
	}
	if index, found := set.indexes[string(text)]; found {
		set.last = index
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
	var kind int32
	var from, to int
	text := s.capture(func() { kind, from, to = p.readMembers(s, row) })
	if s.err != nil {
		return
	}
	if plain := spaces == s.spaces && utf8.Valid(text); to > 0 || !plain {
		p.scratch = appendWithout(p.scratch[:0], text, from, to)
		if text = p.scratch; !plain {
			text = tidy(text)
		}
	}
	p.payloads.Append(text)
	p.types = push(p.types, kind)
}

// readMembers returns a payload's type, and where in it the member with the stack lies.
func (p *payloadReader) readMembers(s *scanner, row int) (kind int32, from, to int) {
	kind = model.None
	start := s.offset()
	for more := s.enter('}'); more; more = s.next('}') {
		if key, value, size := plainMember(s.buf[s.pos:]); size > 0 {
			if s.pos += size; value != nil && string(key) == "type" {
				kind = p.names.add(value)
			}
			continue
		}
		memberStart := s.offset()
		var cause model.Cause
		var isCause bool
		switch string(s.key()) {
		case "type":
			if s.begins('"') {
				kind = p.names.add(s.unquoted())
			}
		case "stack":
			cause, isCause = p.pattern.read(s)
		case "cause":
			cause, isCause = readProcessedCause(s)
		default:
			s.skip()
		}
		if isCause && to == 0 {
			from, to = int(memberStart-start), int(s.offset()-start)
			if cause.Row = int32(row); cause.Stack != model.None {
				p.causes = push(p.causes, cause)
			}
		}
	}
	return kind, from, to
}

// plainMember is the fast path for a member without white space or escapes whose value is a
// string, which it returns, or a plain number. For anything else the size is 0.
func plainMember(text []byte) (key, value []byte, size int) {
	colon := endOfPlainText(text, 1) + 1
	if colon+1 >= len(text) || text[0] != '"' || text[colon-1] != '"' || text[colon] != ':' {
		return nil, nil, 0
	}
	key, text = text[1:colon-1], text[colon+1:]
	if text[0] != '"' {
		_, size = plainNumber(text)
	} else if end := endOfPlainText(text, 1); end < len(text) && text[end] == '"' {
		value, size = text[1:end], end+1
	}
	if size == 0 {
		return nil, nil, 0
	}
	return key, value, colon + 1 + size
}

// appendWithout appends an object, leaving out the member at from:to and one comma.
func appendWithout(out, object []byte, from, to int) []byte {
	before, after := object[:from], object[to:]
	if to > 0 {
		var hadComma bool
		if before, hadComma = bytes.CutSuffix(before, []byte(",")); !hadComma {
			after = bytes.TrimPrefix(trimSpace(after), []byte(","))
		}
	}
	return append(append(out, before...), after...)
}

func readProcessedCause(s *scanner) (cause model.Cause, isCause bool) {
	cause.Time = null
	for key := range s.members() {
		switch key {
		case "stack":
			if first := s.peek(); startsNumber(first) || first == 'n' {
				cause.Stack, isCause = causeStack(s, s.float()), true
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
		if s.rewind(start); !p.learn(s) {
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
