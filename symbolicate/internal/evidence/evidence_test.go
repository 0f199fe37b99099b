package evidence

import (
	"context"
	"encoding/hex"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"
	"golang.org/x/arch/x86/x86asm"
)

func textOf(arch string, address uint64, code []byte) *Text {
	return &Text{[]part{{address, code}}, decoders[family(arch)]}
}

// The encodings are those that llvm-mc gives.
func TestFollowsCall(t *testing.T) {
	for _, test := range []struct {
		arch, code, assembly string
		want                 bool
	}{
		{"x86_64", "e8 10 00 00 00", "call label", true},
		{"x86_64h", "41 ff d3", "call *%r11", true},
		{"x86_64", "ff 15 10 00 00 00", "call *16(%rip)", true},
		{"x86", "ff 14 85 00 10 00 00", "call *4096(,%eax,4)", true},
		{"x86_64", "0f 05", "syscall", true},
		{"x86_64", "e9 10 00 00 00", "jmp label", false},
		{"x86_64", "ff e0", "jmp *%rax", false},
		{"x86_64", "ff d0 90", "call *%rax; nop", false},
		{"x86_64", "ff 50", "half of call *8(%rax)", false},
		{"arm64", "04 00 00 94", "bl label", true},
		{"arm64e", "1f 09 3f d7", "blraa x8, sp", true},
		{"arm64e", "1f 0d 3f d6", "blrabz x8", true},
		{"arm64", "04 00 00 14", "b label", false},
		{"arm64", "c0 03 5f d6", "ret", false},
		{"arm64", "00 04 00 00 94", "a misaligned bl", false},
		{"arm", "02 00 00 eb", "bl label", true},
		{"arm", "02 00 00 1b", "blne label", true},
		{"arm", "02 00 00 fa", "blx label", true},
		{"armv7", "33 ff 2f e1", "blx r3", true},
		{"arm", "0f e0 a0 e1 13 ff 2f e1", "mov lr, pc; bx r3", true},
		{"arm", "02 00 00 ea", "b label", false},
		{"arm", "00 bf 00 f0 08 f8", "nop; bl label (Thumb)", true},
		{"arm", "00 f0 08 e8", "blx label (Thumb)", true},
		{"arm", "98 47", "blx r3 (Thumb)", true},
		{"arm", "00 f0 08 b8", "b.w label (Thumb)", false},
		{"arm", "70 47", "bx lr (Thumb)", false},
	} {
		code, _ := hex.DecodeString(strings.ReplaceAll(test.code, " ", ""))
		text, end := textOf(test.arch, 0x1000, code), 0x1000+uint64(len(code))
		if text.FollowsCall(end) != test.want {
			t.Errorf("%s %s: want %v", test.arch, test.assembly, test.want)
		}
		if text.FollowsCall(0x1000) || text.FollowsCall(end+4) {
			t.Errorf("%s %s: a call ends outside the code", test.arch, test.assembly)
		}
	}
}

func TestEveryIndirectX86CallAgreesWithTheDisassembler(t *testing.T) {
	for operand := range 1 << 16 {
		code := []byte{0xff, byte(operand >> 8), byte(operand), 1, 1, 1, 1}
		instruction, err := x86asm.Decode(code, 64)
		if err != nil || instruction.Op != x86asm.CALL {
			continue
		}
		if !endsInX86Call(code[:instruction.Len], 0) || endsInX86Call(code[:instruction.Len-1], 0) {
			t.Fatalf("% x (%v) is %d bytes long", code, instruction, instruction.Len)
		}
	}
}

func TestARM64AgreesWithTheDisassembler(t *testing.T) {
	random := rand.NewChaCha8([32]byte{})
	code := make([]byte, 4)
	for i := range 20_000 {
		_, _ = random.Read(code)
		if i%2 == 0 { // branches to registers are too rare to meet by chance
			code[0], code[1], code[2], code[3] = code[0]&0xe0, code[1]&3, code[2]|0x1f, 0xd6
		}
		instruction, err := arm64asm.Decode(code)
		want := slices.Contains([]arm64asm.Op{arm64asm.BL, arm64asm.BLR, arm64asm.SVC}, instruction.Op)
		if err == nil && endsInARM64Call(code, 4) != want {
			t.Fatalf("% x (%v): want %v", code, instruction, want)
		}
	}
}

func TestInstructionSet(t *testing.T) {
	arm, _ := hex.DecodeString("00482de90db0a0e1020000eb0088bde8") // push; mov; bl; pop
	thumb, _ := hex.DecodeString("80b56f4600f008f880bd00bf")
	got := []string{InstructionSet("arm", arm, 8), InstructionSet("armv7", thumb, 8), InstructionSet("x86_64h", thumb, 2)}
	if want := []string{"arm", "thumb", "x86_64"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// program returns x86 code with a call every gap bytes or so, and some of its return addresses.
func program(returns int, gap func() int) (*Text, []uint64) {
	const base = 0x20000
	var code []byte
	var addresses []uint64
	for call := range 2000 {
		code = append(append(code, slices.Repeat([]byte{0x90}, gap())...), 0xe8, 0, 0, 0, 0)
		if call%20 == 7 && len(addresses) < returns {
			addresses = append(addresses, base+uint64(len(code)))
		}
	}
	return textOf("x86", base, code), addresses
}

func shifted(addresses []uint64, by int64) []uint64 {
	addresses = slices.Clone(addresses)
	for i := range addresses {
		addresses[i] += uint64(by)
	}
	return addresses
}

func TestSuggestOffset(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	irregular := func() int { return random.IntN(60) }
	for _, test := range []struct {
		name      string
		returns   int
		gap       func() int
		off, want int64
	}{
		{"pages too high", 40, irregular, 0x400000, -0x400000},
		{"pages too low", 40, irregular, -0x3000, 0x3000},
		{"an odd distance", 40, irregular, 0x35, -0x35},
		{"few addresses suffice for pages", 6, irregular, 0x8000, -0x8000},
		{"but not for any distance", 6, irregular, 0x35, 0},
		{"two addresses prove nothing", 2, irregular, 0x8000, 0},
		{"repetitive code fits many offsets", 40, func() int { return 11 }, 0x35, 0},
	} {
		text, returns := program(test.returns, test.gap)
		if got := text.SuggestOffset(t.Context(), shifted(returns, test.off)); got != test.want {
			t.Errorf("%s: got %#x, want %#x", test.name, got, test.want)
		}
	}

	text, returns := program(40, irregular)
	returns[len(returns)/2]++ // a stray, and the very address that the search slides
	if got := text.SuggestOffset(t.Context(), shifted(returns, 0x1234)); got != -0x1234 {
		t.Errorf("with a stray address: got %#x", got)
	}
	for range 10 {
		other, _ := program(0, irregular)
		if got := other.SuggestOffset(t.Context(), returns); got != 0 {
			t.Errorf("another program fits at %#x", got)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if got := text.SuggestOffset(cancelled, shifted(returns, 0x1234)); got != 0 {
		t.Errorf("a cancelled search found %#x", got)
	}
}
