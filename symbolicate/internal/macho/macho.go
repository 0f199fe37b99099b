// Package macho reads the binaries of macOS, thin or fat, their dSYM files, the object
// files that their debug maps point at, and the libraries in a dyld shared cache.
//
// The format is defined by Apple's headers mach-o/loader.h, fat.h, nlist.h and stab.h.
package macho

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"tokay/model"
	"tokay/symbolicate/internal/dwarf"
	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
)

// Identify reads each slice's load commands. It leaves out the slices that cannot be read,
// such as those for PowerPC.
func Identify(r io.ReaderAt, size int64) (infos []object.Info, err error) {
	slices, err := readSlices(r, size)
	for i, s := range slices {
		h, problem := readHeader(r, s)
		if err = cmp.Or(err, problem); problem == nil {
			infos = append(infos, h.identify(i))
		}
	}
	if infos == nil {
		return nil, cmp.Or(err, errors.New("the fat file has no slices"))
	}
	return infos, nil
}

type file struct {
	*header
	info   object.Info
	data   le.Bytes // of the slice; in a cache, of the file that holds the linker's tables
	finder object.Finder

	// These are set for a library in a dyld shared cache.
	cache       *cache
	movedLocals symbolTable
	problems    []string

	table    func() *object.Table
	ehFrames func() []dwarf.Frame
	debugMap func() []mappedFunction
}

// Open reads one slice's load commands. The result is an object.Image.
func Open(source object.Source) (object.File, error) {
	slices, err := readSlices(bytes.NewReader(source.Data), int64(len(source.Data)))
	if err != nil {
		return nil, err
	}
	if source.Slice < 0 || source.Slice >= len(slices) {
		return nil, fmt.Errorf("the file has no slice %d", source.Slice)
	}
	s := slices[source.Slice]
	f, err := openThin(le.Bytes(source.Data).Slice(s.offset, s.size))
	if err != nil {
		return nil, err
	}
	f.info.Slice, f.finder = source.Slice, source.Finder
	return f, nil
}

func openThin(data le.Bytes) (*file, error) {
	h, err := readHeader(bytes.NewReader(data), slice{0, uint64(len(data))})
	if err != nil {
		return nil, err
	}
	f := &file{header: h, info: h.identify(0), data: data}
	f.table = sync.OnceValue(f.readTable)
	f.ehFrames = sync.OnceValue(f.readEHFrames)
	f.debugMap = sync.OnceValue(f.readDebugMap)
	return f, nil
}

func (f *file) Info() object.Info { return f.info }

func (f *file) Lookup(ctx context.Context, addresses []uint64) (object.Answer, error) {
	if f.isGo() && f.info.Detail != object.DebugInfo {
		return f.goBinary().Lookup(ctx, addresses)
	}
	debug, problems, err := f.lookupDebugInfo(ctx, addresses)
	if err != nil {
		return object.Answer{}, err
	}
	answer, err := f.table().Answer(ctx, addresses, debug)
	answer.Problems = slices.Concat(problems, f.problems)
	return answer, err
}

func (f *file) lookupDebugInfo(ctx context.Context, addresses []uint64) ([]model.Location, []string, error) {
	if f.info.Detail == object.DebugInfo {
		return f.dwarf().LookupRelative(ctx, f.base, addresses)
	}
	return f.lookupInObjects(ctx, addresses)
}

func (f *file) dwarf() *dwarf.File {
	debug := &dwarf.File{Section: f.debugSection}
	if code := f.Segments(); len(code) > 0 {
		debug.CodeStart = f.base + code[0].Address
	}
	return debug
}

func (f *file) debugSection(name string) dwarf.Section {
	if packed := f.contents(f.section("__zdebug_" + name)); packed != nil {
		return dwarf.ZDebug(packed)
	}
	return dwarf.Section{Data: f.contents(f.section("__debug_" + name))}
}

// contents returns nothing for a section that a dSYM file lists without holding it.
func (f *file) contents(s *section) le.Bytes {
	if s == nil || s.offset == 0 {
		return nil
	}
	if f.cache != nil {
		return f.cache.bytesAt(s.address, s.size)
	}
	return f.data.Slice(s.offset, s.size)
}

func (f *file) Base() uint64 { return f.base }

func (f *file) Segments() (code []object.Segment) {
	for _, s := range f.sections {
		if s.isCode() && s.size > 0 && s.address >= f.base {
			code = append(code, object.Segment{Address: s.address - f.base, Size: s.size, FileOffset: s.offset})
		}
	}
	return code
}

func (f *file) Code(address, size uint64) []byte {
	for _, s := range f.sections {
		if f.info.HasCode && s.isCode() && s.holds(f.base+address) {
			return f.contents(&s).Slice(f.base+address-s.address, size)
		}
	}
	return nil
}

func (f *file) StartsThread(address uint64) bool {
	function, found := f.table().At(address)
	if entry, hasEntry := f.entry(); found && hasEntry && function.Address == entry {
		return true
	}
	for _, frame := range f.ehFrames() {
		if frame.Outermost && f.base+address-frame.Start < frame.Size {
			return true
		}
	}
	return false
}
