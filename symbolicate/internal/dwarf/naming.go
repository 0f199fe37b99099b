package dwarf

import (
	"tokay/model"
	"tokay/symbolicate/internal/names"
)

// nameCall names the function at a position by its linkage name, which alone is qualified,
// unless that is absent or less readable than the short one.
func (u *unit) nameCall(position uint64) model.Call {
	call := u.names.Call(u.inherited(position, fieldLinkageName))
	if call.Name != "" && !names.Hidden(call.Name) && !names.Mangled(call.Name) {
		return call
	}
	short := u.names.Call(u.inherited(position, fieldName))
	if short.Name == "" {
		return call
	}
	if call.RawName != "" {
		short.RawName = call.RawName
	}
	return short
}

// inherited returns a string of the function at a position, which may be on its abstract
// instance or on its declaration.
func (u *unit) inherited(position uint64, f field) string {
	var e entry
	for links := 0; links < maxLinks && u != nil && u.readEntry(position, &e); links++ {
		if e[f].present() {
			return u.text(e[f], u.data)
		}
		if e[fieldOrigin].present() {
			u, position = u.follow(e[fieldOrigin])
		} else {
			u, position = u.follow(e[fieldSpecification])
		}
	}
	return ""
}
