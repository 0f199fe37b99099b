package symbolicate

import (
	"cmp"
	"slices"

	"tokay/model"
	"tokay/symbolicate/internal/evidence"
	"tokay/symbolicate/internal/object"
)

// resolvedAddress is where a recorded address lies in a binary.
type resolvedAddress struct {
	address   uint64 // relative, and inside the call for a return address
	returnsTo uint64 // the return address itself, relative; 0 for any other address
	// known is unset if it takes headers that are not at hand, so that address is a guess.
	known bool
}

// layout is what address arithmetic needs to know of a binary.
type layout struct {
	base        uint64
	segments    []object.Segment
	fileOffsets bool // the segments' file offsets are the shipped binary's
	thumbBit    bool
}

func layoutOf(image object.Image, info object.Info) layout {
	return layout{image.Base(), image.Segments(), info.HasCode, evidence.IsARM32(info.Arch)}
}

// layoutWithoutHeaders serves a Breakpad file or a PDB. An executable that is not
// position-independent still betrays its base: it is mapped at its own offset.
func layoutWithoutHeaders(lib *model.Lib, info object.Info) layout {
	l := layout{thumbBit: evidence.IsARM32(info.Arch)}
	for _, mapping := range lib.Mappings {
		if mapping.Start == mapping.Offset {
			l.base = mapping.Start
		}
	}
	return l
}

// resolveAll resolves each of a library's addresses, and adds shift.
func resolveAll(lib *model.Lib, l layout, shift int64) []resolvedAddress {
	linked := l.holdsLinkTimeAddresses(lib.Addresses)
	resolved := make([]resolvedAddress, len(lib.Addresses))
	for i, a := range lib.Addresses {
		// From here on, a return address has had its one byte taken off.
		if a.Return && !a.SteppedBack {
			if l.thumbBit {
				a.Value &^= 1
			}
			if a.Value+a.Offset > 0 {
				a.Value--
			}
		}
		p := &resolved[i]
		p.address, p.known = l.relative(a, linked)
		p.address += uint64(shift)
		if a.Return && p.known {
			p.returnsTo = p.address + 1
			if l.thumbBit {
				p.returnsTo &^= 1 // other tools take their byte off an address that still has the Thumb bit
			}
		}
	}
	return resolved
}

func (l layout) relative(a model.Address, linked bool) (address uint64, known bool) {
	switch {
	case a.Space == model.FileOffset && l.fileOffsets:
		for _, segment := range l.segments {
			if into := a.Value + a.Offset - segment.FileOffset; into < segment.Size {
				return segment.Address + into, true
			}
		}
	case a.Space == model.Biased && a.Offset == l.base:
		return a.Value, true
	case a.Space == model.RelativeOrLinked && linked:
		return a.Value + a.Offset - l.base, true
	}
	return a.Value + a.Offset, a.Space != model.FileOffset
}

// holdsLinkTimeAddresses reports whether a processed profile's addresses include the base.
// It counts, so that a stray address does not decide for all.
func (l layout) holdsLinkTimeAddresses(addresses []model.Address) bool {
	balance := 0
	for _, a := range addresses {
		if a.Space != model.RelativeOrLinked || l.base == 0 {
			continue
		}
		if inCode(l.segments, a.Guess()-l.base) {
			balance++
		}
		if inCode(l.segments, a.Guess()) {
			balance--
		}
	}
	return balance > 0
}

func inCode(segments []object.Segment, address uint64) bool {
	return slices.ContainsFunc(segments, func(s object.Segment) bool { return address-s.Address < s.Size })
}

// bias is the user's offset in all: the one asked for, or else the one that the profile
// was exported with.
func (s *search) bias() int64 {
	if s.fix.HasBias() {
		return s.fix.Bias
	}
	return s.saved().Bias
}

// shift is the part of the bias that the profile's addresses do not include yet.
func (s *search) shift() int64 { return s.bias() - s.saved().Bias }

func (s *search) saved() *model.LibNames { return cmp.Or(s.lib.Saved, &model.LibNames{}) }

// resolveAddresses settles the addresses with the best headers among the files in use.
func (s *search) resolveAddresses() {
	if s.placesJITCode() {
		s.placeJITCode()
		return
	}
	for _, c := range slices.Backward(s.files) {
		if c.hasLayout() {
			s.inspect(c, func(_ object.Image, resolved []resolvedAddress) { s.resolved = resolved })
			break
		}
	}
	switch {
	case len(s.files) == 0:
		s.resolved = resolveAll(s.lib, layout{}, s.shift())
	case s.resolved == nil:
		s.resolved = resolveAll(s.lib, layoutWithoutHeaders(s.lib, s.files[0].info), s.shift())
	}
	if s.binary() == nil && len(s.files) > 0 && (s.files[0].chosen || s.fix.Bias != 0) {
		for i := range s.resolved {
			s.resolved[i].known = true // the user vouches for the guess
		}
	}
}

// appendWanted adds the addresses to look up: all that are known, or only some of them.
func (s *search) appendWanted(addresses []uint64, only []int32) []uint64 {
	for i, p := range s.resolved {
		if p.known && (only == nil || slices.Contains(only, int32(i))) {
			addresses = append(addresses, p.address)
		}
	}
	return addresses
}
