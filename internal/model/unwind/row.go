package unwind

import "tokay/model"

// followRow steps out of a frame by the rules of an unwind table.
func (w *walker) followRow(current *level, row *Row) model.Stop {
	cfa, stop := w.frameAddress(row)
	if stop != model.NoStop {
		return stop
	}
	if row.Return.Kind == Undefined {
		return model.StopAtEntry
	}
	// A frame that has made a call takes room on the stack. Only a signal can lead to another stack.
	sp, knowsSP := w.registers.get(w.arch.sp)
	if knowsSP && !row.Signal && (cfa < sp || cfa == sp && current.Return) {
		return model.StopBadTable
	}
	returnAddress, stop := w.savedValue(w.arch.link, &row.Return, cfa)
	if stop != model.NoStop {
		return stop
	}
	w.restoreRegisters(row, cfa)
	switch {
	case returnAddress == 0:
		return model.StopAtEntry
	case row.Signal:
		return w.enterInterrupted(current, returnAddress)
	case !w.enterCaller(current, returnAddress):
		return model.StopBadTable
	}
	return model.NoStop
}

// enterInterrupted replaces a level by the one that a signal interrupted.
func (w *walker) enterInterrupted(current *level, pc uint64) model.Stop {
	interrupted := w.levelAt(pc, false)
	if interrupted.mapping == nil {
		return model.StopUnknownCode
	}
	w.registers.set(w.arch.pc, pc)
	*current = interrupted
	return model.NoStop
}

// frameAddress returns the canonical frame address.
func (w *walker) frameAddress(row *Row) (uint64, model.Stop) {
	switch row.CFA.Kind {
	case IsExpression:
		return w.evaluate(row.CFA.Expression)
	case InRegister:
		base, known := w.registers.get(row.CFA.Register)
		if known || row.Return.Kind == Undefined {
			return base + uint64(row.CFA.Offset), model.NoStop
		}
		if row.CFA.Register == w.arch.sp {
			return w.frameAddressFromRecord(row)
		}
	}
	return 0, model.StopBadTable
}

// frameAddressFromRecord serves after a step by arm64's frame pointer, which loses the stack pointer. The frame
// pointer points to where this function saved its caller's, and the row says how far that is from the frame address.
func (w *walker) frameAddressFromRecord(row *Row) (uint64, model.Stop) {
	fp, known := w.registers.get(w.arch.fp)
	for _, saved := range row.Saved {
		isRecord := saved.Register == w.arch.fp && saved.Rule.Kind == AtOffset &&
			row.Return.Kind == AtOffset && row.Return.Offset == saved.Rule.Offset+wordSize
		if known && isRecord {
			return fp - uint64(saved.Rule.Offset), model.NoStop
		}
	}
	return 0, model.StopNoTable
}

// valueOf applies a rule that is neither SameValue nor Undefined.
func (w *walker) valueOf(rule *Rule, cfa uint64) (uint64, model.Stop) {
	switch rule.Kind {
	case AtOffset:
		return w.load(cfa + uint64(rule.Offset))
	case IsOffset:
		return cfa + uint64(rule.Offset), model.NoStop
	case InRegister:
		value, known := w.registers.get(rule.Register)
		if known && rule.Register != w.arch.pc {
			return value + uint64(rule.Offset), model.NoStop
		}
	case IsExpression:
		return w.evaluate(rule.Expression, cfa)
	case AtExpression:
		address, stop := w.evaluate(rule.Expression, cfa)
		if stop != model.NoStop {
			return 0, stop
		}
		return w.load(address)
	}
	return 0, model.StopBadTable
}

// load reads a word to which a table points.
func (w *walker) load(address uint64) (uint64, model.Stop) {
	word, saved := w.read(address)
	if saved {
		return word, model.NoStop
	}
	// After a signal that ran on a stack of its own, the stack pointer itself lies far from the saved bytes.
	sp, _ := w.registers.get(w.arch.sp)
	if w.mayBeOnStack(address) || !w.mayBeOnStack(sp) {
		return 0, model.StopStackBytes
	}
	return 0, model.StopBadTable
}

// restoreRegisters turns the registers into the caller's, except for the program counter.
func (w *walker) restoreRegisters(row *Row, cfa uint64) {
	// All rules refer to the registers as they were, so none is changed until all are worked out.
	known := w.registers.known & w.arch.preserved
	for i := range row.Saved {
		saved := &row.Saved[i]
		value, stop := w.savedValue(saved.Register, &saved.Rule, cfa)
		w.restored[saved.Register] = value
		known |= 1 << saved.Register
		if stop != model.NoStop {
			known &^= 1 << saved.Register
		}
	}
	w.registers.values[w.arch.sp] = cfa
	for i := range row.Saved {
		register := row.Saved[i].Register
		if known&(1<<register) != 0 {
			w.registers.values[register] = w.restored[register]
		}
	}
	w.registers.known = known | 1<<w.arch.sp
}

// savedValue applies the rule of a register.
func (w *walker) savedValue(register uint8, rule *Rule, cfa uint64) (uint64, model.Stop) {
	// In an epilogue, compilers leave the rule of a register that has been loaded again, and whose place on the
	// stack has been given up.
	wasLoaded := rule.Kind == AtOffset && cfa+uint64(rule.Offset) < w.registers.values[w.arch.sp]
	if wasLoaded {
		return w.valueOf(&Rule{Kind: InRegister, Register: register}, cfa)
	}
	return w.valueOf(rule, cfa)
}
