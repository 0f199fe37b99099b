package analysis

import (
	"iter"
	"math/bits"
)

// bitset is a set of small numbers.
type bitset []uint64

// newBitset returns an empty set with room for 0 to n.
func newBitset(n int) bitset { return make(bitset, n/64+1) }

func (b bitset) has(i int32) bool { return b[i>>6]&(1<<(i&63)) != 0 }

func (b bitset) add(i int32) { b[i>>6] |= 1 << (i & 63) }

// addRange adds lo and what follows it, up to but without hi.
func (b bitset) addRange(lo, hi int32) {
	for lo < hi {
		count := min(hi-lo, 64-lo&63)
		b[lo>>6] |= ^uint64(0) >> (64 - count) << (lo & 63)
		lo += count
	}
}

// rankedSet numbers a set's members in order, in a twentieth of the memory of a table.
type rankedSet struct {
	bitset
	before []int32 // members in the earlier words
	size   int
}

func (b bitset) ranked() rankedSet {
	set := rankedSet{bitset: b, before: make([]int32, len(b))}
	for at, word := range b {
		set.before[at] = int32(set.size)
		set.size += bits.OnesCount64(word)
	}
	return set
}

// rank counts the members below i.
func (s *rankedSet) rank(i int32) int32 {
	return s.before[i>>6] + int32(bits.OnesCount64(s.bitset[i>>6]&(1<<(i&63)-1)))
}

// inWords yields the rank and the value of each member in a span of the set's words.
func (s *rankedSet) inWords(lo, hi int) iter.Seq2[int32, int32] {
	return func(yield func(rank, member int32) bool) {
		for at := lo; at < hi; at++ {
			rank := s.before[at]
			for word := s.bitset[at]; word != 0; word &= word - 1 {
				if !yield(rank, int32(at<<6+bits.TrailingZeros64(word))) {
					return
				}
				rank++
			}
		}
	}
}

func (s *rankedSet) members() []int32 {
	members := make([]int32, s.size)
	inParallel(len(s.bitset), func(lo, hi int) {
		for rank, member := range s.inWords(lo, hi) {
			members[rank] = member
		}
	})
	return members
}

// fillInParallel gives each share of n indexes a set of its own to add numbers below limit to, and returns their union.
func fillInParallel(n, limit int, fill func(set bitset, lo, hi int)) bitset {
	bounds := splits(n)
	sets := make([]bitset, len(bounds)-1)
	eachShare(bounds, func(share, lo, hi int) {
		sets[share] = newBitset(limit)
		fill(sets[share], lo, hi)
	})
	union := sets[0]
	for _, set := range sets[1:] {
		for at, word := range set {
			union[at] |= word
		}
	}
	return union
}

// renumber replaces each value, other than none, by its rank among the distinct values.
// All must be below limit.
func renumber(values []int32, limit int) rankedSet {
	present := fillInParallel(len(values), limit, func(present bitset, lo, hi int) {
		for _, value := range values[lo:hi] {
			if value != none {
				present.add(value)
			}
		}
	})
	set := present.ranked()
	inParallel(len(values), func(lo, hi int) {
		for i, value := range values[lo:hi] {
			if value != none {
				values[lo+i] = set.rank(value)
			}
		}
	})
	return set
}
