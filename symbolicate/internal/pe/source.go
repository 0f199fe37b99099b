package pe

import (
	"context"

	"tokay/internal/symbolicate/sources"
	"tokay/symbolicate/internal/dwarf"
)

func (f *file) SourceRecord(ctx context.Context, address uint64, path string) sources.Record {
	debug := dwarf.File{Section: f.debugSection, CodeStart: f.base}
	return debug.SourceRecord(ctx, f.base+address, path)
}
