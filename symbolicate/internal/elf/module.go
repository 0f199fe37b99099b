package elf

import (
	"debug/elf"
	"errors"
	"slices"
	"strings"
)

var errModuleLayout = errors.New("the kernel module's code does not start with .text, so its addresses are unknown")

// isKernelModule reports whether the file is a module of Linux, which the kernel links as it loads it.
func (h *headers) isKernelModule() bool { return h.kind == elf.ET_REL && h.named(".modinfo") != nil }

// reduceToModuleText makes a kernel module look like a library that has only .text and a symbol table.
// The kernel puts the first section of code at the module's start. Where the others go depends on its
// version, and the debug information means nothing until it is relocated.
func (h *headers) reduceToModuleText() {
	first := slices.IndexFunc(h.sections, func(s section) bool {
		return s.executable() && s.size > 0 && !strings.HasPrefix(s.name, ".init")
	})
	if first < 0 || h.sections[first].name != ".text" {
		return
	}
	for i := range h.sections {
		s := &h.sections[i]
		if i != first && s.name != ".modinfo" {
			s.name = ""
			s.flags &^= elf.SHF_EXECINSTR
		}
	}
	text := h.sections[first]
	h.segments = []segment{{kind: elf.PT_LOAD, flags: elf.PF_X, offset: text.offset, size: text.size}}
}

// isInOtherSection reports whether a kernel module's symbol counts from another section than .text.
func (f *file) isInOtherSection(s symbol) bool {
	return f.kind == elf.ET_REL && (int(s.section) >= len(f.sections) || !f.sections[s.section].executable())
}
