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

// bit is has as a number, for a loop that must not branch.
func (b bitset) bit(i int32) int32 { return int32(b[i>>6] >> (i & 63) & 1) }

// bitIf turns a condition into a number, for which the compiler needs no branch.
func bitIf(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

func (b bitset) add(i int32) { b[i>>6] |= 1 << (i & 63) }

// addRange adds lo and what follows it, up to but without hi.
func (b bitset) addRange(lo, hi int32) {
	for lo < hi {
		count := min(hi-lo, 64-lo&63)
		b[lo>>6] |= ^uint64(0) >> (64 - count) << (lo & 63)
		lo += count
	}
}

// within yields the members in a span of the set's words.
func (b bitset) within(lo, hi int) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for at := lo; at < hi; at++ {
			for word := b[at]; word != 0; word &= word - 1 {
				if !yield(int32(at<<6 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// backward yields the members from the greatest down.
func (b bitset) backward() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for at := len(b) - 1; at >= 0; at-- {
			for word := bits.Reverse64(b[at]); word != 0; word &= word - 1 {
				if !yield(int32(at<<6 + 63 - bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// next returns the first member from one number on and below another, or else that other.
func (b bitset) next(from, limit int32) int32 {
	for from < limit {
		word := b[from>>6] >> (from & 63)
		if word != 0 {
			return min(limit, from+int32(bits.TrailingZeros64(word)))
		}
		from = from&^63 + 64
	}
	return limit
}

// lastInEither returns the greatest number up to i that is in one of two sets. There must be one.
func lastInEither(a, b bitset, i int32) int32 {
	for {
		word := (a[i>>6] | b[i>>6]) << (^i & 63)
		if word != 0 {
			return i - int32(bits.LeadingZeros64(word))
		}
		i = i&^63 - 1
	}
}

// intersection returns the common members of two sets of the same room.
func intersection(a, b bitset) bitset {
	both := make(bitset, len(a))
	for at := range both {
		both[at] = a[at] & b[at]
	}
	return both
}

// difference returns the members of one set that another of the same room lacks.
func difference(a, b bitset) bitset {
	rest := make(bitset, len(a))
	for at := range rest {
		rest[at] = a[at] &^ b[at]
	}
	return rest
}

// complement returns the numbers below n that a set with room for them lacks.
func complement(set bitset, n int) bitset {
	rest := newBitset(n)
	for at := range rest {
		rest[at] = ^set[at]
	}
	rest[n>>6] &= 1<<(n&63) - 1
	return rest
}

// addAll adds the members of a set of the same room.
func (b bitset) addAll(other bitset) {
	for at, word := range other {
		b[at] |= word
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

// markByWords makes a set of the numbers below n on every core. word returns the members from lo up to hi,
// which are at most 64, with lo in its lowest bit.
func markByWords(n int, word func(lo, hi int) uint64) bitset {
	set := newBitset(n)
	inParallel(len(set), func(lo, hi int) {
		for at := lo; at < hi; at++ {
			set[at] = word(at<<6, min(n, (at+1)<<6))
		}
	})
	return set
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
		union.addAll(set)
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
