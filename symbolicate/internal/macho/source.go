package macho

import (
	"context"

	"tokay/internal/symbolicate/sources"
	"tokay/model"
	"tokay/symbolicate/internal/object"
)

func (f *file) SourceRecord(ctx context.Context, address uint64, path string) sources.Record {
	if f.info.Detail == object.DebugInfo {
		return f.dwarf().SourceRecord(ctx, f.base+address, path)
	}
	for _, job := range f.dealToObjects([]uint64{address}, make([]model.Location, 1)) {
		for candidate := range f.objects(job.path) {
			fitting := candidate.translate(job.requests)
			if len(fitting) > 0 {
				return candidate.dwarf().SourceRecord(ctx, fitting[0].inObject, path)
			}
		}
	}
	return sources.Record{}
}
