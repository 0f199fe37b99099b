package unwind

import "tokay/model"

// This file steps out of code that no table covers. A function that keeps no frame pointer leaves its caller's
// in the register, and following that would skip the caller. So the function's code is looked at first.

// instructions recognises the few sequences of an instruction set that matter to unwinding.
type instructions interface {
	// atBoundary reports whether code begins with an instruction that runs while the function has no frame:
	// its first one, a return, or a jump of a stub in the PLT.
	atBoundary(code []byte) bool
	// setsUpFrame reports whether code has a prologue that points the frame pointer at its own saved value.
	setsUpFrame(code []byte) bool
	// leftFrame reports whether code ends by restoring the caller's frame pointer.
	leftFrame(code []byte) bool
	// callDistance returns how far the direct call at the end of code leads, counted from that end.
	callDistance(code []byte) (distance int64, isDirect bool)
	// returnsFromSignal reports whether code begins with the system call rt_sigreturn.
	returnsFromSignal(code []byte) bool

	// entryRow returns the rules at a function's first instruction.
	entryRow() *Row
	// prologueRow returns the rules between the saving of the frame pointer and the setting of it,
	// or nil if the place between two runs of code is not there.
	prologueRow(before, after []byte) *Row
	// signalRow returns the rules that read the registers that the kernel saved for a signal handler.
	signalRow() *Row
}

// codeFacts is what the code around an address says about its frame.
type codeFacts struct {
	startsThread bool
	// exactRow is set where the instructions leave no doubt about the frame. It serves only an innermost frame.
	exactRow *Row
	// hasFrame is set if a prologue comes before the address, and leftFrame if an epilogue ends at it.
	hasFrame, leftFrame bool
	// intoFunction is the distance from the function's start, if knowsStart.
	intoFunction uint64
	knowsStart   bool
}

// How far before an address its function's prologue is looked for, with and without a symbol.
const (
	longestFunction = 256 << 10
	usualFunction   = 4 << 10
)

// examineCode looks at the code around a position. The position inside lies in the same function for certain.
func (a *Arch) examineCode(binary Binary, position, inside uint64) codeFacts {
	const lookAhead = 24
	start, knowsStart := binary.FunctionStart(inside)
	knowsStart = knowsStart && position-start <= longestFunction
	var before []byte
	if knowsStart {
		before = binary.Code(start, position-start)
	} else {
		before = codeBefore(binary, position, usualFunction)
	}
	after := binary.Code(position, lookAhead)
	facts := codeFacts{
		startsThread: binary.StartsThread(inside),
		exactRow:     a.prologueRow(before, after),
		hasFrame:     a.setsUpFrame(before),
		leftFrame:    a.leftFrame(before),
		intoFunction: position - start,
		knowsStart:   knowsStart,
	}
	if knowsStart && position == start || a.atBoundary(after) {
		facts.exactRow = a.entryRow()
	}
	return facts
}

// codeBefore returns up to size bytes that end at a position, and fewer near the start of the code.
func codeBefore(binary Binary, position, size uint64) []byte {
	for ; size > 0; size /= 2 {
		code := binary.Code(position-size, size)
		if uint64(len(code)) == size {
			return code
		}
	}
	return nil
}

// stepWithoutTable steps out of a frame whose binary is at hand.
func (w *walker) stepWithoutTable(current *level) model.Stop {
	code := &current.site.code
	madeCall := current.Return
	var row *Row
	switch {
	case code.startsThread:
		return model.StopAtEntry
	case !madeCall && code.exactRow != nil:
		row = code.exactRow
	case !madeCall && w.hasNoFrame(current):
		row = w.arch.entryRow()
	case code.hasFrame:
		return w.followFramePointer(current, model.StopNoTable)
	default:
		return model.StopNoTable
	}
	stop := w.followRow(current, row)
	if stop == model.StopBadTable || stop == model.StopAtEntry {
		return model.StopNoTable
	}
	return stop
}

// hasNoFrame reports whether an innermost function has its return address where its caller put it.
// The proof is that the value there follows a call to this very function.
func (w *walker) hasNoFrame(current *level) bool {
	code := &current.site.code
	if code.knowsStart && code.hasFrame && !code.leftFrame {
		return false
	}
	row := w.arch.entryRow()
	cfa, _ := w.frameAddress(row)
	returnAddress, _ := w.valueOf(&row.Return, cfa)
	target, isDirect := w.callTarget(returnAddress & w.addressMask)
	if !isDirect {
		return false
	}
	distance := current.Address - target
	if code.knowsStart {
		return distance == code.intoFunction
	}
	if distance > usualFunction {
		return false
	}
	binary := current.mapping.Library.open(w.binaries)
	return code.leftFrame || !w.arch.setsUpFrame(binary.Code(current.mapping.position(target), distance))
}

// callTarget returns where the direct call before a return address leads.
func (w *walker) callTarget(returnAddress uint64) (target uint64, isDirect bool) {
	const longestDirectCall = 5
	mapping := mappingAt(w.mappings, returnAddress)
	if mapping == nil || mapping.Library == nil {
		return 0, false
	}
	binary := mapping.Library.open(w.binaries)
	if binary == nil {
		return 0, false
	}
	call := binary.Code(mapping.position(returnAddress)-longestDirectCall, longestDirectCall)
	distance, isDirect := w.arch.callDistance(call)
	return returnAddress + uint64(distance), isDirect
}

// followFramePointer steps out by the caller's frame pointer and the return address, which lie side by side
// where the frame pointer points. If it points to no such pair, the stack ends for the reason that is given.
func (w *walker) followFramePointer(current *level, failure model.Stop) model.Stop {
	fp, known := w.registers.get(w.arch.fp)
	// Where the stack pointer is unknown, it still has a value that the frame lies above.
	lowest := w.registers.values[w.arch.sp]
	if !known || fp%wordSize != 0 || fp < lowest || !w.mayBeOnStack(fp) {
		return failure
	}
	callerFP, _ := w.read(fp)
	returnAddress, saved := w.read(fp + wordSize)
	if !saved {
		return model.StopStackBytes
	}
	w.registers.known = 0
	w.registers.set(w.arch.fp, callerFP)
	w.registers.set(w.arch.sp, fp+2*wordSize)
	if w.arch == arm64 {
		w.registers.forget(w.arch.sp) // The pair may lie anywhere in the frame.
	}
	if !w.enterCaller(current, returnAddress) {
		return failure
	}
	return model.NoStop
}
