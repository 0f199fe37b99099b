package pdb

import (
	"iter"

	"tokay/symbolicate/internal/le"
)

// maxInlineDepth is far beyond what compilers produce.
const maxInlineDepth = 1024

// site is one inlined call.
type site struct {
	inlinee uint64
	end     uint64 // of its record, which tells it from other calls of the same function
}

// inlinedCall is a site, with the position of an address inside the inlined function.
type inlinedCall struct {
	site site
	position
}

func (m *module) findInlinedCalls(f *function, list queries) {
	var open []site
	for r, end := range eachRecord(f.nested) {
		annotationsAt := uint64(12)
		switch r.kind {
		case symInlineEnd:
			open = open[:max(len(open)-1, 0)]
			continue
		case symInlineSite2:
			annotationsAt += 4
		case symInlineSite:
		default:
			continue
		}
		if len(open) == maxInlineDepth {
			return
		}
		inlinee := r.body.U32(8)
		open = append(open, site{inlinee, end})
		first, hasLines := m.inlinees[inlinee]
		for code := range inlinedRanges(r.body.From(annotationsAt), first) {
			if !hasLines {
				code.position = position{}
			}
			covered := extent{f.start + sectionOffset(code.start), f.start + sectionOffset(code.end)}
			for _, q := range list.within(covered) {
				if !q.enter(open, code.position) {
					break
				}
			}
		}
	}
}

// enter records that the innermost of the open sites holds the query, unless another site
// at its depth already does. MSVC leaves some of a site's code out of its parent's ranges;
// the parent is then in the chain with no line.
func (q *query) enter(open []site, at position) bool {
	known := len(q.inlined)
	if known >= len(open) || known > 0 && q.inlined[known-1].site != open[known-1] {
		return false
	}
	for _, s := range open[known:] {
		q.inlined = append(q.inlined, inlinedCall{site: s})
	}
	q.inlined[len(open)-1].position = at
	return true
}

// The operations of an inline site's annotations.
const (
	opEnd             = 0
	opSetOffset       = 1
	opSetChunk        = 2
	opAdvance         = 3
	opLength          = 4
	opFile            = 5
	opLine            = 6
	opAdvanceAndLine  = 11
	opLengthAndOffset = 12
)

// inlinedRange is code of one line, by its offsets in the procedure.
type inlinedRange struct {
	start, end uint32
	position
}

// inlinedRanges runs a site's annotations. A range takes the position in force when it
// opens, and ends where the next opens unless it is given a length.
func inlinedRanges(program le.Bytes, at position) iter.Seq[inlinedRange] {
	return func(yield func(inlinedRange) bool) {
		in := annotations(program)
		var offset uint32
		var current inlinedRange
		isOpen, wanted := false, true
		closeAt := func(end uint32) {
			current.end = end
			wanted = wanted && (!isOpen || end <= current.start || yield(current))
			isOpen = false
		}
		advance := func(distance uint32) {
			offset += distance
			closeAt(offset)
			current, isOpen = inlinedRange{start: offset, position: at}, true
		}
		for op := uint32(opEnd); wanted; {
			previous := op
			op = in.next()
			// Older Clang opens a range at the procedure's first byte by just changing the line.
			// Otherwise a change of line is followed by an operation that only moves the offset.
			changedLineAtStart := previous == opLine && offset == 0 && !isOpen
			if changedLineAtStart && (op == opLine || op == opAdvanceAndLine || op == opLength) {
				advance(0)
			}
			switch operand := in.next(); op {
			case opEnd:
				return
			case opSetOffset:
				offset = operand
			case opSetChunk:
				wanted = operand == 0 // further offsets would not be the procedure's
			case opAdvance:
				advance(operand)
			case opLength:
				offset += operand
				closeAt(offset)
			case opFile:
				at.file = uint64(operand)
			case opLine:
				at.line += signed(operand)
			case opAdvanceAndLine:
				at.line += signed(operand >> 4)
				advance(operand & 15)
			case opLengthAndOffset:
				advance(in.next())
				closeAt(offset + operand)
			}
		}
	}
}

// annotations are big-endian numbers, whose first bits give their width.
type annotations []byte

func (a *annotations) next() (n uint32) {
	width := 1
	first := le.Bytes(*a).U8(0)
	switch {
	case first >= 0xc0:
		width, first = 4, first&0x1f
	case first >= 0x80:
		width, first = 2, first&0x3f
	}
	if len(*a) < width {
		*a = nil
		return 0
	}
	n = uint32(first)
	for _, b := range (*a)[1:width] {
		n = n<<8 | uint32(b)
	}
	*a = (*a)[width:]
	return n
}

func signed(operand uint32) int32 {
	if operand&1 != 0 {
		return -int32(operand >> 1)
	}
	return int32(operand >> 1)
}
