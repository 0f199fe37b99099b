package unwind

import "tokay/model"

// This file steps out of code that no table covers. A function that has no frame at the moment leaves its caller's
// frame pointer in the register, and following that would skip the caller. So the code is looked at first.

// instructions knows as much of an instruction set as unwinding needs.
type instructions interface {
	// effectOf describes the instruction that code begins with.
	effectOf(code []byte) effect
	// setsUpFrame reports whether code has a prologue that points the frame pointer at its own saved value.
	setsUpFrame(code []byte) bool
	// signalReturns lists the instructions with which a signal handler's caller makes the system call rt_sigreturn.
	signalReturns() []signalReturn
	// entryRow returns the rules at a function's first instruction.
	entryRow() Row
	// signalRow returns the rules that read the registers that the kernel saved for a signal handler.
	signalRow() *Row
}

// codeFacts is what the code around an address says about its frame.
type codeFacts struct {
	startsThread bool
	// hasFrame is set if the frame pointer is the function's own.
	hasFrame bool
	// row is set if the code that comes next shows where the return address is.
	row *Row
	// losesSP is set if the row does not give the caller's true stack pointer.
	losesSP bool
}

// How far before an address its function's prologue is looked for, with and without a symbol.
const (
	longestFunction = 256 << 10
	usualFunction   = 4 << 10
)

func (a *Arch) examineCode(binary Binary, key siteKey) codeFacts {
	start, knowsStart := binary.FunctionStart(key.inside())
	knowsStart = knowsStart && key.position-start <= longestFunction
	before := codeBefore(binary, key.position, usualFunction)
	if knowsStart {
		before = binary.Code(start, key.position-start)
	}
	facts := codeFacts{startsThread: binary.StartsThread(key.inside()), hasFrame: a.setsUpFrame(before)}
	switch {
	case key.isReturn: // A function that keeps a frame has it whenever it makes a call.
	case knowsStart && key.position == start:
		facts.row = new(a.entryRow())
	default:
		a.lookAhead(binary, key.position, knowsStart, &facts)
	}
	return facts
}

// codeBefore returns up to size bytes that end at a position, and fewer near the start of the code.
func codeBefore(binary Binary, position, size uint64) []byte {
	for ; size > 0; size = size * 3 / 4 {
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
	// The start of a program clears the frame pointer. That tells it from its neighbours in a file without symbols.
	fp, _ := w.registers.get(w.arch.fp)
	stop := model.StopNoTable
	switch {
	case code.row != nil:
		stop = w.followRow(current, code.row)
	case code.hasFrame:
		stop = w.followFramePointer(current, model.StopNoTable)
	}
	if code.losesSP {
		w.registers.forget(w.arch.sp)
	}
	switch {
	case stop == model.NoStop:
		return stop
	case code.startsThread && fp == 0:
		return model.StopAtEntry
	case stop == model.StopStackBytes:
		return stop
	}
	return model.StopNoTable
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
