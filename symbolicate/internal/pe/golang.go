package pe

import (
	"bytes"

	"tokay/symbolicate/internal/gotable"
)

// isGo reports whether the file holds a Go program, and so Go's table of functions. No section is
// named after that table, but the linker puts a mark near the start of the data.
func (f *file) isGo() bool {
	const mark, reach = "\xff Go buildinf:", 64 << 10
	data, _ := f.sectionNamed(".data")
	return bytes.Contains(data.Slice(0, reach), []byte(mark))
}

func (f *file) goBinary() *gotable.Binary {
	binary := &gotable.Binary{Base: f.base, Entry: f.codeAddress(f.entry), Symbols: f.table()}
	_, binary.Text = f.sectionNamed(".text")
	for _, s := range f.sections {
		if !s.code {
			data := gotable.Section{Name: s.name, Address: f.base + s.address, Data: f.data.Slice(s.offset, s.fileSize)}
			binary.Sections = append(binary.Sections, data)
		}
	}
	return binary
}
