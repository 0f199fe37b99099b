package dwarf

import "tokay/model"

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

// findScopes returns a match for each of some ascending addresses.
func (u *unit) findScopes(addresses []uint64) []match {
	type openScope struct {
		*scope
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
			candidate.caller = open[len(open)-1].scope
			candidate.depth = candidate.caller.depth + 1
			candidate.calledAt = position{e[fieldCallFile].number, int32(e[fieldCallLine].number)}
		}
		spans = u.appendSpans(spans[:0], &e)
		w.inside, w.outside = nowhere, treeDepth
		if kept := u.claim(candidate, spans, addresses, matches); kept != nil {
			open, w.outside = append(open, openScope{kept, treeDepth}), nowhere
		}
		if len(open) > 0 {
			w.inside = open[0].treeDepth
		}
	}
	return matches
}

// claim makes a scope the innermost of those addresses in its spans that were its caller's,
// and returns it, or nil if there were none. Of functions that were folded into one, the
// first thus wins, as its lines do. In assembly they are aliases, and as in other tools the
// last wins.
func (u *unit) claim(s scope, spans []span, addresses []uint64, matches []match) *scope {
	const languageAssembly = 0x8001
	overrides := s.caller == nil && u.root[fieldLanguage].number == languageAssembly
	var kept *scope
	for _, part := range spans {
		from, to := part.within(addresses)
		for i := from; i < to; i++ {
			if matches[i].scope != s.caller && !overrides || s.depth > maxInlineDepth {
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
