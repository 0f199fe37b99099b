// Package pe reads Windows binaries: their IDs, exports and function tables, and the COFF
// symbols and DWARF that MinGW leaves in them.
//
// The format is defined by Microsoft's "PE Format" specification.
package pe

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"sync"

	"tokay/model"
	"tokay/symbolicate/internal/dwarf"
	"tokay/symbolicate/internal/le"
	"tokay/symbolicate/internal/object"
)

// Identify reads the headers and the debug directory.
func Identify(r io.ReaderAt, _ int64) ([]object.Info, error) {
	_, info, err := identify(r)
	if err != nil {
		return nil, err
	}
	return []object.Info{info}, nil
}

func identify(source io.ReaderAt) (*header, object.Info, error) {
	r := &reader{ReaderAt: source}
	h, err := readHeader(r)
	if err != nil {
		return nil, object.Info{}, cmp.Or(r.err, err)
	}
	info := h.identify(r)
	return h, info, r.err
}

type file struct {
	*header
	info  object.Info
	data  le.Bytes
	table func() *object.Table
}

// Open reads the headers. The result is an object.Image.
func Open(source object.Source) (object.File, error) {
	h, info, err := identify(bytes.NewReader(source.Data))
	if err != nil {
		return nil, err
	}
	f := &file{header: h, info: info, data: source.Data}
	f.table = sync.OnceValue(f.readTable)
	return f, nil
}

func (f *file) Info() object.Info { return f.info }

func (f *file) Lookup(ctx context.Context, addresses []uint64) (object.Answer, error) {
	if f.info.Detail != object.DebugInfo && f.isGo() {
		return f.goBinary().Lookup(ctx, addresses)
	}
	debug, problems, err := f.lookupDebugInfo(ctx, addresses)
	if err != nil {
		return object.Answer{}, err
	}
	answer, err := f.table().Answer(ctx, addresses, debug)
	answer.Problems = problems
	if f.info.Detail <= object.Exports {
		f.noteGuessedEnds(&answer)
	}
	if !f.listsFunctions() {
		doubtEnds(&answer)
	}
	return answer, err
}

func (f *file) lookupDebugInfo(ctx context.Context, addresses []uint64) ([]model.Location, []string, error) {
	if f.info.Detail != object.DebugInfo {
		return nil, nil, nil
	}
	debug := dwarf.File{Section: f.debugSection, CodeStart: f.base}
	return debug.LookupRelative(ctx, f.base, addresses)
}

// noteGuessedEnds marks the addresses behind a start that has no unwind entry. Other functions
// without one may lie between: any on 32-bit x86, and those that call nothing elsewhere.
func (f *file) noteGuessedEnds(answer *object.Answer) {
	for i, l := range answer.Locations {
		symbol, _ := f.table().At(l.Address)
		hasLine := len(l.Calls) > 0 && l.Calls[0].Line != 0
		if symbol.EndIsGuessed && symbol.Address != l.Address && !hasLine {
			answer.SetNote(i, object.Note{EndIsGuessed: true})
		}
	}
}

// listsFunctions is false for a stripped 32-bit x86 binary, in which any number of
// functions lie between one known start and the next.
func (f *file) listsFunctions() bool {
	frames, _ := f.ehFrameSection()
	return f.machine != machineX86 || f.info.Detail > object.Exports || frames != nil
}

// doubtEnds keeps the names of exports, with a warning, but groups no addresses without a name.
func doubtEnds(answer *object.Answer) {
	for i, l := range answer.Locations {
		if len(l.Calls) == 0 {
			answer.Locations[i] = model.Location{Address: l.Address}
		} else {
			answer.Problems = []string{
				"A 32-bit x86 binary does not say where functions end, " +
					"so an export's name may also cover the functions behind it.",
			}
		}
	}
}

func (f *file) debugSection(name string) dwarf.Section {
	if packed, _ := f.sectionNamed(".zdebug_" + name); packed != nil {
		return dwarf.ZDebug(packed)
	}
	data, _ := f.sectionNamed(".debug_" + name)
	return dwarf.Section{Data: data}
}

func (f *file) sectionNamed(name string) (data le.Bytes, address uint64) {
	for _, s := range f.sections {
		if s.name == name {
			return f.data.Slice(s.offset, s.fileSize), s.address
		}
	}
	return nil, 0
}

// at returns at most size bytes of the image.
func (f *file) at(address, size uint64) le.Bytes {
	return f.data.Slice(f.stored(address, size))
}

func (f *file) Base() uint64 { return f.base }

func (f *file) Segments() (code []object.Segment) {
	for _, s := range f.sections {
		if s.code {
			code = append(code, object.Segment{Address: s.address, Size: s.size, FileOffset: s.offset})
		}
	}
	return code
}

func (f *file) Code(address, size uint64) []byte {
	if !f.sectionAt(address).code {
		return nil
	}
	return f.at(address, size)
}

// StartsThread is never true of a library, whose entry point the loader calls.
func (f *file) StartsThread(address uint64) bool {
	const longestStartup = 128
	entry := f.codeAddress(f.entry)
	if f.isLibrary || !f.listsFunctions() && address-entry >= longestStartup {
		return false
	}
	function, found := f.table().At(address)
	return found && function.Address == entry
}

// codeAddress drops the bit that marks Thumb code.
func (f *file) codeAddress(address uint64) uint64 {
	if f.machine == machineARM {
		return address &^ 1
	}
	return address
}
