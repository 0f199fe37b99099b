package marker

import (
	"cmp"
	"slices"
)

// HasMessages reports whether a thread recorded any IPC message. It pairs no markers.
func (x *Index) HasMessages(thread int) bool {
	return slices.Contains(x.profile.Threads[thread].Markers.Types, ipcType)
}

// Messages returns the IPC markers of a thread: those that it sent in order of start, and those that it
// received in order of end. These are the times at which the thread dealt with them.
func (x *Index) Messages(thread int) (outgoing, incoming []Marker) {
	for _, m := range x.Markers(thread) {
		if x.schemaOf(&m).Name != ipcType {
			continue
		}
		id := rowID{m.Thread, m.last}
		at, _ := x.messages()[id].shownAt(id)
		if at < arrived {
			outgoing = append(outgoing, m)
		} else {
			incoming = append(incoming, m)
		}
	}
	slices.SortStableFunc(incoming, func(a, b Marker) int { return cmp.Compare(a.End, b.End) })
	return outgoing, incoming
}
