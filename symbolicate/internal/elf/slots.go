package elf

import (
	"debug/elf"
	"strings"

	"tokay/symbolicate/internal/object"
)

// Slots describes entries of the global offset table on x86-64. Rust, and C built with -fno-plt, call through them.
func (f *file) Slots(addresses []uint64) map[uint64]object.Slot {
	if f.machine != elf.EM_X86_64 {
		return nil
	}
	slots := map[uint64]object.Slot{}
	// A slot without a relocation, or with a packed one, holds its target already.
	if got := f.named(".got"); got.stored() {
		contents := f.contents(got)
		for _, address := range addresses {
			word := slice(contents, f.base+address-got.address, f.wordSize)
			if uint64(len(word)) == f.wordSize {
				slots[address] = object.Slot{Target: f.relative(f.word(word, 0))}
			}
		}
	}
	for _, name := range []string{".rela.dyn", ".rela.plt"} {
		// Android's packed relocations have another type.
		if s := f.named(name); s.stored() && s.kind < elf.SHT_LOOS && len(slots) > 0 {
			f.relocateSlots(s, slots)
		}
	}
	return slots
}

func (f *file) relocateSlots(relocations *section, slots map[uint64]object.Slot) {
	symbols := f.symbolTable(f.linked(relocations))
	size := 3 * f.wordSize
	kindBits := 6*f.wordSize - 16
	for rest := f.contents(relocations); uint64(len(rest)) >= size; rest = rest[size:] {
		address := f.word(rest, 0) - f.base
		if _, wanted := slots[address]; !wanted {
			continue
		}
		index := f.word(rest, 1) >> kindBits
		kind := elf.R_X86_64(f.word(rest, 1) & (1<<kindBits - 1))
		switch {
		case index > 0 && index < symbols.count():
			slots[address] = object.Slot{Name: strings.Clone(symbols.name(symbols.at(index)))}
		case kind == elf.R_X86_64_RELATIVE || kind == elf.R_X86_64_IRELATIVE:
			slots[address] = object.Slot{Target: f.relative(f.word(rest, 2))}
		default:
			// It holds no address, but for example the place of a thread's variable.
			delete(slots, address)
		}
	}
}
