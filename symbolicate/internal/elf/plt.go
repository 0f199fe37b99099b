package elf

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"math/bits"
	"slices"

	"tokay/symbolicate/internal/object"
)

// A stub jumps through a slot of the global offset table. Linkers order stubs and slots
// differently, so each stub's code is decoded to learn which slot is its own.
type stub struct{ address, size, slot uint64 }

// stubs names the stubs of the procedure linkage tables, as in "malloc@plt".
func (f *file) stubs(defined []object.Symbol) []object.Symbol {
	var stubs []stub
	for _, name := range []string{".plt", ".plt.sec", ".plt.got", ".iplt"} {
		if s := f.named(name); s.stored() {
			stubs = append(stubs, f.decodeStubs(s)...)
		}
	}
	if len(stubs) == 0 {
		return nil
	}
	targets := f.slotTargets(stubs, defined)
	var symbols []object.Symbol
	for _, s := range stubs {
		if name := targets[s.slot]; name != "" {
			symbols = append(symbols, object.Symbol{Address: s.address - f.base, Size: s.size, Name: name + "@plt"})
		}
	}
	return symbols
}

var indirectRelocation = map[elf.Machine]uint64{
	elf.EM_X86_64: uint64(elf.R_X86_64_IRELATIVE), elf.EM_AARCH64: uint64(elf.R_AARCH64_IRELATIVE),
}

// slotTargets returns the name of the function that the loader puts in each stub's slot.
func (f *file) slotTargets(stubs []stub, defined []object.Symbol) map[uint64]string {
	targets := map[uint64]string{}
	for _, s := range stubs {
		targets[s.slot] = ""
	}
	resolvers := map[uint64][]uint64{} // the slots that a function chooses the target of
	for _, name := range []string{".rela.plt", ".rel.plt", ".rela.dyn", ".rel.dyn"} {
		s := f.named(name)
		// Android's packed relocations have another type, and fill no stub's slot.
		if s == nil || s.kind >= elf.SHT_LOOS {
			continue
		}
		table, size, kindBits := f.symbolTable(f.linked(s)), 2*f.wordSize, 6*f.wordSize-16
		hasAddends := s.kind != elf.SHT_REL
		if hasAddends {
			size += f.wordSize
		}
		for rest := f.contents(s); uint64(len(rest)) >= size; rest = rest[size:] {
			slot, info := f.word(rest, 0), f.word(rest, 1)
			switch index := info >> kindBits; {
			case index == 0 && hasAddends && info != 0 && info == indirectRelocation[f.machine]:
				resolver := f.relative(f.word(rest, 2))
				resolvers[resolver] = append(resolvers[resolver], slot)
			case index != 0 && index < table.count():
				if known, wanted := targets[slot]; wanted && known == "" {
					targets[slot] = table.name(table.at(index))
				}
			}
		}
	}
	candidates := slices.DeleteFunc(slices.Clone(defined), func(s object.Symbol) bool { return resolvers[s.Address] == nil })
	known := object.NewTable(candidates, f.code)
	for resolver, slots := range resolvers {
		if s, found := known.At(resolver); found && s.Address == resolver {
			for _, slot := range slots {
				targets[slot] = s.Name
			}
		}
	}
	return targets
}

func (f *file) decodeStubs(s *section) []stub {
	switch code := f.contents(s); f.machine {
	case elf.EM_386, elf.EM_X86_64:
		return f.x86Stubs(s, code)
	case elf.EM_AARCH64:
		return wordStubs(s.address, code, arm64Slot)
	case elf.EM_ARM:
		return wordStubs(s.address, code, armSlot)
	case elf.EM_RISCV:
		return wordStubs(s.address, code, riscvSlot)
	}
	return nil
}

