package listing

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"strings"

	"golang.org/x/arch/arm/armasm"
	"golang.org/x/arch/arm64/arm64asm"
	"golang.org/x/arch/x86/x86asm"
)

// decoder reads the instruction at the start of code, which is never empty. It returns no
// text where it has no answer, and always a size of at least 1.
type decoder func(code []byte, address uint64) (text string, size int, reference Reference)

func decoderFor(arch string) decoder {
	switch {
	case strings.HasPrefix(arch, "x86_64"):
		return x86Decoder(64)
	case arch == "x86":
		return x86Decoder(32)
	case strings.HasPrefix(arch, "arm64"):
		return decodeARM64
	case arch == "thumb":
		return measureThumb
	case strings.HasPrefix(arch, "arm"):
		return decodeARM
	}
	return func([]byte, uint64) (string, int, Reference) { return "", 4, Reference{} }
}

func x86Decoder(bits int) decoder {
	return func(code []byte, address uint64) (string, int, Reference) {
		// x86asm takes these two for a lone prefix, and then loses step.
		switch {
		case bytes.HasPrefix(code, []byte{0xf3, 0x0f, 0x1e, 0xfa}):
			return "endbr64", 4, Reference{}
		case bytes.HasPrefix(code, []byte{0xf3, 0x0f, 0x1e, 0xfb}):
			return "endbr32", 4, Reference{}
		}
		instruction, err := x86asm.Decode(code, bits)
		if err != nil || instruction.Op == 0 {
			return "", 1, Reference{}
		}
		text := x86asm.IntelSyntax(instruction, address, nil)
		return text, instruction.Len, x86Reference(&instruction, text, address)
	}
}

func x86Reference(instruction *x86asm.Inst, text string, address uint64) Reference {
	next := address + uint64(instruction.Len)
	if offset, ok := instruction.Args[0].(x86asm.Rel); ok {
		return branch(text, next+uint64(offset), instruction.Op == x86asm.CALL)
	}
	var operand x86asm.Arg
	switch instruction.Op {
	case x86asm.CALL, x86asm.JMP:
		operand = instruction.Args[0]
	case x86asm.MOV:
		operand = instruction.Args[1]
	}
	memory, ok := operand.(x86asm.Mem)
	start := strings.Index(text, "qword ptr [rip")
	if !ok || memory.Base != x86asm.RIP || start < 0 {
		return Reference{}
	}
	return Reference{Use: LoadsPointer, Address: next + uint64(int32(memory.Disp)), Operand: text[start:]}
}

// branch returns the reference of a jump or a call, whose target is its last operand.
func branch(text string, target uint64, isCall bool) Reference {
	reference := Reference{Use: Jumps, Address: target, Operand: text[strings.LastIndexByte(text, ' ')+1:]}
	if isCall {
		reference.Use = Calls
	}
	return reference
}

// signedReturns are in nearly every function of Apple's system libraries; arm64asm lacks them.
var signedReturns = map[string]string{
	"\x3f\x23\x03\xd5": "paciasp", "\xbf\x23\x03\xd5": "autiasp", "\xff\x0b\x5f\xd6": "retaa",
	"\x7f\x23\x03\xd5": "pacibsp", "\xff\x23\x03\xd5": "autibsp", "\xff\x0f\x5f\xd6": "retab",
}

func decodeARM64(code []byte, address uint64) (string, int, Reference) {
	var reference Reference
	if text, ok := signedReturns[string(code[:min(4, len(code))])]; ok {
		return text, 4, reference
	}
	instruction, err := arm64asm.Decode(code)
	if err != nil {
		return "", 4, reference
	}
	if instruction.Op == arm64asm.ADRP {
		address &^= 0xfff
	}
	text := strings.TrimSpace(arm64asm.GNUSyntax(instruction))
	for _, argument := range instruction.Args {
		offset, ok := argument.(arm64asm.PCRel)
		if !ok {
			continue
		}
		target := address + uint64(offset)
		text = withTarget(text, target)
		switch instruction.Op {
		case arm64asm.B, arm64asm.BL, arm64asm.CBZ, arm64asm.CBNZ, arm64asm.TBZ, arm64asm.TBNZ:
			reference = branch(text, target, instruction.Op == arm64asm.BL)
		}
	}
	return text, 4, reference
}

func decodeARM(code []byte, address uint64) (string, int, Reference) {
	instruction, err := armasm.Decode(code, armasm.ModeARM)
	if err != nil {
		return "", 4, Reference{}
	}
	text := armasm.GNUSyntax(instruction)
	offset, ok := instruction.Args[0].(armasm.PCRel)
	if !ok {
		return text, 4, Reference{}
	}
	const pipeline = 8
	target := address + pipeline + uint64(offset)
	text = withTarget(text, target)
	// The condition follows a dot, as in "BL.EQ".
	operation, _, _ := strings.Cut(instruction.Op.String(), ".")
	return text, 4, branch(text, target, operation != "B")
}

// withTarget replaces a last operand such as ".+0x10" by the address that it means.
func withTarget(text string, target uint64) string {
	return fmt.Sprintf("%s%#x", text[:strings.LastIndexByte(text, ' ')+1], target)
}

// measureThumb only finds where instructions end, since armasm cannot decode Thumb.
func measureThumb(code []byte, _ uint64) (string, int, Reference) {
	if len(code) >= 2 && binary.LittleEndian.Uint16(code)>>11 >= 0b11101 {
		return "", 4, Reference{}
	}
	return "", 2, Reference{}
}
