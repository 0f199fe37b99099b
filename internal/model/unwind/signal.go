package unwind

// signalReturn is the two instructions to which a signal handler returns.
type signalReturn struct{ setNumber, systemCall string }

// atSignalReturn reports whether a position is at the first of them, or with atSecond at the second.
func (a *Arch) atSignalReturn(binary Binary, position uint64, atSecond bool) bool {
	for _, code := range a.signalReturns() {
		start := position
		if atSecond {
			start -= uint64(len(code.setNumber))
		}
		found := binary.Code(start, uint64(len(code.setNumber)+len(code.systemCall)))
		if string(found) == code.setNumber+code.systemCall {
			return true
		}
	}
	return false
}

// signalRowOf describes some registers that lie in a row at an offset from the stack pointer,
// with the program counter after them.
func signalRowOf(sp uint8, offset int64, registers []uint8) Row {
	row := Row{CFA: Rule{Kind: InRegister, Register: sp}, Signal: true}
	for _, register := range registers {
		row.Saved = append(row.Saved, SavedRegister{register, Rule{Kind: AtOffset, Offset: offset}})
		offset += wordSize
	}
	row.Return = Rule{Kind: AtOffset, Offset: offset}
	return row
}
