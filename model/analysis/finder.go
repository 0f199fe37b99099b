package analysis

import (
	"bytes"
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
	// Displayed holds their offsets in the function's DisplayName.
	Displayed []int
}

// NewFinder prepares to search a View's FunctionList.
func NewFinder(list []FuncWeights) *Finder {
	f := &Finder{list: slices.Clone(list), names: make([][]byte, len(list)), letters: make([]uint64, len(list))}
	slices.SortStableFunc(f.list, func(a, b FuncWeights) int { return ByTotal(a.Weights, b.Weights) })
	inParallel(len(list), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			name := f.list[i].Function.DisplayName()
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

// Find returns the best matches for a pattern. Names that equal it come first, then those that start with it,
// hold it in one piece, or hold its letters in order. Within each rank the heaviest is first.
// An empty pattern gives the heaviest functions.
func (f *Finder) Find(ctx context.Context, pattern string, limit int) ([]Match, error) {
	words := strings.Fields(pattern)
	letters := strings.Join(words, "")
	var matches []Match
	if letters == "" {
		for _, row := range f.list[:min(limit, len(f.list))] {
			matches = append(matches, Match{FuncWeights: row})
		}
		return matches, nil
	}
	phrase := appendLower(nil, strings.Join(words, " "))
	ranks := f.rank(phrase, appendLower(nil, letters), limit)
	best := slices.Concat(ranks[:]...)
	names := make([]string, min(limit, len(best)))
	for i := range names {
		names[i] = f.list[best[i]].Function.DisplayName()
	}
	for _, match := range fuzzy.FindNoSort(letters, names) {
		row := f.list[best[match.Index]]
		inFullName := offsetsInFull(row.Function.Name, match.Str, match.MatchedIndexes)
		matches = append(matches, Match{FuncWeights: row, Matched: inFullName, Displayed: match.MatchedIndexes})
	}
	return matches, ctx.Err()
}

// offsetsInFull finds some bytes of a short name in the full one, which holds them all in order.
func offsetsInFull(full, short string, offsets []int) []int {
	var found []int
	at := 0
	for offset := range len(short) {
		at += strings.IndexByte(full[at:], short[offset])
		if slices.Contains(offsets, offset) {
			found = append(found, at)
		}
		at++
	}
	return found
}

// How well a name fits a pattern, best first. A name's last part follows its last "::", "." or space.
const (
	fitsWhole     = iota // it is the name
	fitsLastPart         // it is the name without some of its scopes
	fitsStart            // the name or its last part starts with it
	fitsPiece            // it is in the name
	fitsScattered        // its letters are, in order
	fitsNot
)

const scopeSeparators = ":. "

// fit is given the pattern twice: as a phrase with single spaces, and as its letters alone.
func fit(name, phrase, letters []byte) uint8 {
	rest := name
	for _, b := range letters {
		at := bytes.IndexByte(rest, b)
		if at < 0 {
			return fitsNot
		}
		rest = rest[at+1:]
	}
	if !bytes.Contains(name, phrase) && !bytes.Contains(name, letters) {
		return fitsScattered
	}
	scope, endsWithPhrase := bytes.CutSuffix(name, phrase)
	lastPart := name[bytes.LastIndexAny(name, scopeSeparators)+1:]
	switch {
	case endsWithPhrase && len(scope) == 0:
		return fitsWhole
	case endsWithPhrase && strings.IndexByte(scopeSeparators, scope[len(scope)-1]) >= 0:
		return fitsLastPart
	case bytes.HasPrefix(name, phrase) || bytes.HasPrefix(lastPart, letters):
		return fitsStart
	}
	return fitsPiece
}

// rank returns the heaviest names, up to a limit, for each way of fitting a pattern.
func (f *Finder) rank(phrase, letters []byte, limit int) (ranks [fitsNot][]int32) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var candidates mapping
	count := len(f.names)
	if f.last.pattern != nil && bytes.HasPrefix(letters, f.last.pattern) {
		candidates = f.last.indexes
		count = len(candidates)
	}
	fits := make([]uint8, count)
	needed := lettersOf(letters)
	inParallel(count, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			index := candidates.at(int32(i))
			fits[i] = fitsNot
			if f.letters[index]&needed == needed {
				fits[i] = fit(f.names[index], phrase, letters)
			}
		}
	})
	f.last = narrowing{pattern: letters}
	for i, rank := range fits {
		if rank == fitsNot {
			continue
		}
		index := candidates.at(int32(i))
		f.last.indexes = append(f.last.indexes, index)
		if len(ranks[rank]) < limit {
			ranks[rank] = append(ranks[rank], index)
		}
	}
	return ranks
}
