package analysis

import "slices"

// lifter collapses the recursion in one share of a shape's rows. A recursion's first call stays in its place, and
// its inner calls follow it in their order. The rows from one start or end of a call to the next move as one piece.
type lifter struct {
	old            *forest
	oldFns         []FuncID
	isCall, direct bitset // as for liftInnerCalls
	// The new columns.
	ends []int32
	fns  []FuncID

	next int32 // the first row that has not been moved yet
	// pieces holds how far each row has moved, and firstCalls the row at which each call's recursion begins.
	pieces, firstCalls stepList

	// These serve one span after another.
	calls      []recursiveCall
	above      []int32 // indexes into calls
	entered    []enteredCall
	unfinished []unfinishedRow
}

// recursiveCall is a call together with the chain of calls above it that have no other child. Deep recursion
// consists mostly of such chains, whose rows stay together.
type recursiveCall struct {
	top, row, end int32 // top starts the chain, and is row if there is none
	size          int32 // counts the rows that stay with it
	first         int32 // the index of its recursion's first call, which may be its own
	free          int32 // for a first call, the new row of the next inner one
}

// enteredCall is a call whose rows are being moved.
type enteredCall struct {
	end        int32
	shiftAfter int32 // of the rows that follow it
	unfinished int   // how many rows above it are
}

// unfinishedRow has been moved, but the end of its subtree has not.
type unfinishedRow struct{ newRow, oldEnd int32 }

// findCalls lists an outermost call and those under it. It reports whether any of them is an inner call.
func (l *lifter) findCalls(outer int32) (hasInner bool) {
	ends := l.old.end
	calls, above := l.calls[:0], l.above[:0]
	for top := outer; top < ends[outer]; {
		end := ends[top]
		row := l.lastOfChain(top)
		for len(above) > 0 && calls[above[len(above)-1]].end <= top {
			above = above[:len(above)-1]
		}
		index := int32(len(calls))
		first := index
		if len(above) > 0 && (l.direct == nil || l.direct.has(l.old.parent(top))) {
			caller := &calls[above[len(above)-1]]
			caller.size -= end - top
			first = caller.first
		}
		hasInner = hasInner || first != index || row > top
		calls = append(calls, recursiveCall{top: top, row: row, end: end, size: end - top, first: first})
		above = append(above, index)
		l.firstCalls.set(top, calls[first].top)
		top = l.isCall.next(row+1, ends[outer])
	}
	l.calls, l.above = calls, above
	return hasInner
}

// lastOfChain goes down from a call for as long as the only child is a call too.
func (l *lifter) lastOfChain(row int32) int32 {
	ends := l.old.end
	end := ends[row]
	for next := row + 1; next < end && l.isCall.has(next) && ends[next] == end; next++ {
		row = next
	}
	return row
}

// keepUntil leaves the rows before one where they are.
func (l *lifter) keepUntil(row int32) {
	copy(l.ends[l.next:row], l.old.end[l.next:row])
	l.finishPiece(row, 0)
}

// rearrange moves the rows under the calls that findCalls has listed.
func (l *lifter) rearrange() {
	shift := int32(0)
	for index := range l.calls {
		call := &l.calls[index]
		if index > 0 {
			shift = l.leaveCallsBefore(call.top, shift)
			l.moveUntil(call.top, shift)
		}
		entered := enteredCall{call.end, shift, len(l.unfinished)}
		if int(call.first) == index {
			call.free = call.top + shift + call.size
		} else {
			entered.shiftAfter -= call.end - call.top
			first := &l.calls[call.first]
			shift = first.free - call.top
			first.free += call.size
		}
		l.entered = append(l.entered, entered)
		l.moveChain(call.row, shift)
	}
	l.leaveCallsBefore(l.calls[0].end, shift)
}

// leaveCallsBefore moves the last rows of the calls that end by a row. It returns the shift of what follows them.
func (l *lifter) leaveCallsBefore(row, shift int32) int32 {
	for last := len(l.entered) - 1; last >= 0 && l.entered[last].end <= row; last-- {
		l.moveUntil(l.entered[last].end, shift)
		shift = l.entered[last].shiftAfter
		l.entered = l.entered[:last]
	}
	return shift
}

// moveChain moves the calls before a row, each of which loses its only child.
func (l *lifter) moveChain(until, shift int32) {
	ends := l.ends[:until+shift]
	for row := l.next + shift; int(row) < len(ends); row++ {
		ends[row] = row + 1
	}
	l.finishPiece(until, shift)
}

// moveUntil moves the rows before one, which all stay under the call that was entered last.
func (l *lifter) moveUntil(until, shift int32) {
	unfinished := l.unfinished
	ofOtherCalls := l.entered[len(l.entered)-1].unfinished
	for last := len(unfinished) - 1; last >= ofOtherCalls && unfinished[last].oldEnd <= until; last-- {
		l.ends[unfinished[last].newRow] = unfinished[last].oldEnd + shift
		unfinished = unfinished[:last]
	}
	oldEnds := l.old.end[:until]
	copyShifted(l.ends[l.next+shift:], oldEnds[l.next:], shift)
	// Only the rows above the next call reach past the piece.
	isCutShort := until < l.entered[len(l.entered)-1].end
	for row := l.next; isCutShort && row < until; {
		end := oldEnds[row]
		if end <= until {
			row = end
			continue
		}
		unfinished = append(unfinished, unfinishedRow{row + shift, end})
		row++
	}
	l.unfinished = unfinished
	l.finishPiece(until, shift)
}

func copyShifted(into, rows []int32, shift int32) {
	if shift == 0 {
		copy(into, rows)
		return
	}
	into = into[:len(rows)]
	for i, row := range rows {
		into[i] = row + shift
	}
}

// finishPiece notes how far the rows before one have moved.
func (l *lifter) finishPiece(until, shift int32) {
	if until == l.next {
		return
	}
	l.pieces.set(l.next, shift)
	l.next = until
}

// moveFunctions fills the new column once all the pieces are known.
func (l *lifter) moveFunctions() {
	until := l.next
	for piece, start := range slices.Backward(l.pieces.starts) {
		copy(l.fns[start+l.pieces.values[piece]:], l.oldFns[start:until])
		until = start
	}
}
