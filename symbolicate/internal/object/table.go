package object

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"tokay/symbolicate/internal/names"
)

// Symbol is a function, or with no name just the place where one starts.
type Symbol struct {
	Address uint64
	Size    uint64 // 0 if unknown
	Name    string // mangled; it may point into the file, since results get a copy
	Binding Binding
	// IsLabel marks a symbol that does not say whether it is a function or a place inside one.
	IsLabel bool
	// IsPart marks code that belongs to the function of the same name that starts elsewhere.
	IsPart bool
	// EndIsGuessed is set by NewTable if Size is only the distance to whatever is known to come next.
	EndIsGuessed bool
	// File is the source file of a local symbol. It counts from 1 in Table.Files, and is 0 if unknown.
	File int32
}

// Binding is who can see a symbol, which helps to choose among aliases.
type Binding uint8

// The bindings, best first.
const (
	Global Binding = iota
	Weak
	Local
)

func (s Symbol) end() uint64 { return s.Address + min(s.Size, math.MaxUint64-s.Address) }

// Table finds the function around an address.
type Table struct {
	// Files are the names of the source files that symbols refer to. They may point into the file.
	Files []string

	symbols []Symbol // one for each address, ascending, and all sized
	spans   []span
}

// A span gives the addresses up to the next span to one symbol, or with -1 to none.
type span struct {
	start  uint64
	symbol int
}

// NewTable takes over a list of symbols and bare function starts, in any order. One without
// a size ends with a sized start at its address, at the next start, or with its section of
// code; if it lies in none, it is dropped. A symbol inside another one interrupts it.
func NewTable(symbols []Symbol, code []Segment) *Table {
	slices.SortFunc(symbols, func(a, b Symbol) int { return cmp.Compare(a.Address, b.Address) })
	code = slices.SortedFunc(slices.Values(code), func(a, b Segment) int { return cmp.Compare(a.Address, b.Address) })
	t := &Table{symbols: withoutInnerLabels(mergeAliases(symbols))}
	t.spans = make([]span, 0, 2*len(t.symbols))
	var open []int // the symbols around the current address, innermost last
	for i := range t.symbols {
		s := &t.symbols[i]
		open = t.closeUpTo(open, s.Address)
		limit := sectionEnd(code, s.Address)
		if len(open) > 0 {
			outer := t.symbols[open[len(open)-1]]
			if s.Name == "" && outer.Name != "" {
				continue
			}
			limit = outer.end()
		}
		if s.Size == 0 {
			if i+1 < len(t.symbols) {
				limit = min(limit, t.symbols[i+1].Address)
			}
			s.Size = limit - s.Address
			s.EndIsGuessed = true
		}
		t.spans = append(t.spans, span{s.Address, i})
		open = append(open, i)
	}
	t.closeUpTo(open, math.MaxUint64)
	return t
}

// closeUpTo ends the open symbols that do not reach past an address, and returns the rest.
func (t *Table) closeUpTo(open []int, address uint64) []int {
	for len(open) > 0 {
		end := t.symbols[open[len(open)-1]].end()
		if end > address {
			break
		}
		open = open[:len(open)-1]
		resumed := span{max(end, t.spans[len(t.spans)-1].start), -1}
		if len(open) > 0 {
			resumed.symbol = open[len(open)-1]
		}
		t.spans = append(t.spans, resumed)
	}
	return open
}

// sectionEnd returns the end of the section around an address, or the address if there is none.
func sectionEnd(code []Segment, address uint64) uint64 {
	i := sort.Search(len(code), func(i int) bool { return code[i].Address > address }) - 1
	if i < 0 {
		return address
	}
	return max(address, code[i].Address+code[i].Size)
}

// mergeAliases leaves one symbol at each address: the best name, with the best known size.
func mergeAliases(sorted []Symbol) []Symbol {
	merged := sorted[:0]
	for _, s := range sorted {
		if len(merged) == 0 || merged[len(merged)-1].Address != s.Address {
			merged = append(merged, s)
			continue
		}
		best := &merged[len(merged)-1]
		if betterAlias(s, *best) {
			s, *best = *best, s
		}
		if best.Size == 0 || s.Name != "" {
			best.Size = max(best.Size, s.Size)
		}
	}
	return merged
}

// withoutInnerLabels drops the labels that lie inside a named function. Past the start of a function
// of unknown size, that is taken to be true of a local label, unless it comes from another source file.
func withoutInnerLabels(sorted []Symbol) []Symbol {
	kept := sorted[:0]
	var coveredUpTo uint64
	var unsized Symbol // the previous symbol, if it is a function with a name and no size
	for _, s := range sorted {
		followsOwner := unsized.Name != "" && s.Binding == Local && (unsized.File == 0 || unsized.File == s.File)
		if s.IsLabel && (s.Address < coveredUpTo || followsOwner && s.Size == 0) {
			continue
		}
		unsized = Symbol{}
		if s.Name != "" {
			coveredUpTo = max(coveredUpTo, s.end())
		}
		if s.Size == 0 && !s.IsLabel {
			unsized = s
		}
		kept = append(kept, s)
	}
	return kept
}

func betterAlias(a, b Symbol) bool {
	if a.Name == "" || b.Name == "" {
		return a.Name != ""
	}
	if a.IsLabel != b.IsLabel {
		return b.IsLabel
	}
	if (a.Binding == Local) != (b.Binding == Local) {
		return b.Binding == Local
	}
	// Spelling goes before weakness, as "write" is a weak alias of "__write".
	return cmp.Or(
		cmp.Compare(names.Obscurity(a.Name), names.Obscurity(b.Name)), cmp.Compare(a.Binding, b.Binding),
		cmp.Compare(len(a.Name), len(b.Name)), cmp.Compare(a.Name, b.Name),
	) < 0
}

// Names returns how many functions have a name. Aliases count once.
func (t *Table) Names() int {
	count := 0
	for _, s := range t.symbols {
		if s.Name != "" {
			count++
		}
	}
	return count
}

// At returns the function around an address, with its size.
func (t *Table) At(address uint64) (Symbol, bool) {
	i := sort.Search(len(t.spans), func(i int) bool { return t.spans[i].start > address }) - 1
	if i < 0 || t.spans[i].symbol < 0 {
		return Symbol{}, false
	}
	return t.symbols[t.spans[i].symbol], true
}

// Named returns the first function of a name. It looks at every symbol.
func (t *Table) Named(name string) (Symbol, bool) {
	i := slices.IndexFunc(t.symbols, func(s Symbol) bool { return s.Name == name })
	if i < 0 {
		return Symbol{}, false
	}
	return t.symbols[i], true
}
