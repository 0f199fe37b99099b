package elf

import (
	"debug/elf"
	"slices"
)

// sectionsFromSegments stands in for section headers that were stripped, with what the loader
// itself uses: the code, the exported symbols and the unwind tables.
func (h *headers) sectionsFromSegments() []section {
	tags := h.dynamicTags()
	names, symbols := h.loadedAt(tags[elf.DT_STRTAB]), h.loadedAt(tags[elf.DT_SYMTAB])
	names.kind, names.size = elf.SHT_STRTAB, min(names.size, tags[elf.DT_STRSZ])
	symbols.kind, symbols.size = elf.SHT_DYNSYM, min(symbols.size, h.symbolCount(tags)*h.symbolSize())
	sections := []section{names, symbols} // symbols.link is 0, and so means names
	for _, s := range h.segments {
		whole := section{kind: elf.SHT_PROGBITS, address: s.address, offset: s.offset, size: s.fileSize}
		switch {
		case s.executable():
			whole.flags = elf.SHF_ALLOC | elf.SHF_EXECINSTR
		case s.kind == elf.PT_ARM_EXIDX && h.machine == elf.EM_ARM:
			whole.name = ".ARM.exidx"
		case s.kind == elf.PT_GNU_EH_FRAME:
			whole = h.framesFromHeader(s)
		default:
			continue
		}
		sections = append(sections, whole)
	}
	return sections
}

// loadedAt returns a section from a link-time address to the end of its segment.
func (h *headers) loadedAt(address uint64) section {
	for _, s := range h.segments {
		if within := address - s.address; s.kind == elf.PT_LOAD && within < s.fileSize && address != 0 {
			return section{kind: elf.SHT_PROGBITS, address: address, offset: s.offset + within, size: s.fileSize - within}
		}
	}
	return section{}
}

func (h *headers) dynamicTags() map[elf.DynTag]uint64 {
	tags := map[elf.DynTag]uint64{}
	if s := h.segment(elf.PT_DYNAMIC); s != nil {
		for pair := range slices.Chunk(h.fetch(s.offset, s.fileSize), 2*int(h.wordSize)) {
			if uint64(len(pair)) < 2*h.wordSize || h.word(pair, 0) == uint64(elf.DT_NULL) {
				break
			}
			tags[elf.DynTag(h.word(pair, 0))] = h.word(pair, 1)
		}
	}
	return tags
}

// symbolCount learns the length of the symbol table from a hash table over it.
func (h *headers) symbolCount(tags map[elf.DynTag]uint64) uint64 {
	if table := h.contents(new(h.loadedAt(tags[elf.DT_HASH]))); len(table) >= 8 {
		return uint64(h.order.Uint32(table[4:]))
	}
	const headerSize = 16
	table := h.contents(new(h.loadedAt(tags[elf.DT_GNU_HASH])))
	if len(table) < headerSize {
		return 0
	}
	number := func(at uint64) uint64 { return uint64(h.order.Uint32(table[at:])) }
	firstHashed, buckets := number(4), headerSize+number(8)*h.wordSize
	chains := buckets + 4*number(0)
	var last uint64
	for at := buckets; at < chains && chains <= uint64(len(table)); at += 4 {
		last = max(last, number(at))
	}
	// The last chain ends at the last symbol, with its lowest bit set.
	for ; last >= firstHashed && chains+4*(last-firstHashed+1) <= uint64(len(table)); last++ {
		if number(chains+4*(last-firstHashed))&1 != 0 {
			return last + 1
		}
	}
	return 0
}

// framesFromHeader finds .eh_frame by the pointer at the start of .eh_frame_hdr.
func (h *headers) framesFromHeader(s segment) section {
	const relativeInt32 = 0x1b // the one encoding that linkers use
	header := h.fetch(s.offset, 8)
	if header == nil || header[1] != relativeInt32 {
		return section{}
	}
	frames := h.loadedAt(s.address + 4 + uint64(int32(h.order.Uint32(header[4:]))))
	frames.name = ".eh_frame"
	return frames
}
