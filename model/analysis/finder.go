package analysis

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/sahilm/fuzzy"
)

// Finder finds functions by a few letters of their short names.
type Finder struct {
	list    []FuncWeights // heaviest first
	names   [][]byte      // in lower case
	letters []uint64      // which bytes each name holds, modulo 64

	mu   sync.Mutex
	last narrowing
}

// narrowing is the names that hold a pattern, and so all that can hold a longer one.
type narrowing struct {
	pattern []byte
	indexes []int32
}

// Match is a function that a Finder found.
type Match struct {
	FuncWeights
	Matched []int // the byte offsets of the pattern's letters in Function.Name
}

// shortlist is how many names are given to the fuzzy matcher, which is too slow for all.
const shortlist = 2000

// NewFinder prepares to search a View's FunctionList.
func NewFinder(list []FuncWeights) *Finder {
	f := &Finder{list: slices.Clone(list), names: make([][]byte, len(list)), letters: make([]uint64, len(list))}
	slices.SortStableFunc(f.list, func(a, b FuncWeights) int { return ByTotal(a.Weights, b.Weights) })
	inParallel(len(list), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			name := f.list[i].Function.ShortName()
			f.names[i] = appendLower(make([]byte, 0, len(name)), name)
			f.letters[i] = lettersOf(f.names[i])
		}
	})
	return f
}

func lettersOf(text []byte) (letters uint64) {
	for _, b := range text {
		letters |= 1 << (b & 63)
	}
	return letters
}

// Find returns the best matches for a pattern, whose spaces are ignored. Names that hold it
// in one piece come first. An empty pattern gives the heaviest functions.
func (f *Finder) Find(ctx context.Context, pattern string, limit int) ([]Match, error) {
	pattern = strings.Join(strings.Fields(pattern), "")
	var matches []Match
	if pattern == "" {
		for _, row := range f.list[:min(limit, len(f.list))] {
			matches = append(matches, Match{FuncWeights: row})
		}
		return matches, nil
	}
	tiers := f.shortlist(appendLower(nil, pattern), max(limit, shortlist))
	for _, tier := range tiers {
		if len(matches) >= limit || ctx.Err() != nil {
			break
		}
		names := make([]string, len(tier))
		for i, index := range tier {
			names[i] = f.list[index].Function.ShortName()
		}
		scored := fuzzy.FindNoSort(pattern, names)
		slices.SortStableFunc(scored, func(a, b fuzzy.Match) int { return cmp.Compare(b.Score, a.Score) })
		for _, match := range scored {
			matches = append(matches, Match{f.list[tier[match.Index]], match.MatchedIndexes})
		}
	}
	return matches[:min(limit, len(matches))], ctx.Err()
}

// How well a name fits a pattern, best first.
const (
	fitsWhole     = iota // it is the name, or the part after the last "::" or "."
	fitsPiece            // it is in the name
	fitsScattered        // its letters are, in order
	fitsNot
)

func fit(name, pattern []byte) uint8 {
	rest := name
	for _, b := range pattern {
		at := bytes.IndexByte(rest, b)
		if at < 0 {
			return fitsNot
		}
		rest = rest[at+1:]
	}
	if scope, ok := bytes.CutSuffix(name, pattern); ok && (len(scope) == 0 || strings.IndexByte(":. ", scope[len(scope)-1]) >= 0) {
		return fitsWhole
	}
	if bytes.Contains(name, pattern) {
		return fitsPiece
	}
	return fitsScattered
}

// shortlist returns the heaviest names for each way of fitting a pattern.
func (f *Finder) shortlist(pattern []byte, size int) (tiers [fitsNot][]int32) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var candidates mapping
	count := len(f.names)
	if f.last.pattern != nil && bytes.HasPrefix(pattern, f.last.pattern) {
		candidates, count = f.last.indexes, len(f.last.indexes)
	}
	fits, letters := make([]uint8, count), lettersOf(pattern)
	inParallel(count, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			index := candidates.at(int32(i))
			if fits[i] = fitsNot; f.letters[index]&letters == letters {
				fits[i] = fit(f.names[index], pattern)
			}
		}
	})
	f.last = narrowing{pattern: pattern}
	for i, tier := range fits {
		if tier != fitsNot {
			index := candidates.at(int32(i))
			f.last.indexes = append(f.last.indexes, index)
			if len(tiers[tier]) < size {
				tiers[tier] = append(tiers[tier], index)
			}
		}
	}
	return tiers
}
