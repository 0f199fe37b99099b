package symbolicate

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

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
	// StartsThread tells, for each of Lib.Addresses, whether it lies in a function that has
	// no caller. It is nil if neither a file nor a name can tell.
	StartsThread []bool
	// FollowsNoCall marks the return addresses among Lib.Addresses that follow no call.
	// It is nil without the binary.
	FollowsNoCall []bool
}

// Health reads the files in use again. It is empty, not an error, if there are none.
func (r *Result) Health(ctx context.Context) (*Health, error) {
	health := &Health{StartsThread: r.namedThreadEntries()}
	files := newShelf(ctx)
	defer files.close()
	for _, file := range r.images {
		if err := files.inspect(file, func(image object.Image) { health.add(image, file.info, r.places) }); err != nil {
			return nil, fmt.Errorf("%s: %w", file.path, locate.Cause(err))
		}
	}
	return health, ctx.Err()
}

// add takes in the binary or its debug file, which keeps the .debug_frame that was stripped.
func (h *Health) add(image object.Image, info object.Info, places []place) {
	unwind := image.Unwind()
	h.TextBytes = cmp.Or(h.TextBytes, unwind.Text)
	h.EHFrame, h.DebugFrame = max(h.EHFrame, unwind.EHFrame), max(h.DebugFrame, unwind.DebugFrame)
	h.ExIdx, h.PData, h.Compact = max(h.ExIdx, unwind.ExIdx), max(h.PData, unwind.PData), max(h.Compact, unwind.Compact)
	for i, p := range places {
		h.StartsThread[i] = h.StartsThread[i] || p.known && image.StartsThread(p.address)
	}
	h.HasCode = h.HasCode || info.HasCode
	if text := evidence.TextOf(image, info.Arch); text != nil {
		h.Evidence = evidenceOf(text, places)
		h.FollowsNoCall = make([]bool, len(places))
		for i, p := range places {
			h.FollowsNoCall[i] = p.returnsTo != 0 && !text.FollowsCall(p.returnsTo)
		}
	}
}

// threadEntries are where each system starts a thread, without leading underscores. Some
// have a caller, which frame-pointer unwinders do not reach.
var threadEntries = map[string]bool{
	"start": true, "start_main": true, "libc_start_main": true, "libc_start_main_impl": true, "libc_init": true,
	"clone": true, "clone3": true, "GI___clone": true, "GI___clone3": true, "bionic_clone": true,
	"start_thread": true, "thread_start": true, "pthread_start": true, "start_wqthread": true, "dyld_start": true,
	"RtlUserThreadStart": true, "BaseThreadInitThunk": true, "LdrInitializeThunk": true,
}

func (r *Result) namedThreadEntries() []bool {
	if r.lib == nil {
		return nil
	}
	names := cmp.Or(r.Names, r.lib.Saved)
	if names == nil {
		return nil
	}
	entries := make([]bool, len(names.Locations))
	for i, location := range names.Locations {
		if len(location.Calls) > 0 {
			name, _, _ := strings.Cut(location.Calls[0].Name, "(")
			entries[i] = threadEntries[strings.TrimLeft(name, "_")]
		}
	}
	return entries
}

// ErrNoCode means that the library's binary is not at hand, though its symbols may be.
var ErrNoCode = errors.New("the library's binary was not found, and symbol files hold no code")

// Code is a run of machine code.
type Code struct {
	Arch    string // "x86", "x86_64", "arm", "thumb", "arm64", or another that Tokay cannot decode
	Address uint64 // of the first byte, relative to the library's base
	Bytes   []byte
}

// Code reads up to size bytes of the binary in use, from a function's start.
func (r *Result) Code(address, size uint64) (*Code, error) {
	if len(r.images) == 0 || !r.images[0].info.HasCode {
		return nil, ErrNoCode
	}
	binary := r.images[0]
	files := newShelf(context.Background())
	defer files.close()
	code := &Code{Address: address}
	if err := files.inspect(binary, func(image object.Image) { code.Bytes = bytes.Clone(image.Code(address, size)) }); err != nil {
		return nil, fmt.Errorf("%s: %w", binary.path, locate.Cause(err))
	}
	if len(code.Bytes) == 0 {
		return nil, fmt.Errorf("%s has no code at %#x", binary.path, address)
	}
	code.Arch = evidence.InstructionSet(binary.info.Arch, code.Bytes, address)
	return code, nil
}
