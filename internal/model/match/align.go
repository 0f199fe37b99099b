package match

import (
	"cmp"
	"slices"
)

// position is where a function starts in its file, or the distance between two such places.
type position struct{ line, column int64 }

func (p position) minus(other position) position {
	return position{p.line - other.line, p.column - other.column}
}

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.line, other.line), cmp.Compare(p.column, other.column))
}

func (p position) size() position { return position{max(p.line, -p.line), max(p.column, -p.column)} }

// alignRounds is how many different shifts align looks for within one another.
const alignRounds = 4

// align pairs functions that have one name and one file, given in order of position.
//
// An edit shifts all that follows it by the same distance. So align first pairs the functions that the likeliest
// shift brings together, and then does the same between those pairs. Where no shift stands out, it pairs
// functions in order if the sides have equally many, and otherwise leaves them alone.
// known holds the shifts of the file's other functions.
func align(earlier, later []*definition, known map[position]bool, rounds int) {
	if len(earlier) == 0 || len(later) == 0 || rounds == 0 {
		return
	}
	shift, ok := likeliestShift(earlier, later, known)
	if !ok {
		if len(earlier) == len(later) {
			for i := range earlier {
				earlier[i].pairWith(later[i])
			}
		}
		return
	}
	var doneEarlier, doneLater int
	for i, j := range shiftedPairs(earlier, later, shift) {
		align(earlier[doneEarlier:i], later[doneLater:j], known, rounds-1)
		earlier[i].pairWith(later[j])
		doneEarlier = i + 1
		doneLater = j + 1
	}
	align(earlier[doneEarlier:], later[doneLater:], known, rounds-1)
}

// shiftedPairs yields the indexes of the functions that lie a given shift apart.
func shiftedPairs(earlier, later []*definition, shift position) func(yield func(i, j int) bool) {
	return func(yield func(i, j int) bool) {
		for i, from := range earlier {
			j, found := slices.BinarySearchFunc(later, from, func(to, from *definition) int {
				return to.position.minus(shift).compare(from.position)
			})
			if found && !yield(i, j) {
				return
			}
		}
	}
}

// likeliestShift returns the shift that brings the most pairs together. Among equals it prefers a known one,
// and then the smallest. A single pair is no evidence for a shift, unless that is zero or known.
func likeliestShift(earlier, later []*definition, known map[position]bool) (position, bool) {
	// Only near neighbours vote for a shift, so that thousands of nameless functions take no quadratic time.
	const reach = 8
	var unmoved position
	votes := map[position]int{}
	for i, from := range earlier {
		for _, to := range later[min(len(later), max(0, i-reach)):min(len(later), i+reach+1)] {
			votes[to.position.minus(from.position)]++
		}
	}
	delete(votes, unmoved)
	for range shiftedPairs(earlier, later, unmoved) {
		votes[unmoved]++
	}
	var best position
	most := 0
	for shift, pairs := range votes {
		if pairs < 2 && shift != unmoved && !known[shift] {
			continue
		}
		score := 2 * pairs
		if known[shift] {
			score++
		}
		if cmp.Or(cmp.Compare(most, score), shift.size().compare(best.size()), shift.compare(best)) < 0 {
			best = shift
			most = score
		}
	}
	return best, most > 0
}
