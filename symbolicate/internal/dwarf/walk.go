package dwarf

import "math"

// A walker visits the entries of a unit that have code, and skips all others.
type walker struct {
	unit *unit
	c    cursor

	// Inlined calls are visited only within the entry at depth inside, and then not within
	// the entry at depth outside.
	inside, outside int

	layout   *abbrev // of the current entry
	position int
	depth    int // of the entry at the cursor
	lowest   int // the least depth that was passed on the way to the current entry
}

// nowhere is a depth that no entry lies within.
const nowhere = math.MaxInt

func (u *unit) walk() *walker {
	return &walker{unit: u, c: u.cursor(uint64(u.firstEntry)), inside: nowhere, outside: nowhere}
}

// next moves to the next entry, which the caller must then read.
func (w *walker) next() bool {
	c, layouts := &w.c, w.unit.layouts
	depth, lowest := w.depth, w.depth
	// Most of a lookup's own time goes to this loop, so it keeps its place in a register.
	data, at := c.data, c.at
	for at < len(data) {
		position, code := at, uint64(data[at])
		if at++; code >= 0x80 {
			c.at = position
			code = c.uleb()
			at = c.at
		}
		if code == 0 {
			depth--
			lowest = min(lowest, depth)
			continue
		}
		layout := layouts.find(code)
		if layout == nil {
			c.failed = true
			break
		}
		if layout.role == roleFunction || layout.role == roleInlined && lowest > w.inside && lowest <= w.outside {
			c.at, w.layout, w.position, w.depth, w.lowest = at, layout, position, depth, lowest
			return true
		}
		if at += int(layout.fixedSize); len(layout.steps) > 0 {
			at = w.skipSteps(layout.steps, at)
		}
		if layout.hasChildren {
			depth++
		}
	}
	if c.failed || at > len(data) {
		w.unit.problems.addAt(damagedUnit, w.unit.offset)
	}
	return false
}

// skipSteps returns the end of an entry, which is past the end of the unit if it is cut short.
func (w *walker) skipSteps(steps []step, at int) int {
	data := w.c.data
	for _, s := range steps {
		switch {
		case at >= len(data):
			return len(data) + 1
		case s.size == sizeLEB && data[at] < 0x80:
			at++
		case s.size == sizeLEBData && data[at] < 0x80:
			at += 1 + int(data[at])
		default:
			w.c.at = at
			w.unit.read(&w.c, s.form)
			at = w.c.at
		}
		at += int(s.fixedSize)
	}
	return at
}

// read decodes the current entry and returns its depth in the tree.
func (w *walker) read(into *entry) int {
	w.layout.read(&w.c, w.unit.encoding, into)
	depth := w.depth
	if w.layout.hasChildren {
		w.depth++
	}
	return depth
}
