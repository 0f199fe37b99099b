package macho

import "tokay/symbolicate/internal/gotable"

// isGo reports whether the file holds a Go program, and so Go's table of functions.
func (h *header) isGo() bool {
	table := h.section("__gopclntab")
	return table != nil && table.offset != 0 && table.size > 0
}

func (f *file) goBinary() *gotable.Binary {
	binary := &gotable.Binary{Base: f.base, Symbols: f.table()}
	binary.Entry, _ = f.entry()
	if text := f.section("__text"); text != nil {
		binary.Text = text.address - f.base
	}
	for _, s := range f.sections {
		if !s.isCode() {
			data := gotable.Section{Name: s.name, Address: s.address, Data: f.contents(&s)}
			binary.Sections = append(binary.Sections, data)
		}
	}
	return binary
}
