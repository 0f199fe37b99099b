package dwarf

import "slices"

// A span is the addresses from start up to, but not including, end.
type span struct{ start, end uint64 }

// within returns the bounds of those of some ascending addresses that lie in the span.
func (s span) within(addresses []uint64) (from, to int) {
	from, _ = slices.BinarySearch(addresses, s.start)
	if from == len(addresses) || addresses[from] >= s.end {
		return from, from
	}
	count, _ := slices.BinarySearch(addresses[from:], s.end)
	return from, from + count
}

// code returns the addresses that a unit covers.
func (u *unit) code() []span {
	u.load()
	if u.root[fieldRanges].present() || u.root[fieldHighPC].present() || !u.layouts.hasCode {
		return u.appendSpans(nil, &u.root)
	}
	// DWARF 2 has no way to say that a unit's code is in several pieces.
	var spans []span
	var e entry
	for w := u.walk(); w.next(); {
		w.read(&e)
		spans = u.appendSpans(spans, &e)
	}
	return spans
}

// linked returns the unit that went through the linker, and so has the addresses.
func (u *unit) linked() *unit {
	if u.skeleton != nil {
		return u.skeleton
	}
	return u
}

// address resolves a value, unless it is no address. One that cannot be read is all ones,
// as is that of code which the linker dropped.
func (u *unit) address(v value) (address uint64, isAddress bool) {
	switch v.form {
	case formAddr:
		return v.number, true
	case formAddrx, formAddrx1, formAddrx2, formAddrx3, formAddrx4, formGNUAddrIndex:
		return u.indexedAddress(v.number), true
	}
	return 0, false
}

func (u *unit) indexedAddress(index uint64) uint64 {
	linked := u.linked()
	if address, ok := linked.addr.item(linked.root[fieldAddrBase].number, index, u.addressSize); ok {
		return address
	}
	return allOnes(u.addressSize)
}

// isLive reports whether code that starts at an address was kept by the linker.
func (u *unit) isLive(start uint64) bool {
	return start >= u.linked().file.CodeStart && start < allOnes(u.addressSize)-1
}

func (u *unit) appendSpan(spans []span, start, end uint64) []span {
	if start < end && u.isLive(start) && len(spans) < maxSpans {
		return append(spans, span{start, end})
	}
	return spans
}

// appendSpans appends the code of an entry.
func (u *unit) appendSpans(spans []span, e *entry) []span {
	if list := e[fieldRanges]; list.present() {
		if u.version >= 5 {
			return u.appendRangeList(spans, list)
		}
		return u.appendRangePairs(spans, list.number)
	}
	start, hasStart := u.address(e[fieldLowPC])
	if !hasStart {
		return spans
	}
	end, isAddress := u.address(e[fieldHighPC])
	if !isAddress {
		end = start + e[fieldHighPC].number
	}
	return u.appendSpan(spans, start, end)
}

// A rangeBase is the address that the offsets of a range list count from.
type rangeBase struct {
	address uint64
	dropped bool
}

func (u *unit) firstBase() rangeBase {
	linked := u.linked()
	address, _ := linked.address(linked.root[fieldLowPC])
	return u.baseAt(address, address == 0)
}

// baseAt takes a base. Zero is a unit's way to ask for absolute addresses, but within a list
// it is what the linker made of a dropped function's address.
func (u *unit) baseAt(address uint64, absolute bool) rangeBase {
	return rangeBase{address, !absolute && !u.isLive(address)}
}

func (u *unit) appendOffsets(spans []span, base rangeBase, start, end uint64) []span {
	if base.dropped {
		return spans
	}
	return u.appendSpan(spans, base.address+start, base.address+end)
}

// appendRangePairs reads a list of .debug_ranges.
func (u *unit) appendRangePairs(spans []span, offset uint64) []span {
	if u.skeleton != nil {
		offset += u.skeleton.root[fieldSplitRangesBase].number
	}
	section := u.linked().ranges
	if !section.spend(0) {
		return spans
	}
	c, base := section.from(offset), u.firstBase()
	first := c.at
	for {
		start, end := c.uint(u.addressSize), c.uint(u.addressSize)
		switch {
		case start == 0 && end == 0 || c.failed:
			section.spend(c.at - first)
			return spans
		case start == allOnes(u.addressSize):
			// LLVM sets a base of zero to go back to absolute addresses.
			base = u.baseAt(end, end == 0)
		default:
			spans = u.appendOffsets(spans, base, start, end)
		}
	}
}

// The kinds of item in a list of .debug_rnglists.
const (
	rangeBaseIndex = 1 + iota
	rangeIndexes
	rangeIndexLength
	rangeOffsets
	rangeBaseAddress
	rangeAddresses
	rangeAddressLength
)

// appendRangeList reads a list of .debug_rnglists.
func (u *unit) appendRangeList(spans []span, list value) []span {
	offset, ok := list.number, true
	if list.form == formRnglistx {
		table := u.tableBase(fieldRngListsBase, 8)
		offset, ok = u.rngLists.item(table, list.number, u.offsetSize)
		offset += table
	}
	if !ok || !u.rngLists.spend(0) {
		return spans
	}
	c, base := u.rngLists.from(offset), u.firstBase()
	first := c.at
	for {
		switch c.byte() {
		case rangeBaseIndex:
			base = u.baseAt(u.indexedAddress(c.uleb()), false)
		case rangeIndexes:
			spans = u.appendSpan(spans, u.indexedAddress(c.uleb()), u.indexedAddress(c.uleb()))
		case rangeIndexLength:
			start := u.indexedAddress(c.uleb())
			spans = u.appendSpan(spans, start, start+c.uleb())
		case rangeOffsets:
			spans = u.appendOffsets(spans, base, c.uleb(), c.uleb())
		case rangeBaseAddress:
			base = u.baseAt(c.uint(u.addressSize), false)
		case rangeAddresses:
			spans = u.appendSpan(spans, c.uint(u.addressSize), c.uint(u.addressSize))
		case rangeAddressLength:
			start := c.uint(u.addressSize)
			spans = u.appendSpan(spans, start, start+c.uleb())
		default:
			u.rngLists.spend(c.at - first)
			return spans
		}
	}
}
