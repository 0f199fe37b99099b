package perfdata

import (
	"math/bits"
	"testing"

	"tokay/internal/model/unwind"
	"tokay/model"
)

// oneBinary has the build ID "12345678". Its code below 0x100 has no caller, and the rest has the return
// address on top of the stack.
type oneBinary struct{ stackPointer uint8 }

func (b oneBinary) Open(lib *model.Lib) unwind.Binary {
	if lib.CodeID != "3132333435363738" {
		return nil
	}
	return b
}

func (b oneBinary) RowAt(position uint64) *unwind.Row {
	row := &unwind.Row{CFA: unwind.Rule{Kind: unwind.InRegister, Register: b.stackPointer, Offset: 16}}
	row.Return = unwind.Rule{Kind: unwind.AtOffset, Offset: -16}
	if position < 0x100 {
		row.Return = unwind.Rule{Kind: unwind.Undefined}
	}
	return row
}

func (oneBinary) FunctionStart(uint64) (uint64, bool) { return 0, false }
func (oneBinary) StartsThread(uint64) bool            { return false }
func (oneBinary) FollowsCall(uint64) bool             { return true }
func (oneBinary) Code(uint64, uint64) []byte          { return nil }

// withStackBytes returns a recording of one sample in the kernel. sp and pc are places among its registers.
func withStackBytes(registers uint64, sp, pc int) *writer {
	const kernel, abi64 = 0xffffffff9a000000, 2
	e := clockEvent
	e.fields = fieldUserRegisters | fieldUserStack
	e.registers = registers
	w := newWriter(e)
	values := make([]uint64, bits.OnesCount64(registers))
	values[sp] = 0x7ff000
	values[pc] = 0x1300
	stack := []uint64{0x1200, 0, 0x1050, 0, 0, 0, 0, 0}
	w.rawSample(at{2, 5, 5}, 0, modeKernel, kernel+8, []uint64{2, contextKernel, kernel + 8}, abi64, values, 64, stack, 48)
	w.mmapKernel(kernel, 0x1000, kernel, "[kernel.kallsyms]_text")
	w.exec(at{1, 5, 5}, "a")
	w.mmap(at{1, 5, 5}, 0x1000, 0x1000, 0, "/bin/a")
	w.buildID(modeUser, []byte("12345678"), "/bin/a")
	return w
}

func TestUnwindingKnowsLaterMappingsAndBuildIDs(t *testing.T) {
	for binary, w := range map[oneBinary]*writer{
		{stackPointer: 7}:  withStackBytes(0xff0fff, 7, 8),  // x86-64
		{stackPointer: 31}: withStackBytes(1<<33-1, 31, 32), // arm64
	} {
		for _, data := range [][]byte{w.file(), w.compressed(recordCompressed).file()} {
			wantListing(t, mustRead(t, data, Options{}), "5/5 a: a+300 [kernel.kallsyms]+8 1")
			wantListing(t, mustRead(t, data, Options{Binaries: binary}), "5/5 a: a+50 a+200 a+300 [kernel.kallsyms]+8 1")
		}
	}
}
