package unwind

// siteKey is an address in a library's file.
type siteKey struct {
	position uint64
	isReturn bool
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
	const longestSignalReturn = 9
	// Not every C library has a table for this code, and that of arm64's vDSO leaves out most registers.
	if a.returnsFromSignal(binary.Code(key.position, longestSignalReturn)) {
		return &site{row: a.signalRow()}
	}
	// A call may be the last instruction of its function, so the rules are those of the call itself.
	inside := key.position
	if key.isReturn {
		inside--
	}
	found := &site{row: binary.RowAt(inside)}
	isSignal := found.row != nil && found.row.Signal
	if key.isReturn && !isSignal {
		found.followsCall = binary.FollowsCall(key.position)
	}
	if found.row == nil {
		found.code = a.examineCode(binary, key.position, inside)
	}
	return found
}
