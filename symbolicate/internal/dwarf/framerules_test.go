package dwarf

import (
	"debug/elf"
	"encoding/binary"
	"slices"
	"testing"

	"tokay/internal/crash"
	"tokay/internal/model/unwind"
	"tokay/model"
)

// madeBinary is a library of some code and an .eh_frame, both at position 0. Every address follows a call.
type madeBinary struct {
	*FrameIndex
	code []byte
}

func (b madeBinary) Open(*model.Lib) unwind.Binary     { return b }
func (madeBinary) FollowsCall(uint64) bool             { return true }
func (madeBinary) FunctionStart(uint64) (uint64, bool) { return 0, false }
func (madeBinary) StartsThread(uint64) bool            { return false }

func (b madeBinary) Code(position, size uint64) []byte {
	rest := b.code[min(position, uint64(len(b.code))):]
	return rest[:min(size, uint64(len(rest)))]
}

const madeStackStart = 0x7000_0000

func wordsOf(values ...uint64) (words []byte) {
	for _, value := range values {
		words = binary.LittleEndian.AppendUint64(words, value)
	}
	return words
}

// unwindAt unwinds a sample whose other registers all point to the start of the stack.
func (b madeBinary) unwindAt(t *testing.T, isARM bool, pc uint64, stack []byte) (frames []unwind.Frame) {
	t.Helper()
	mask, pcIndex := uint64(0xff0fff), 8
	if isARM {
		mask, pcIndex = 1<<33-1, 32
	}
	registers := slices.Repeat([]uint64{madeStackStart}, 33)
	registers[pcIndex] = pc
	queue := unwind.NewQueue(t.Context(), b, func(_ int, found []unwind.Frame) { frames = slices.Clone(found) })
	queue.Add(0, &unwind.Sample{
		Registers: unwind.ArchOfPerfMask(mask).PerfRegisters(mask, wordsOf(registers...)),
		Stack:     stack,
		Mappings:  &oneMapping{End: 1 << 24, Library: &unwind.Library{}},
	})
	if bug := crash.Find(queue.Finish()); bug != nil {
		t.Fatal(bug.Report())
	}
	return frames
}

// tableFor returns an .eh_frame for x86-64, whose one entry covers 0x1000 to 0x1100 with some instructions.
func tableFor(instructions string) []byte {
	record := func(body string) string {
		return string(binary.LittleEndian.AppendUint32(nil, uint32(len(body)))) + body
	}
	common := record("\x00\x00\x00\x00\x01zR\x00\x01\x78\x10\x01\x03\x0c\x07\x08\x90\x01")
	back := string(binary.LittleEndian.AppendUint32(nil, uint32(len(common)+4)))
	return []byte(common + record(back+"\x00\x10\x00\x00\x00\x01\x00\x00\x00"+instructions))
}

func TestInstructionsLeadToTheCaller(t *testing.T) {
	// This is GNU ld's rule for the PLT: from the 11th byte of an entry on, one more word has been pushed.
	const plt = "\x0f\x0b\x77\x08\x80\x00\x3f\x1a\x3b\x2a\x33\x24\x22"
	stack := wordsOf(0x2000, 0x2001, 0x2002, madeStackStart+24)
	for _, c := range []struct {
		name, instructions string
		pc, caller         uint64
		stop               model.Stop
	}{
		{"PLT before the push", plt, 0x1016, 0x2000, model.StopNoTable},
		{"PLT after the push", plt, 0x101b, 0x2001, model.StopNoTable},
		{"before an advance", "\x44\x0e\x18", 0x1003, 0x2000, model.StopNoTable},
		{"after an advance", "\x44\x0e\x18", 0x1004, 0x2002, model.StopNoTable},
		{"a restored state", "\x0e\x10\x0a\x41\x0e\x08\x41\x0b", 0x1002, 0x2001, model.StopNoTable},
		{"a frame address in memory", "\x0f\x03\x77\x18\x06", 0x1000, 0x2002, model.StopNoTable},
		{"swap, minus and a branch", "\x16\x10\x0c\x13\x31\x0a\x03\x20\x16\x1c\x12\x28\x01\x00\x1f", 0x1000, 0x2002, model.StopNoTable},
		{"no return address", "\x07\x10", 0x1000, 0, model.StopAtEntry},
		{"a frame beyond the saved bytes", "\x0e\x40", 0x1000, 0, model.StopStackBytes},
		{"a caller outside all code", "\x0e\x20", 0x1000, 0, model.StopBadTable},
		{"an endless expression", "\x0f\x03\x2f\xfd\xff", 0x1000, 0, model.StopBadTable},
		{"an unknown instruction", "\x3f", 0x1000, 0, model.StopBadTable},
		{"no state to restore", "\x0b", 0x1000, 0, model.StopBadTable},
	} {
		index := IndexEHFrame(Loaded{Data: tableFor(c.instructions)}, Loaded{}, Machine{PointerSize: 8})
		want := []unwind.Frame{{Address: c.pc, Stop: c.stop}}
		if c.caller != 0 {
			want = []unwind.Frame{{Address: c.pc}, {Address: c.caller, Return: true, Stop: c.stop}}
		}
		if got := (madeBinary{FrameIndex: index}).unwindAt(t, false, c.pc, stack); !slices.Equal(got, want) {
			t.Errorf("%s: got %+v, want %+v", c.name, got, want)
		}
	}
}

func FuzzUnwind(f *testing.F) {
	stack := wordsOf(madeStackStart+16, 0x1010, 0x1020, 8, 0x1030)
	f.Add(tableFor("\x0f\x0b\x77\x08\x80\x00\x3f\x1a\x3b\x2a\x33\x24\x22"), []byte{}, []byte{}, stack, uint32(0x1016), false)
	for _, arch := range []string{"x86_64", "arm64"} {
		file, err := elf.Open("../../testdata/unwind/" + arch + "-lld")
		if err != nil {
			f.Fatal(err)
		}
		section := func(name string) []byte {
			data, _ := file.Section(name).Data()
			return data
		}
		for pc := uint32(0); pc < 0x200; pc += 0x44 {
			f.Add(section(".eh_frame"), section(".eh_frame_hdr"), section(".text"), stack, pc, arch == "arm64")
			f.Add(section(".eh_frame"), []byte{}, section(".text"), stack, pc+0x1100, arch == "arm64")
		}
		file.Close()
	}
	f.Fuzz(func(t *testing.T, table, header, code, stack []byte, pc uint32, isARM bool) {
		machine := Machine{PointerSize: 8}
		indexes := []*FrameIndex{
			IndexEHFrame(Loaded{Data: table}, Loaded{Data: header}, machine),
			IndexDebugFrame(Section{Data: table}, machine),
		}
		for _, index := range indexes {
			frames := madeBinary{index, code}.unwindAt(t, isARM, uint64(pc), stack)
			if len(frames) == 0 || len(frames) > len(stack)/8+2 {
				t.Fatalf("%d bytes of stack gave %d frames", len(stack), len(frames))
			}
		}
	})
}

// oneMapping is a process that holds one library.
type oneMapping unwind.Mapping

func (m *oneMapping) At(address uint64) *unwind.Mapping {
	if address < m.Start || address >= m.End {
		return nil
	}
	return (*unwind.Mapping)(m)
}

func (m *oneMapping) Highest() uint64 { return m.End - 1 }
