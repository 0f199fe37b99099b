package symbolicate

import (
	"cmp"
	"context"
	"fmt"

	"tokay/symbolicate/internal/evidence"
	"tokay/symbolicate/internal/locate"
	"tokay/symbolicate/internal/object"
)

// Health is what a library's files say about the stacks that pass through it.
type Health struct {
	// HasCode is set if the binary was at hand. Without it Evidence is empty.
	HasCode bool
	// TextBytes is the size of the code. The rest are the bytes of it that each table covers.
	TextBytes, EHFrame, DebugFrame, ExIdx, PData, Compact uint64

	Evidence Evidence
	// StartsThread tells, for each of Lib.Addresses, whether the files say that it lies in a
	// function with no caller. It is nil if the library has neither a file nor saved names.
	StartsThread []bool
}

// Health reads the files in use again. It is empty, not an error, if there are none.
func (r *Result) Health(ctx context.Context) (*Health, error) {
	health := &Health{}
	if r.lib != nil && cmp.Or(r.Names, r.lib.Saved) != nil {
		health.StartsThread = make([]bool, len(r.lib.Addresses))
	}
	files := newOpenFiles(ctx)
	defer files.close()
	for _, file := range r.images {
		if file.info.Format == object.JITDump { // It has no unwind tables to measure.
			continue
		}
		err := files.inspect(file, func(image object.Image) { health.add(image, file.info, r.resolved) })
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file.path, locate.Cause(err))
		}
	}
	return health, ctx.Err()
}

// add takes in the binary or its debug file, which keeps the .debug_frame that was stripped.
func (h *Health) add(image object.Image, info object.Info, resolved []resolvedAddress) {
	unwind := image.Unwind()
	h.TextBytes = cmp.Or(h.TextBytes, unwind.Text)
	h.EHFrame = max(h.EHFrame, unwind.EHFrame)
	h.DebugFrame = max(h.DebugFrame, unwind.DebugFrame)
	h.ExIdx = max(h.ExIdx, unwind.ExIdx)
	h.PData = max(h.PData, unwind.PData)
	h.Compact = max(h.Compact, unwind.Compact)
	for i, p := range resolved {
		h.StartsThread[i] = h.StartsThread[i] || p.known && image.StartsThread(p.address)
	}
	h.HasCode = h.HasCode || info.HasCode
	if text := evidence.TextOf(image, info.Arch); text != nil {
		h.Evidence = evidenceOf(image, text, resolved)
	}
}
