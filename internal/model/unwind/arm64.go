package unwind

import "encoding/binary"

const (
	arm64FP              = 29
	arm64Link            = 30
	arm64SP              = 31
	arm64InstructionSize = 4
)

// The kernel's frame for a signal has a siginfo_t, the start of a ucontext_t and the fault's address before x0.
// After sp, pc and pstate comes a record of the floating-point registers, which starts with a magic number and a size.
const (
	arm64SignalRegisters = 128 + 176 + 8
	arm64SignalRecord    = 592
	arm64RecordHeader    = 528<<32 | 0x46508001
)

var (
	// This is "mov x8, #139; svc #0".
	arm64SignalReturns = []signalReturn{{"\x68\x11\x80\xd2", "\x01\x00\x00\xd4"}}

	arm64SignalRow = signalRowOf(arm64SP, arm64SignalRegisters, []uint8{
		0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15,
		16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31,
	})
)

// atARM64SignalFrame recognises a signal by the stack alone. A handler returns into the vDSO,
// which is seldom at hand on another machine.
func (w *walker) atARM64SignalFrame() bool {
	sp, known := w.registers.get(arm64SP)
	header, _ := w.read(sp + arm64SignalRecord)
	return known && header == arm64RecordHeader
}

type arm64Instructions struct{}

func (arm64Instructions) signalReturns() []signalReturn { return arm64SignalReturns }
func (arm64Instructions) signalRow() *Row               { return &arm64SignalRow }

func (arm64Instructions) entryRow() Row {
	return Row{CFA: Rule{Kind: InRegister, Register: arm64SP}, Return: Rule{Kind: InRegister, Register: arm64Link}}
}

// arm64Word is one instruction. The encodings are those of chapter C4 of Arm's Architecture Reference Manual.
type arm64Word uint32

func (w arm64Word) is(pattern, mask arm64Word) bool { return w&mask == pattern }

// field returns some bits as an unsigned number.
func (w arm64Word) field(lowest, width int) int64 { return int64(w >> lowest & (1<<width - 1)) }

func (w arm64Word) signedField(lowest, width int) int64 {
	return extended(w.field(lowest, width), width, true)
}

func (w arm64Word) target() int64 { return w.field(0, 5) }
func (w arm64Word) base() int64   { return w.field(5, 5) }

func (w arm64Word) setsFP() bool { return w.is(0x910003fd, 0xffc003ff) } // add x29, sp, #OFFSET

func (arm64Instructions) setsUpFrame(code []byte) bool {
	for end := len(code); end >= arm64InstructionSize; end -= arm64InstructionSize {
		if arm64Word(binary.LittleEndian.Uint32(code[end-arm64InstructionSize:])).setsFP() {
			return true
		}
	}
	return false
}

func (arm64Instructions) effectOf(code []byte) effect {
	if len(code) < arm64InstructionSize {
		return effect{}
	}
	found := arm64Word(binary.LittleEndian.Uint32(code)).effect()
	found.size = arm64InstructionSize
	return found
}

func (w arm64Word) effect() effect {
	switch {
	case w.is(0xd65f0000, 0xfffff000), w.is(0xd61f0200, 0xffffffdf): // ret in any form; br x16 or x17
		return effect{kind: returns}
	case w.is(0x94000000, 0xfc000000), w.is(0xd63f0000, 0xfeff0000): // bl; blr in any form
		return effect{kind: calls}
	case w.is(0x14000000, 0xfc000000): // b
		return effect{kind: jumps, target: w.signedField(0, 26) * arm64InstructionSize}
	case w.is(0xd6000000, 0xfe000000), w.is(0xd4200000, 0xffe0001f), w.is(0, 0xffff0000): // br; brk; udf
		return effect{}
	case w.setsFP():
		return effect{kind: setsFP}
	case w.is(0x9100001f, 0xbf80001f): // add or sub to sp, of a number
		return w.effectOfAddition()
	case w.is(0x8b20001f, 0xbfe0001f), w.is(0x9200001f, 0xff80001f): // add or sub to sp, of a register; and to sp
		return effect{kind: goesOn, scramblesSP: true}
	case w.is(0x08000000, 0x0a000000) && w.base() == arm64SP:
		return w.effectOfTransfer()
	}
	return effect{kind: goesOn}
}

func (w arm64Word) effectOfAddition() effect {
	switch w.base() {
	case arm64FP:
		return effect{kind: restoresSP}
	case arm64SP:
		amount := w.field(10, 12) << (12 * w.field(22, 1))
		if w.field(30, 1) == 1 {
			amount = -amount
		}
		return effect{kind: goesOn, moveSP: amount}
	}
	return effect{kind: goesOn, scramblesSP: true}
}

// effectOfTransfer describes a load or a store whose address comes from the stack pointer.
func (w arm64Word) effectOfTransfer() effect {
	const postIndexed, preIndexed = 1, 3
	isVector := w.field(26, 1) == 1
	var offset, mode int64
	registers := []int64{w.target()}
	switch {
	case w.is(0x28000000, 0x3a000000): // a pair
		scale := 2 + w.field(31, 1)
		if isVector {
			scale = 2 + w.field(30, 2)
		}
		offset = w.signedField(15, 7) << scale
		mode = w.field(23, 2)
		registers = append(registers, w.field(10, 5))
	case w.is(0x38000000, 0x3b200000): // one register, with an offset in bytes
		offset = w.signedField(12, 9)
		mode = w.field(10, 2)
	case w.is(0x39000000, 0x3b000000): // one register, with an offset in units of its size
		offset = w.field(10, 12) << w.field(30, 2)
	default:
		return effect{kind: goesOn}
	}
	found := effect{kind: goesOn}
	if mode == postIndexed || mode == preIndexed {
		found.moveSP = offset
	}
	if mode == postIndexed {
		offset = 0
	}
	isLoad := w.field(22, 1) == 1
	for i, register := range registers {
		switch at := offset + int64(i)*wordSize; {
		case isVector:
		case isLoad && register == arm64FP:
			found.loadsFP = &at
		case isLoad && register == arm64Link:
			found.loadsLink = &at
		case register == arm64Link:
			found.kind = savesLink
		}
	}
	return found
}
