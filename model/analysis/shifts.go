package analysis

import (
	"iter"
	"slices"
)

// steps gives each index a value that stays the same from the start of one piece to the next. It stores one number
// for each piece, where a column would store one for each index.
type steps struct {
	starts rankedSet
	values []int32
}

// at returns the value for an index, which must not come before the first piece.
func (s *steps) at(i int32) int32 { return s.values[s.starts.rank(i+1)-1] }

// stepList collects steps in their order.
type stepList struct{ starts, values []int32 }

// set gives a value to an index and those after it.
func (l *stepList) set(start, value int32) {
	if len(l.values) == 0 || l.values[len(l.values)-1] != value {
		l.starts = append(l.starts, start)
		l.values = append(l.values, value)
	}
}

// joinSteps takes lists that follow one another, for the indexes below limit.
func joinSteps(lists []*stepList, limit int) steps {
	starts := newBitset(limit)
	var values [][]int32
	for _, list := range lists {
		for _, start := range list.starts {
			starts.add(start)
		}
		values = append(values, list.values)
	}
	return steps{starts.ranked(), slices.Concat(values...)}
}

// shifts takes one numbering to another, in which whole pieces have moved.
type shifts struct{ by steps }

// at returns the new number of an index, which must lie in a piece.
func (s *shifts) at(i int32) int32 { return i + s.by.at(i) }

// gather fills a slice with a column's cells at the new numbers of lo and the indexes that follow it.
func gather[T any](into, column []T, s *shifts, lo int32) {
	starts, by := s.by.starts.bitset, s.by.values
	piece := s.by.starts.rank(lo) - 1
	for i := range into {
		from := lo + int32(i)
		piece += starts.bit(from)
		into[i] = column[from+by[piece]]
	}
}

// gatherInBatches is gather for the indexes from lo up to hi. It yields each batch with its first index,
// in a slice that is used again for the next.
func gatherInBatches[T any](column []T, s *shifts, lo, hi int) iter.Seq2[int32, []T] {
	const batchSize = 2048
	return func(yield func(int32, []T) bool) {
		buffer := make([]T, min(batchSize, hi-lo))
		for first := lo; first < hi; first += batchSize {
			batch := buffer[:min(batchSize, hi-first)]
			gather(batch, column, s, int32(first))
			if !yield(int32(first), batch) {
				return
			}
		}
	}
}

// inverse returns the shifts that lead back. The new numbers must be below limit.
func (s *shifts) inverse(limit int) shifts {
	pieces, by := &s.by.starts, s.by.values
	starts := fillInParallel(len(pieces.bitset), limit, func(starts bitset, lo, hi int) {
		for piece, start := range pieces.inWords(lo, hi) {
			starts.add(start + by[piece])
		}
	})
	back := steps{starts.ranked(), make([]int32, len(by))}
	inParallel(len(pieces.bitset), func(lo, hi int) {
		for piece, start := range pieces.inWords(lo, hi) {
			back.values[back.starts.rank(start+by[piece])] = -by[piece]
		}
	})
	return shifts{back}
}

// mapping takes one numbering of rows to another by a column. A nil mapping changes nothing.
type mapping []int32

func (m mapping) at(i int32) int32 {
	if m == nil {
		return i
	}
	return m[i]
}
