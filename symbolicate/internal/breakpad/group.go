package breakpad

import (
	"math"

	"tokay/model"
)

// group is a symbol with the asked addresses that it holds, in ascending order.
type group struct {
	symbol
	locations []*model.Location
	damaged   int // how many of its records could not be read
}

// group sorts ascending addresses by the symbol that holds them.
func (x *index) group(locations []model.Location) (groups []group) {
	walk := walk{functions: x.functions, publics: x.publics}
	byOffset := map[int]int{}
	for i := range locations {
		owner, found := walk.owner(locations[i].Address)
		if !found {
			continue
		}
		at, known := byOffset[owner.offset]
		if !known {
			at, byOffset[owner.offset] = len(groups), len(groups)
			groups = append(groups, group{symbol: owner})
		}
		groups[at].locations = append(groups[at].locations, &locations[i])
	}
	return groups
}

// walk goes through the symbols in the order of their addresses.
//
// Of nested FUNCs the inner one counts, and of several records at one address the first.
// A PUBLIC reaches to the next symbol, unless it starts inside a FUNC: then it only
// repeats or labels that function, and says nothing of the gap behind it.
type walk struct {
	functions, publics []symbol // those not yet reached
	open               []symbol // FUNCs that may hold the current address, outermost first
	public             *symbol  // the PUBLIC in force
}

func (w *walk) owner(address uint64) (symbol, bool) {
	for len(w.functions)+len(w.publics) > 0 && w.nextStart() <= address {
		w.step()
	}
	if w.inFunction(address) {
		return w.open[len(w.open)-1], true
	}
	if w.public != nil {
		return *w.public, true
	}
	return symbol{}, false
}

func firstStart(list []symbol) uint64 {
	if len(list) == 0 {
		return math.MaxUint64
	}
	return list[0].start
}

func (w *walk) nextStart() uint64 {
	return min(firstStart(w.functions), firstStart(w.publics))
}

func (w *walk) step() {
	start := w.nextStart()
	inside := w.inFunction(start)
	if len(w.functions) > 0 && w.functions[0].start == start {
		next := w.functions[0]
		w.functions, w.public = w.functions[1:], nil
		if top := len(w.open) - 1; inside && w.open[top].start == start {
			w.open = append(w.open[:top], next, w.open[top])
		} else {
			w.open = append(w.open, next)
		}
		return
	}
	if !inside && (w.public == nil || w.public.start != start) {
		w.public = &w.publics[0]
	}
	w.publics = w.publics[1:]
}

// inFunction drops the functions that have ended by an address, and reports whether any is left.
func (w *walk) inFunction(address uint64) bool {
	for len(w.open) > 0 && w.open[len(w.open)-1].end <= address {
		w.open = w.open[:len(w.open)-1]
	}
	return len(w.open) > 0
}
