// Package evidence checks stacks against machine code. A real return address follows a call
// instruction, and few other addresses do.
//
// A system call counts as a call: Firefox's sandbox traps some with a signal, and the
// handler's caller is then the instruction after the trap.
package evidence

import (
	"encoding/binary"
	"strings"
)

// lookBehind is how many bytes before a return address the longest calling sequence takes.
const lookBehind = 8

// A decoder reports whether code, which stops just before an address, ends in a call.
type decoder func(code []byte, address uint64) bool

var decoders = map[string]decoder{
	"x86": endsInX86Call, "x86_64": endsInX86Call, "arm64": endsInARM64Call,
	// An even address does not rule out Thumb, since some unwinders clear the Thumb bit.
	"arm": func(code []byte, address uint64) bool {
		return endsInThumbCall(code, address) || endsInARMCall(code, address)
	},
}

// family drops the variant from an architecture's name, as in x86_64h, arm64e and armv7.
func family(arch string) string {
	for _, family := range []string{"x86_64", "arm64", "arm"} {
		if strings.HasPrefix(arch, family) {
			return family
		}
	}
	return arch
}

// IsARM32 reports whether an architecture mixes ARM and Thumb code.
func IsARM32(arch string) bool { return family(arch) == "arm" }

// InstructionSet names the encoding of a function in a binary of some architecture.
func InstructionSet(arch string, code []byte, address uint64) string {
	if IsARM32(arch) && isThumb(code, address) {
		return "thumb"
	}
	return family(arch)
}

// endsInX86Call serves 32 and 64 bits alike: prefixes come first, so they do not matter.
func endsInX86Call(code []byte, _ uint64) bool {
	n := len(code)
	if n >= 5 && code[n-5] == 0xe8 {
		return true
	}
	if last := string(code[max(0, n-2):]); last == "\x0f\x05" || last == "\xcd\x80" { // SYSCALL, INT 0x80
		return true
	}
	for length := 2; length <= min(7, n); length++ {
		if tail := code[n-length:]; tail[0] == 0xff && tail[1]>>3&7 == 2 && 1+operandLength(tail[1:]) == length {
			return true
		}
	}
	return false
}

// operandLength measures a ModRM byte with the SIB byte and displacement that it calls for.
func operandLength(operand []byte) int {
	mode, base, length := operand[0]>>6, operand[0]&7, 1
	if mode == 3 {
		return length
	}
	if base == 4 {
		length++
		if len(operand) > 1 {
			base = operand[1] & 7
		}
	}
	switch {
	case mode == 1:
		return length + 1
	case mode == 2 || base == 5:
		return length + 4
	}
	return length
}

// wordBefore returns the aligned 32-bit instruction that ends skip bytes before the address.
func wordBefore(code []byte, address uint64, skip int) uint32 {
	if address%4 != 0 || len(code) < skip+4 {
		return 0
	}
	return binary.LittleEndian.Uint32(code[len(code)-skip-4:])
}

func endsInARM64Call(code []byte, address uint64) bool {
	word := wordBefore(code, address, 0)
	return word&0xfc000000 == 0x94000000 || // BL
		word&0xfffffc1f == 0xd63f0000 || // BLR
		word&0xfefff800 == 0xd63f0800 || // BLRAA, BLRAB and their Z forms
		word&0xffe0001f == 0xd4000001 // SVC
}

func endsInARMCall(code []byte, address uint64) bool {
	word := wordBefore(code, address, 0)
	return word&0x0f000000 == 0x0b000000 || // BL
		word&0xfe000000 == 0xfa000000 || // BLX label
		word&0x0ffffff0 == 0x012fff30 || // BLX register
		word == 0xef000000 || // SVC 0
		wordBefore(code, address, 4)&0x0fffffff == 0x01a0e00f // MOV LR, PC and then a jump
}

func endsInThumbCall(code []byte, address uint64) bool {
	n := len(code)
	if address%2 != 0 || n < 2 {
		return false
	}
	last := binary.LittleEndian.Uint16(code[n-2:])
	return last&0xff87 == 0x4780 || // BLX register
		last == 0xdf00 || // SVC 0
		n >= 4 && binary.LittleEndian.Uint16(code[n-4:])&0xf800 == 0xf000 && last&0xc000 == 0xc000 // BL, BLX label
}

// isThumb guesses the instruction set of a 32-bit ARM function from its first bytes. Nearly
// every ARM instruction starts with the condition "always", and few Thumb ones look so.
func isThumb(code []byte, address uint64) bool {
	words, always := 0, 0
	for ; len(code) >= 4 && words < 16; code = code[4:] {
		words++
		if code[3]>>4 == 0xe {
			always++
		}
	}
	return address%4 != 0 || always*2 <= words
}
