package elf

import (
	"debug/elf"
	"slices"

	"tokay/symbolicate/internal/gotable"
)

// isGo reports whether the file holds a Go program, and so Go's table of functions.
func (h *headers) isGo() bool {
	return slices.ContainsFunc(h.sections, func(s section) bool {
		return s.stored() && (gotable.IsTableSection(s.name) || s.name == ".go.buildinfo")
	})
}

func (f *file) goBinary() *gotable.Binary {
	binary := &gotable.Binary{Base: f.base, Entry: f.relative(f.entry), Symbols: f.functions().Table}
	if text := f.named(".text"); text != nil {
		binary.Text = text.address - f.base
	}
	for _, s := range f.sections {
		if s.flags&elf.SHF_ALLOC != 0 && !s.executable() && s.stored() {
			data := gotable.Section{Name: s.name, Address: s.address, Data: f.contents(&s)}
			binary.Sections = append(binary.Sections, data)
		}
	}
	return binary
}
