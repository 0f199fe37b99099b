package unwind

// siteKey is an address in a library's file.
type siteKey struct {
	position uint64
	isReturn bool
}

// inside returns a position in the instruction that is running. A call may be the last one of its function,
// so the address that it returns to may lie in another.
func (k siteKey) inside() uint64 {
	if k.isReturn {
		return k.position - 1
	}
	return k.position
}

// site is all that unwinding needs to know of one address. It is worked out once, and never changes.
type site struct {
	row         *Row // nil if no table covers the address
	followsCall bool // only set for a return address
	// code is set only if there is no row.
	code codeFacts
}

// siteCache holds the sites that one walker has met lately, so that most frames take no lock and no map.
type siteCache [1 << siteCacheBits]struct {
	library *Library
	key     siteKey
	site    *site
}

const siteCacheBits = 13

// siteAt returns nil if the library has no binary.
func (w *walker) siteAt(library *Library, key siteKey) *site {
	const goldenRatio = 0x9e3779b97f4a7c15 // Multiplying by it spreads near numbers over the top bits.
	slot := &w.recent[key.position*goldenRatio>>(64-siteCacheBits)]
	if slot.library != library || slot.key != key {
		slot.library = library
		slot.key = key
		slot.site = w.sharedSiteAt(library, key)
	}
	return slot.site
}

func (w *walker) sharedSiteAt(library *Library, key siteKey) *site {
	binary := library.open(w.binaries)
	if binary == nil {
		return nil
	}
	known, found := library.sites.Load(key)
	if !found {
		known, _ = library.sites.LoadOrStore(key, w.arch.examine(binary, key))
	}
	return known.(*site)
}

func (a *Arch) examine(binary Binary, key siteKey) *site {
	row := binary.RowAt(key.inside())
	isPlain := row != nil && !row.Signal
	if isPlain && (!key.isReturn || binary.FollowsCall(key.position)) {
		return &site{row: row, followsCall: key.isReturn}
	}
	// Not every C library has a table for this code, and that of arm64's vDSO leaves out most registers.
	if a.atSignalReturn(binary, key.position, false) || !key.isReturn && a.atSignalReturn(binary, key.position, true) {
		return &site{row: a.signalRow()}
	}
	if row != nil {
		return &site{row: row}
	}
	return &site{code: a.examineCode(binary, key), followsCall: key.isReturn && binary.FollowsCall(key.position)}
}
