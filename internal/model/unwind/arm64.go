package unwind

import "encoding/binary"

const (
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
	arm64EntryRow = Row{
		CFA:    Rule{Kind: InRegister, Register: arm64SP},
		Return: Rule{Kind: InRegister, Register: arm64Link},
	}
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

func (arm64Instructions) entryRow() *Row  { return &arm64EntryRow }
func (arm64Instructions) signalRow() *Row { return &arm64SignalRow }

// instructionAt returns 0, which is no instruction, if the code has none at an offset.
func instructionAt(code []byte, offset int) uint32 {
	if offset < 0 || offset+arm64InstructionSize > len(code) {
		return 0
	}
	return binary.LittleEndian.Uint32(code[offset:])
}

func lastInstruction(code []byte) uint32 { return instructionAt(code, len(code)-arm64InstructionSize) }

func (arm64Instructions) atBoundary(code []byte) bool {
	switch instructionAt(code, 0) {
	case 0xd65f03c0, 0xd65f0bff, 0xd65f0fff, // ret, retaa, retab
		0xd503233f, 0xd503237f, 0xd50323bf, 0xd50323ff, // paciasp, pacibsp, autiasp, autibsp
		0xd503245f: // bti c
		return true
	}
	return isARM64Stub(code)
}

// isARM64Stub recognises the rest of an entry of the PLT, or of a linker's long jump.
// Those work only on x16 and x17, and then jump to one of them.
func isARM64Stub(code []byte) bool {
	const (
		jumpToX16, jumpToX17 = 0xd61f0200, 0xd61f0220
		authenticateX17      = 0xd503219f
		targetBits           = 0x1e
	)
	for offset := 0; offset < len(code); offset += arm64InstructionSize {
		instruction := instructionAt(code, offset)
		if instruction == jumpToX16 || instruction == jumpToX17 {
			return true
		}
		if instruction&targetBits != 16 && instruction != authenticateX17 {
			return false
		}
	}
	return false
}

// prologueRow knows only the usual "stp x29, x30, [sp, #-SIZE]!".
func (arm64Instructions) prologueRow(before, after []byte) *Row {
	const pushPair, sizeBits = 0xa9807bfd, 0x7f << 15
	if instructionAt(after, 0)&^sizeBits == pushPair {
		return &arm64EntryRow
	}
	last := lastInstruction(before)
	if last&^sizeBits != pushPair {
		return nil
	}
	row := arm64EntryRow
	row.CFA.Offset = -wordSize * int64(int32(last<<10)>>25)
	return &row
}

func (arm64Instructions) setsUpFrame(code []byte) bool {
	const setFP, offsetBits = 0x910003fd, 0xfff << 10 // add x29, sp, #OFFSET
	for end := len(code); end >= arm64InstructionSize; end -= arm64InstructionSize {
		if lastInstruction(code[:end])&^offsetBits == setFP {
			return true
		}
	}
	return false
}

func (arm64Instructions) leftFrame(code []byte) bool {
	const popPair, sizeBits = 0xa8c07bfd, 0x7f << 15 // ldp x29, x30, [sp], #SIZE
	return lastInstruction(code)&^sizeBits == popPair
}

func (arm64Instructions) callDistance(code []byte) (distance int64, isDirect bool) {
	const call, operationBits = 0x94000000, 0xfc000000 // bl
	last := lastInstruction(code)
	instructions := int64(int32(last<<6) >> 6)
	return (instructions - 1) * arm64InstructionSize, last&operationBits == call
}

func (arm64Instructions) returnsFromSignal(code []byte) bool {
	const setNumber, systemCall = 0xd2801168, 0xd4000001 // mov x8, #139; svc #0
	return instructionAt(code, 0) == setNumber && instructionAt(code, arm64InstructionSize) == systemCall
}
