package unwind

import (
	"encoding/binary"
	"math/bits"
)

// MaxRegisters bounds the DWARF numbers of the registers that unwinding follows. Rules for others are left out.
const MaxRegisters = 33

const wordSize = 8

// Arch describes an instruction set. Its registers go by their DWARF numbers.
type Arch struct {
	instructions
	pc, sp, fp uint8
	// link gets the return address from a call. It is noRegister where a call pushes that address.
	link uint8
	// preserved has a bit for each register that a call leaves as it was.
	preserved uint64
	// fromPerf gives the DWARF number for each of perf's numbers, or noRegister.
	fromPerf []uint8
}

const noRegister = 0xff

var x86 = &Arch{
	instructions: x86Instructions{},
	pc:           16, sp: x86SP, fp: 6, link: noRegister,
	preserved: 1<<3 | 1<<6 | 0xf<<12,
	fromPerf: []uint8{
		0, 3, 2, 1, 4, 5, 6, 7, 16,
		noRegister, noRegister, noRegister, noRegister, noRegister, noRegister, noRegister, // flags and segments
		8, 9, 10, 11, 12, 13, 14, 15,
	},
}

var arm64 = &Arch{
	instructions: arm64Instructions{},
	pc:           32, sp: arm64SP, fp: arm64FP, link: arm64Link,
	preserved: 0xfff << 18,
	fromPerf: []uint8{
		0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16,
		17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32,
	},
}

// ArchOfPerfMask tells the instruction set from an event's sample_regs_user.
// It knows the masks that perf itself asks for, and returns nil for any other.
func ArchOfPerfMask(mask uint64) *Arch {
	const x86Mask, arm64Mask = 0xff0fff, 1<<33 - 1
	switch mask & arm64Mask {
	case x86Mask:
		return x86
	case arm64Mask:
		return arm64
	}
	return nil
}

// Registers holds the values of those registers that are known in a frame.
type Registers struct {
	arch   *Arch
	known  uint64 // a bit for each register
	values [MaxRegisters]uint64
}

// PerfRegisters decodes the registers of a PERF_SAMPLE_REGS_USER: one little-endian word for each bit of the mask.
func (a *Arch) PerfRegisters(mask uint64, words []byte) Registers {
	registers := Registers{arch: a}
	for ; mask != 0 && len(words) >= wordSize; mask &= mask - 1 {
		number := bits.TrailingZeros64(mask)
		if number < len(a.fromPerf) && a.fromPerf[number] != noRegister {
			registers.set(a.fromPerf[number], binary.LittleEndian.Uint64(words))
		}
		words = words[wordSize:]
	}
	return registers
}

func (r *Registers) get(register uint8) (value uint64, known bool) {
	if register >= MaxRegisters {
		return 0, false
	}
	return r.values[register], r.known&(1<<register) != 0
}

func (r *Registers) set(register uint8, value uint64) {
	r.values[register] = value
	r.known |= 1 << register
}

func (r *Registers) forget(register uint8) { r.known &^= 1 << register }
