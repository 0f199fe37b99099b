package unwind

import (
	"bytes"
	"encoding/binary"
	"slices"
)

// Encodings of x86-64.
const (
	x86PushRBP = "\x55"
	x86SetRBP  = "\x48\x89\xe5" // mov %rsp,%rbp
	x86Call    = 0xe8
)

var (
	x86Boundaries = []string{
		"\xc3", "\xf3\xc3", // ret
		"\xf3\x0f\x1e\xfa",         // endbr64
		"\xff\x25", "\xf2\xff\x25", // jmp *OFFSET(%rip)
		x86PushRBP + x86SetRBP,
	}
	x86SignalReturns = []string{
		"\x48\xc7\xc0\x0f\x00\x00\x00\x0f\x05", // mov $15,%rax; syscall
		"\xb8\x0f\x00\x00\x00\x0f\x05",         // mov $15,%eax; syscall
	}
)

const x86SP = 7

var (
	x86EntryRow = Row{
		CFA:    Rule{Kind: InRegister, Register: x86SP, Offset: wordSize},
		Return: Rule{Kind: AtOffset, Offset: -wordSize},
	}
	x86PrologueRow = Row{
		CFA:    Rule{Kind: InRegister, Register: x86SP, Offset: 2 * wordSize},
		Return: Rule{Kind: AtOffset, Offset: -wordSize},
	}
	// The stack pointer points to a ucontext_t, which has r8 to r15, rdi, rsi, rbp, rbx, rdx, rax, rcx, rsp and rip.
	x86SignalRow = signalRowOf(x86SP, 40, []uint8{8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7})
)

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

type x86Instructions struct{}

func (x86Instructions) entryRow() *Row  { return &x86EntryRow }
func (x86Instructions) signalRow() *Row { return &x86SignalRow }

func (x86Instructions) atBoundary(code []byte) bool { return startsWithAny(code, x86Boundaries) }

func (x86Instructions) returnsFromSignal(code []byte) bool {
	return startsWithAny(code, x86SignalReturns)
}

func startsWithAny(code []byte, starts []string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return bytes.HasPrefix(code, []byte(start)) })
}

func (x86Instructions) prologueRow(before, after []byte) *Row {
	if bytes.HasSuffix(before, []byte(x86PushRBP)) && bytes.HasPrefix(after, []byte(x86SetRBP)) {
		return &x86PrologueRow
	}
	return nil
}

func (x86Instructions) setsUpFrame(code []byte) bool {
	// GCC may schedule other instructions between the two.
	const longestGap = 24
	for {
		before, after, found := bytes.Cut(code, []byte(x86SetRBP))
		if !found {
			return false
		}
		if bytes.Contains(before[max(0, len(before)-longestGap):], []byte(x86PushRBP)) {
			return true
		}
		code = after
	}
}

func (x86Instructions) leftFrame(code []byte) bool {
	const popRBP, leave = 0x5d, 0xc9
	return bytes.HasSuffix(code, []byte{popRBP}) || bytes.HasSuffix(code, []byte{leave})
}

func (x86Instructions) callDistance(code []byte) (distance int64, isDirect bool) {
	const size = 5
	if len(code) < size || code[len(code)-size] != x86Call {
		return 0, false
	}
	return int64(int32(binary.LittleEndian.Uint32(code[len(code)-4:]))), true
}
