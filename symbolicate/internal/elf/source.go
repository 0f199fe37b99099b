package elf

import (
	"context"
	"encoding/hex"

	"tokay/internal/symbolicate/sources"
	"tokay/symbolicate/internal/dwarf"
)

func (f *file) SourceRecord(ctx context.Context, address uint64, path string) sources.Record {
	if !f.hasDWARF() || len(f.code) == 0 {
		return sources.Record{}
	}
	debug := f.dwarf("")
	debug.CodeStart = f.codeStart
	debug.Supplement = f.supplement
	return debug.SourceRecord(ctx, f.base+address, path)
}

// supplement returns the file that dwz moved shared entries to, or nil.
func (f *file) supplement() *dwarf.File {
	path, id := f.supplementLink()
	for candidate := range f.find(path, hex.EncodeToString(id)) {
		if candidate.isSupplement(id) {
			return candidate.dwarf("")
		}
	}
	return nil
}
