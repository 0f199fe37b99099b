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
type decoder func(code []byte, address uint64) (text string, size int)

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
	return func([]byte, uint64) (string, int) { return "", 4 }
}

func x86Decoder(bits int) decoder {
	return func(code []byte, address uint64) (string, int) {
		// x86asm takes these two for a lone prefix, and then loses step.
		switch {
		case bytes.HasPrefix(code, []byte{0xf3, 0x0f, 0x1e, 0xfa}):
			return "endbr64", 4
		case bytes.HasPrefix(code, []byte{0xf3, 0x0f, 0x1e, 0xfb}):
			return "endbr32", 4
		}
		instruction, err := x86asm.Decode(code, bits)
		if err != nil || instruction.Op == 0 {
			return "", 1
		}
		return x86asm.IntelSyntax(instruction, address, nil), instruction.Len
	}
}

// signedReturns are in nearly every function of Apple's system libraries; arm64asm lacks them.
var signedReturns = map[string]string{
	"\x3f\x23\x03\xd5": "paciasp", "\xbf\x23\x03\xd5": "autiasp", "\xff\x0b\x5f\xd6": "retaa",
	"\x7f\x23\x03\xd5": "pacibsp", "\xff\x23\x03\xd5": "autibsp", "\xff\x0f\x5f\xd6": "retab",
}

func decodeARM64(code []byte, address uint64) (string, int) {
	if text, ok := signedReturns[string(code[:min(4, len(code))])]; ok {
		return text, 4
	}
	instruction, err := arm64asm.Decode(code)
	if err != nil {
		return "", 4
	}
	if instruction.Op == arm64asm.ADRP {
		address &^= 0xfff
	}
	text := strings.TrimSpace(arm64asm.GNUSyntax(instruction))
	for _, argument := range instruction.Args {
		if offset, ok := argument.(arm64asm.PCRel); ok {
			text = withTarget(text, address+uint64(offset))
		}
	}
	return text, 4
}

func decodeARM(code []byte, address uint64) (string, int) {
	instruction, err := armasm.Decode(code, armasm.ModeARM)
	if err != nil {
		return "", 4
	}
	text := armasm.GNUSyntax(instruction)
	if offset, ok := instruction.Args[0].(armasm.PCRel); ok {
		const pipeline = 8
		text = withTarget(text, address+pipeline+uint64(offset))
	}
	return text, 4
}

// withTarget replaces a last operand such as ".+0x10" by the address that it means.
func withTarget(text string, target uint64) string {
	return fmt.Sprintf("%s%#x", text[:strings.LastIndexByte(text, ' ')+1], target)
}

// measureThumb only finds where instructions end, since armasm cannot decode Thumb.
func measureThumb(code []byte, _ uint64) (string, int) {
	if len(code) >= 2 && binary.LittleEndian.Uint16(code)>>11 >= 0b11101 {
		return "", 4
	}
	return "", 2
}
