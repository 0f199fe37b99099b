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
	list      []FuncWeights // heaviest first
	names     [][]byte      // in lower case
	lastParts []int32       // where each name's last part starts
	letters   []uint64      // which bytes each name holds, modulo 64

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
	f.lastParts = make([]int32, len(list))
	slices.SortStableFunc(f.list, func(a, b FuncWeights) int { return ByTotal(a.Weights, b.Weights) })
	inParallel(len(list), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			name := f.list[i].Function.DisplayName()
			f.names[i] = appendLower(make([]byte, 0, len(name)), name)
			f.letters[i] = lettersOf(f.names[i])
			f.lastParts[i] = int32(bytes.LastIndexAny(f.names[i], scopeSeparators) + 1)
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

// holdsInOrder reports whether a name has some letters, with or without others between them.
func holdsInOrder(name, letters []byte) bool {
	for _, b := range letters {
		at := bytes.IndexByte(name, b)
		if at < 0 {
			return false
		}
		name = name[at+1:]
	}
	return true
}

// fitAtEdge returns how a pattern fits the start or the end of a name, or else fitsNot. It is given the
// pattern twice: as a phrase with single spaces, and as its letters alone.
func fitAtEdge(name, lastPart, phrase, letters []byte) int {
	scope, endsWithPhrase := bytes.CutSuffix(name, phrase)
	switch {
	case endsWithPhrase && len(scope) == 0:
		return fitsWhole
	case endsWithPhrase && strings.IndexByte(scopeSeparators, scope[len(scope)-1]) >= 0:
		return fitsLastPart
	case bytes.HasPrefix(name, phrase) || bytes.HasPrefix(lastPart, letters):
		return fitsStart
	}
	return fitsNot
}

// ranking is what a search has found among some of the names.
type ranking struct {
	// best holds the heaviest names, up to a limit, for each way of fitting.
	best [fitsNot][]int32
	all  []int32
}

// rank returns, for each way of fitting a pattern, the heaviest names that can be among a limited number of matches.
func (f *Finder) rank(phrase, letters []byte, limit int) (ranks [fitsNot][]int32) {
	f.mu.Lock()
	defer f.mu.Unlock()
	var candidates mapping
	count := len(f.names)
	if f.last.pattern != nil && bytes.HasPrefix(letters, f.last.pattern) {
		candidates = f.last.indexes
		count = len(candidates)
	}
	bounds := splits(count)
	shares := make([]ranking, len(bounds)-1)
	eachShare(bounds, func(share, lo, hi int) {
		shares[share] = f.rankSome(candidates, lo, hi, phrase, letters, limit)
	})
	f.last = narrowing{pattern: letters}
	for _, share := range shares {
		f.last.indexes = append(f.last.indexes, share.all...)
		for fit, best := range share.best {
			ranks[fit] = append(ranks[fit], best...)
		}
	}
	return ranks
}

func (f *Finder) rankSome(candidates mapping, lo, hi int, phrase, letters []byte, limit int) ranking {
	found := ranking{all: make([]int32, 0, hi-lo)}
	needed := lettersOf(letters)
	hasSpaces := len(phrase) > len(letters)
	inOnePiece := 0
	for i := lo; i < hi; i++ {
		index := candidates.at(int32(i))
		if f.letters[index]&needed != needed || !holdsInOrder(f.names[index], letters) {
			continue
		}
		found.all = append(found.all, index)
		name := f.names[index]
		fit := fitAtEdge(name, name[f.lastParts[index]:], phrase, letters)
		switch {
		case fit != fitsNot:
		case inOnePiece >= limit:
			continue // Enough names come before this one, so the slow search inside it is spared.
		case bytes.Contains(name, letters) || hasSpaces && bytes.Contains(name, phrase):
			fit = fitsPiece
		default:
			fit = fitsScattered
		}
		if fit != fitsScattered {
			inOnePiece++
		}
		if len(found.best[fit]) < limit {
			found.best[fit] = append(found.best[fit], index)
		}
	}
	return found
}