func (f *file) x86Stubs(s *section, code []byte) []stub {
	const jumpSize, endBranch = 6, "\xf3\x0f\x1e"
	size := uint64(16)
	if s.name == ".plt.got" && !bytes.HasPrefix(code, []byte(endBranch)) || s.entrySize == 8 {
		size = 8
	}
	var table uint64 // what position-independent 32-bit code keeps in EBX
	for _, name := range []string{".got", ".got.plt"} {
		if got := f.named(name); got != nil {
			table = got.address
		}
	}
	var stubs []stub
	for at := uint64(0); at+size <= uint64(len(code)); at += size {
		// The jump is the stub's first instruction with this opcode, at most a few in.
		entry := code[at : at+size]
		jump := max(bytes.Index(entry, []byte{0xff, 0x25}), bytes.Index(entry, []byte{0xff, 0xa3}))
		if entry[0] == 0xff {
			jump = 0
		}
		if jump < 0 || jump+jumpSize > len(entry) {
			continue
		}
		slot := uint64(int32(binary.LittleEndian.Uint32(entry[jump+2:])))
		switch {
		case entry[jump+1] == 0xa3:
			slot += table
		case f.machine == elf.EM_X86_64:
			slot += s.address + at + uint64(jump) + jumpSize
		}
		stubs = append(stubs, stub{s.address + at, size, slot})
	}
	return stubs
}

// wordStubs finds stubs among 32-bit instructions. Each reaches to the next, or to the end.
func wordStubs(address uint64, code []byte, decode func(address uint64, words []uint32) (slot uint64, length int)) []stub {
	words := make([]uint32, len(code)/4)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(code[4*i:])
	}
	const shortestStub = 3
	var stubs []stub
	for i := 0; i+shortestStub <= len(words); i++ {
		here := address + 4*uint64(i)
		if slot, length := decode(here, words[i:]); length > 0 {
			stubs = append(stubs, stub{address: here, slot: slot})
			i += length - 1
		}
	}
	end := address + uint64(len(code))
	for i := len(stubs) - 1; i >= 0; i-- {
		stubs[i].size, end = end-stubs[i].address, stubs[i].address
	}
	return stubs
}

// arm64Slot decodes "[bti c;] adrp x16, page; ldr x17, [x16, offset]".
func arm64Slot(address uint64, words []uint32) (slot uint64, length int) {
	const landingPad = 0xd503245f
	if words[0] == landingPad {
		address, words, length = address+4, words[1:], 1
	}
	if words[0]&0x9f00001f != 0x90000010 || words[1]&0xffc003ff != 0xf9400211 {
		return 0, 0
	}
	pages := int64(int32(words[0]<<8)>>13<<2) | int64(words[0]>>29&3)
	return address&^0xfff + uint64(pages<<12) + 8*uint64(words[1]>>10&0xfff), length + 2
}

// armSlot decodes "add ip, pc, a; add ip, ip, b; ...; ldr pc, [ip, c]!", and the long form
// "ldr ip, offset; add ip, ip, pc; ldr pc, [ip]; offset".
func armSlot(address uint64, words []uint32) (slot uint64, length int) {
	const operation, longest = 0xfffff000, 4
	if len(words) >= longest && words[0] == 0xe59fc004 && words[1] == 0xe08cc00f {
		return uint64(uint32(address) + 12 + words[3]), longest
	}
	target, add := uint32(address)+8, uint32(0xe28fc000)
	for i, word := range words[:min(len(words), longest)] {
		if i > 0 && word&operation == 0xe5bcf000 {
			return uint64(target + word&0xfff), i + 1
		}
		if word&operation != add {
			break
		}
		target += bits.RotateLeft32(word&0xff, -2*int(word>>8&0xf))
		add = 0xe28cc000
	}
	return 0, 0
}

// riscvSlot decodes "auipc t3, high; ld t3, low(t3)".
func riscvSlot(address uint64, words []uint32) (slot uint64, length int) {
	if words[0]&0xfff != 0xe17 || words[1]&0xf8fff != 0xe0e03 {
		return 0, 0
	}
	return address + uint64(int64(int32(words[0]&^0xfff))+int64(int32(words[1])>>20)), 2
}
