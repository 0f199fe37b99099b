package analysis

import (
	"runtime"
	"slices"

	"tokay/internal/crash"
)

// minShare is the least work that is worth a goroutine. Tests lower it.
var minShare = 1 << 12

// maxShares bounds the scratch memory of a pass, which memory's speed limits anyway.
const maxShares = 4

// together runs jobs at the same time, and returns when all have ended. A panic in any of them
// continues on the calling goroutine, where the caller can recover from it.
func together(jobs ...func()) {
	var group crash.Group
	defer group.Wait()
	for _, job := range jobs[1:] {
		group.Go(job)
	}
	jobs[0]()
}

// splits divides the indexes below n among the cores: share i is from splits[i] to splits[i+1].
func splits(n int) []int {
	bounds := make([]int, 1+max(1, min(runtime.GOMAXPROCS(0), maxShares, n/minShare)))
	for i := range bounds {
		bounds[i] = int(int64(n) * int64(i) / int64(len(bounds)-1))
	}
	return bounds
}

func eachShare(bounds []int, work func(share, lo, hi int)) {
	jobs := make([]func(), len(bounds)-1)
	for share := range jobs {
		jobs[share] = func() { work(share, bounds[share], bounds[share+1]) }
	}
	together(jobs...)
}

func inParallel(n int, work func(lo, hi int)) {
	eachShare(splits(n), func(_, lo, hi int) { work(lo, hi) })
}

// topDown hands out every row once, in parallel, and always after its parent. The few rows
// whose subtrees cross from one share to the next go first.
func (f *forest) topDown(work func(lo, hi int32)) {
	bounds := splits(len(f.end))
	var shared []int32
	for _, split := range bounds[1 : len(bounds)-1] {
		shared = append(shared, f.ancestors(int32(split))...)
	}
	slices.Sort(shared)
	shared = slices.Compact(shared)
	for _, row := range shared {
		work(row, row+1)
	}
	eachShare(bounds, func(_, lo, hi int) {
		from := int32(lo)
		for _, row := range shared {
			if from <= row && row < int32(hi) {
				work(from, row)
				from = row + 1
			}
		}
		work(from, int32(hi))
	})
}

// newSums returns a column of zeros for a pass that reads each cell before it writes it. The system would map
// each fresh page twice for such a pass, once to read and once to write. Writing first takes half the time.
func newSums[T any](n int) []T {
	column := make([]T, n)
	clear(column)
	return column
}
