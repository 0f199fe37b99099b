package gecko

import "tokay/model"

// addressKey tells a library's addresses apart. One that a processed profile names in
// several ways counts once for each.
type addressKey struct {
	lib     model.LibID
	naming  int32
	address model.Address
}

// addressFrames holds the first frame of each address. Keys that differ only in their value
// share a map, since one of plain numbers is much smaller and quicker.
type addressFrames struct {
	groups  map[addressKey]map[uint64]model.FrameID
	lastKey addressKey // neighbouring frames are mostly in one library
	last    map[uint64]model.FrameID
}

// beside returns the frames, by value, of the keys that otherwise equal this one.
func (a *addressFrames) beside(key addressKey) map[uint64]model.FrameID {
	if key.address.Value = 0; a.last != nil && key == a.lastKey {
		return a.last
	}
	if a.lastKey, a.last = key, a.groups[key]; a.last == nil {
		a.last = map[uint64]model.FrameID{}
		a.groups[key] = a.last
	}
	return a.last
}
