package model

import (
	"slices"

	"tokay/internal/model/intern"
)

// addressKey tells a library's addresses apart. An address that the file names in several ways
// counts once for each way.
type addressKey struct {
	lib     LibID
	naming  int32 // the number of its chain of calls, or 0 if it has no name
	address Address
}

// naming is a chain of calls: its last call, and the number of the chain before that.
type naming struct {
	outer int32
	call  Call
}

// addressIndex holds the first frame of each address. Keys that differ only in the address's
// value share a map, since a map of plain numbers is much smaller and quicker.
type addressIndex struct {
	groups map[addressKey]map[uint64]FrameID

	// Neighbouring frames are mostly in one library, so the last group is kept at hand.
	lastKey   addressKey
	lastGroup map[uint64]FrameID
}

// groupOf returns the frames, by the address's value, of all keys that otherwise equal this one.
func (x *addressIndex) groupOf(key addressKey) map[uint64]FrameID {
	key.address.Value = 0
	if x.lastGroup != nil && key == x.lastKey {
		return x.lastGroup
	}
	group := x.groups[key]
	if group == nil {
		group = map[uint64]FrameID{}
		x.groups[key] = group
	}
	x.lastKey = key
	x.lastGroup = group
	return group
}

// AddressFrame returns the index of a frame that is an address in a library. The frame's line and
// column are ignored, because they come with the address's names.
func (b *Builder) AddressFrame(frame Frame, lib LibID, address Address) FrameID {
	id := b.addressFrame(frame, addressKey{lib: lib, address: address})
	if b.profile.Libs[lib].Saved != nil {
		b.profile.Libs[lib].locateRest()
	}
	return id
}

// NamedAddressFrame is AddressFrame for an address that the file itself says something about.
// The location becomes part of the library's Saved names, which a symbol file can replace.
func (b *Builder) NamedAddressFrame(frame Frame, lib LibID, address Address, location Location) FrameID {
	library := &b.profile.Libs[lib]
	if library.Saved == nil {
		library.Saved = &LibNames{}
		library.locateRest()
	}
	id := b.addressFrame(frame, addressKey{lib: lib, naming: b.namingOf(location.Calls), address: address})
	if len(library.Saved.Locations) < len(library.Addresses) {
		library.Saved.Locations = append(library.Saved.Locations, location)
	}
	return id
}

// namingOf gives each distinct chain of calls a number from 1 on.
func (b *Builder) namingOf(calls []Call) int32 {
	number := int32(0)
	for _, call := range calls {
		chain := naming{outer: number, call: call}
		number = b.namings[chain]
		if number == 0 {
			number = int32(len(b.namings) + 1)
			b.namings[chain] = number
		}
	}
	return number
}

func (b *Builder) addressFrame(frame Frame, key addressKey) FrameID {
	frame.Func = None
	frame.Lib = key.lib
	frame.Line = 0
	frame.Column = 0
	group := b.addresses.groupOf(key)
	first, found := group[key.address.Value]
	if !found {
		lib := &b.profile.Libs[key.lib]
		frame.Address = int32(len(lib.Addresses))
		lib.Addresses = append(lib.Addresses, key.address)
		return intern.Index(group, key.address.Value, &b.profile.Frames, frame)
	}
	// Nearly every address has just one frame, so the large map of all frames is seldom needed.
	frame.Address = b.profile.Frames[first].Address
	if frame == b.profile.Frames[first] {
		return first
	}
	return intern.Index(b.frames, frame, &b.profile.Frames, frame)
}

// locateRest gives the addresses that Saved does not cover yet a location without a name.
func (l *Lib) locateRest() {
	for _, address := range l.Addresses[len(l.Saved.Locations):] {
		l.Saved.Locations = append(l.Saved.Locations, Location{Address: address.Guess()})
	}
}

// saysNothing reports whether the names add nothing to the addresses themselves.
func (n *LibNames) saysNothing() bool {
	if n.Settled || n.ForcedFile != "" || n.Bias != 0 {
		return false
	}
	return !slices.ContainsFunc(n.Locations, func(l Location) bool { return l.HasFunc || l.Calls != nil })
}
