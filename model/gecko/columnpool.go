package gecko

import (
	"math/bits"
	"sync"
)

// Most columns are dropped as soon as their thread is built. Using their memory again is
// several times quicker than touching fresh pages.
const (
	minPooledBits = 8
	maxPooledBits = 18
)

// columnPool holds unused columns as *[]float64. Those at index i have a capacity of 1<<i.
var columnPool [maxPooledBits + 1]sync.Pool

// isLarge reports whether a column of n cells is too large for the pool. Such a column is moved, never copied.
func isLarge(n int) bool { return n > 1<<maxPooledBits }

// poolFor returns the pool for a column of n cells, and the capacity of the columns in it.
// The pool is nil if such a column is too small or too large to be worth keeping.
func poolFor(n int) (pool *sync.Pool, capacity int) {
	class := bits.Len(uint(n - 1))
	if class < minPooledBits || class > maxPooledBits {
		return nil, n
	}
	return &columnPool[class], 1 << class
}

// pooledCopy copies cells to memory that release can give back to the pool.
func pooledCopy(cells []float64) []float64 {
	pool, capacity := poolFor(len(cells))
	if pool == nil {
		return append([]float64(nil), cells...)
	}
	unused, found := pool.Get().(*[]float64)
	if found {
		return append((*unused)[:0], cells...)
	}
	return append(make([]float64, 0, capacity), cells...)
}

// release empties a table. Nothing may still refer to its numbers.
func (t *table) release() {
	for _, c := range t.columns {
		pool, capacity := poolFor(len(c.numbers))
		if pool != nil && capacity == cap(c.numbers) {
			pool.Put(&c.numbers)
		}
	}
	t.columns = nil
	t.rows = 0
}
