package elf

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"math"
	"slices"
	"sort"
	"sync"

	"golang.org/x/sync/errgroup"

	"tokay/model"
	"tokay/symbolicate/internal/dwarf"
	"tokay/symbolicate/internal/object"
)

// A file is an open binary or debug file. It is an object.Unwindable.
type file struct {
	*headers
	source   object.Source
	identity object.Info
	base     uint64
	code     []object.Segment // the executable sections, ascending
	// codeStart is the link-time address of the first of them. It lies before the base if that is within the section.
	codeStart uint64
	// usesGoTable is set for a Go program without DWARF.
	usesGoTable bool

	tables    func() unwindTables
	functions func() functions
	// These find the unwind rules in .eh_frame and in .debug_frame.
	ehRules, debugRules func() *dwarf.FrameIndex
}

// Open reads a file's headers. The result is an object.Image.
func Open(source object.Source) (object.File, error) {
	h, err := parse(source.Data)
	if err != nil {
		return nil, err
	}
	first := h.segment(elf.PT_LOAD)
	switch {
	case h.kind == elf.ET_CORE:
		return nil, errors.New("the ELF file is a core dump")
	case first == nil && h.isKernelModule():
		return nil, errModuleLayout
	case first == nil:
		return nil, errors.New("the ELF file is not a linked program or library")
	}
	f := &file{headers: h, source: source, identity: h.info(), base: first.address, codeStart: math.MaxUint64}
	if len(h.sections) == 0 {
		h.sections = h.sectionsFromSegments()
	}
	if source.Origin != "" {
		origin, found := h.symbolValue(source.Origin)
		if !found {
			return nil, object.UnknownOrigin(source.Origin)
		}
		f.base = origin
	}
	for _, s := range h.sections {
		part, exists := f.fromBase(s.address, s.size, s.offset)
		if exists && s.executable() && s.size > 0 {
			f.code = append(f.code, part)
			f.codeStart = min(f.codeStart, s.address)
		}
	}
	slices.SortFunc(f.code, func(a, b object.Segment) int { return cmp.Compare(a.Address, b.Address) })
	f.usesGoTable = h.isGo() && !h.hasDWARF()
	f.tables = sync.OnceValue(f.readUnwindTables)
	f.functions = sync.OnceValue(f.readFunctions)
	f.ehRules = sync.OnceValue(f.indexEHFrame)
	f.debugRules = sync.OnceValue(f.indexDebugFrame)
	return f, nil
}

func parse(data []byte) (*headers, error) {
	return readHeaders(func(offset, size uint64) []byte { return slice(data, offset, size) })
}

func (f *file) Info() object.Info { return f.identity }

func (f *file) Base() uint64 { return f.base }

func (f *file) Lookup(ctx context.Context, addresses []uint64) (object.Answer, error) {
	if f.usesGoTable {
		return f.goBinary().Lookup(ctx, addresses)
	}
	var background errgroup.Group
	background.Go(func() error {
		return object.Guard(func() error { f.functions(); return nil })
	})
	var debug []model.Location
	var problems []string
	err := object.Guard(func() (err error) {
		debug, problems, err = f.lookupDWARF(ctx, addresses)
		return err
	})
	if err = cmp.Or(background.Wait(), err); err != nil {
		return object.Answer{}, err
	}
	known := f.functions()
	answer, err := known.Answer(ctx, addresses, debug)
	answer.Problems = slices.Concat(problems, known.problems)
	return answer, err
}

func (f *file) Segments() []object.Segment {
	var segments []object.Segment
	for _, s := range f.segments {
		part, exists := f.fromBase(s.address, s.size, s.offset)
		if exists && s.executable() {
			segments = append(segments, part)
		}
	}
	return segments
}

func (f *file) Code(address, size uint64) []byte {
	for _, s := range f.Segments() {
		if within := address - s.Address; within < s.Size && f.identity.HasCode {
			return f.fetch(s.FileOffset+within, min(size, s.Size-within))
		}
	}
	return nil
}

// codeAround returns the executable section that holds an address.
func (f *file) codeAround(address uint64) (object.Segment, bool) {
	i := sort.Search(len(f.code), func(i int) bool { return f.code[i].Address > address }) - 1
	if i < 0 || address-f.code[i].Address >= f.code[i].Size {
		return object.Segment{}, false
	}
	return f.code[i], true
}

// relative turns a pointer to code into an address. ARM and MIPS keep the instruction set in
// its lowest bit.
func (f *file) relative(pointer uint64) uint64 {
	if f.machine == elf.EM_ARM || f.machine == elf.EM_MIPS {
		pointer &^= 1
	}
	return pointer - f.base
}
