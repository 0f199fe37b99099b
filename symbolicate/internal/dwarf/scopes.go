package dwarf

import "tokay/model"

// A walker visits the entries of a unit that have code, and skips all others.
type walker struct {
	unit *unit
	c    cursor
	// inlinedBelow hides inlined calls unless they lie deeper in the tree than this.
	inlinedBelow int

	layout   *abbrev // of the current entry
	position int
	depth    int // of the entry after the current one
	lowest   int // the least depth that was passed on the way to the current entry
}

const never = int(^uint(0) >> 1)

func (u *unit) walk() *walker {
	return &walker{unit: u, c: u.cursor(uint64(u.firstEntry)), inlinedBelow: never}
}

// next moves to the next entry, which the caller must then read.
func (w *walker) next() bool {
	c, layouts, e := &w.c, w.unit.layouts, w.unit.encoding
	depth, lowest := w.depth, w.depth
	for c.more() {
		position := c.at
		code := uint64(c.data[position])
		if code < 0x80 {
			c.at++
		} else {
			code = c.uleb()
		}
		if code == 0 {
			depth--
			lowest = min(lowest, depth)
			continue
		}
		layout := layouts.find(code)
		if layout == nil {
			c.fail()
			break
		}
		if layout.role == roleFunction || layout.role == roleInlined && lowest > w.inlinedBelow {
			w.layout, w.position, w.depth, w.lowest = layout, position, depth, lowest
			return true
		}
		layout.skip(c, e)
		if layout.hasChildren {
			depth++
		}
	}
	if c.failed || c.at > len(c.data) {
		w.unit.problems.addAt(damagedUnit, w.unit.offset)
	}
	return false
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

// A scope is a function or an inlined call that holds a wanted address.
type scope struct {
	caller   *scope // nil for a function
	depth    int    // how many callers there are
	offset   uint64 // of its entry
	calledAt position

	named bool
	call  model.Call
}

// A match is the innermost scope of an address, and the part of the function that holds it.
type match struct {
	scope *scope
	part  span
}

// maxInlineDepth is several times what the deepest template code reaches.
const maxInlineDepth = 1024

// findScopes returns a match for each of some ascending addresses.
func (u *unit) findScopes(addresses []uint64) []match {
	type openScope struct {
		*scope    // nil for a function that holds no address
		treeDepth int
	}
	var (
		matches = make([]match, len(addresses))
		open    []openScope // around the current entry, innermost last
		e       entry
		spans   []span
	)
	for w := u.walk(); w.next() && u.ctx.Err() == nil; {
		treeDepth := w.read(&e)
		for len(open) > 0 && open[len(open)-1].treeDepth >= w.lowest {
			open = open[:len(open)-1]
		}
		candidate := scope{offset: uint64(w.position)}
		if w.layout.role == roleInlined {
			if len(open) == 0 || open[len(open)-1].scope == nil {
				continue
			}
			candidate.caller = open[len(open)-1].scope
			candidate.depth = candidate.caller.depth + 1
			candidate.calledAt = position{e[fieldCallFile].number, int32(e[fieldCallLine].number)}
		}
		spans = u.appendSpans(spans[:0], &e)
		open = append(open, openScope{candidate.claim(spans, addresses, matches), treeDepth})
		w.inlinedBelow = never
		for _, outer := range open[:min(len(open), maxInlineDepth)] {
			if outer.scope != nil {
				w.inlinedBelow = outer.treeDepth
				break
			}
		}
	}
	return matches
}

// claim makes a scope the innermost of those addresses in its spans that were its caller's,
// and returns it, or nil if there were none. Of functions that were folded into one, the
// first thus wins, as its lines do.
func (s scope) claim(spans []span, addresses []uint64, matches []match) *scope {
	var kept *scope
	for _, part := range spans {
		from, to := part.within(addresses)
		for i := from; i < to; i++ {
			if matches[i].scope != s.caller || s.depth > maxInlineDepth {
				continue
			}
			if kept == nil {
				kept = new(s)
			}
			matches[i].scope = kept
			if s.caller == nil {
				matches[i].part = part
			}
		}
	}
	return kept
}
