package gecko

import (
	"math/bits"
	"sync"
)

// Most columns are dropped as soon as their thread is built. Using their memory again is
// several times quicker than touching fresh pages.
const (
	minSpareBits = 8
	maxSpareBits = 20
)

// spareCells holds a *[]float64 of each capacity that is a power of two.
var spareCells [maxSpareBits + 1]sync.Pool

// sparePool returns where room for n cells is kept and its capacity, or nil if it is not worth keeping.
func sparePool(n int) (pool *sync.Pool, capacity int) {
	class := bits.Len(uint(n - 1))
	if class < minSpareBits || class > maxSpareBits {
		return nil, n
	}
	return &spareCells[class], 1 << class
}

// borrowedCopy copies cells to memory that release can take back.
func borrowedCopy(cells []float64) []float64 {
	pool, capacity := sparePool(len(cells))
	if pool == nil {
		return append([]float64(nil), cells...)
	}
	if spare, found := pool.Get().(*[]float64); found {
		return append((*spare)[:0], cells...)
	}
	return append(make([]float64, 0, capacity), cells...)
}

// release empties a table. Nothing may still refer to its numbers.
func (t *table) release() {
	for _, c := range t.columns {
		if pool, capacity := sparePool(len(c.numbers)); pool != nil && capacity == cap(c.numbers) {
			pool.Put(&c.numbers)
		}
	}
	*t = table{}
}
