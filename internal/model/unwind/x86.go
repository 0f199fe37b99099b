package unwind

import (
	"bytes"

	"golang.org/x/arch/x86/x86asm"
)

const x86SP = 7

// Encodings of x86-64.
const (
	x86PushRBP    = "\x55"
	x86SetRBP     = "\x48\x89\xe5" // mov %rsp,%rbp
	x86EndBranch  = "\xf3\x0f\x1e\xfa"
	x86SystemCall = "\x0f\x05"
)

var (
	x86SignalReturns = []signalReturn{
		{"\x48\xc7\xc0\x0f\x00\x00\x00", x86SystemCall}, // mov $15,%rax
		{"\xb8\x0f\x00\x00\x00", x86SystemCall},         // mov $15,%eax
	}
	// The stack pointer points to a ucontext_t, which has r8 to r15, rdi, rsi, rbp, rbx, rdx, rax, rcx, rsp and rip.
	x86SignalRow = signalRowOf(x86SP, 40, []uint8{8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7})
)

type x86Instructions struct{}

func (x86Instructions) signalReturns() []signalReturn { return x86SignalReturns }
func (x86Instructions) signalRow() *Row               { return &x86SignalRow }

func (x86Instructions) entryRow() Row {
	return Row{
		CFA:    Rule{Kind: InRegister, Register: x86SP, Offset: wordSize},
		Return: Rule{Kind: AtOffset, Offset: -wordSize},
	}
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

func (x86Instructions) effectOf(code []byte) effect {
	if bytes.HasPrefix(code, []byte(x86EndBranch)) { // The decoder does not know it.
		return effect{kind: goesOn, size: len(x86EndBranch)}
	}
	instruction, err := x86asm.Decode(code, 64)
	if err != nil {
		return effect{}
	}
	found := effectOfX86(&instruction)
	found.size = instruction.Len
	return found
}

func effectOfX86(instruction *x86asm.Inst) effect {
	target := instruction.Args[0]
	switch instruction.Op {
	case 0, x86asm.UD2, x86asm.INT, x86asm.HLT:
		return effect{}
	case x86asm.RET:
		return effect{kind: returns}
	case x86asm.CALL:
		return effect{kind: calls}
	case x86asm.JMP:
		return effectOfX86Jump(instruction)
	case x86asm.LEAVE:
		return effect{kind: restoresSP}
	case x86asm.PUSH, x86asm.PUSHFQ:
		return effect{kind: goesOn, moveSP: -wordSize}
	case x86asm.POP, x86asm.POPFQ:
		popped := effect{kind: goesOn, moveSP: wordSize}
		if target == x86asm.RBP {
			popped.loadsFP = new(int64)
		}
		return popped
	case x86asm.CMP, x86asm.TEST:
		return effect{kind: goesOn}
	}
	switch {
	case target == x86asm.RSP:
		return effectOnRSP(instruction)
	case instruction.Op == x86asm.MOV && target == x86asm.RBP && instruction.Args[1] == x86asm.RSP:
		return effect{kind: setsFP}
	}
	return effect{kind: goesOn}
}

func effectOfX86Jump(instruction *x86asm.Inst) effect {
	switch target := instruction.Args[0].(type) {
	case x86asm.Rel:
		return effect{kind: jumps, target: int64(instruction.Len) + int64(target)}
	case x86asm.Mem:
		if target.Base == x86asm.RIP { // through the global offset table, and so to another function
			return effect{kind: returns}
		}
	}
	return effect{}
}

func effectOnRSP(instruction *x86asm.Inst) effect {
	source := instruction.Args[1]
	amount, isNumber := source.(x86asm.Imm)
	memory, _ := source.(x86asm.Mem)
	switch {
	case instruction.Op == x86asm.ADD && isNumber:
		return effect{kind: goesOn, moveSP: int64(amount)}
	case instruction.Op == x86asm.SUB && isNumber:
		return effect{kind: goesOn, moveSP: -int64(amount)}
	case instruction.Op == x86asm.MOV && source == x86asm.RBP, instruction.Op == x86asm.LEA && memory.Base == x86asm.RBP:
		return effect{kind: restoresSP}
	}
	return effect{kind: goesOn, scramblesSP: true}
}
