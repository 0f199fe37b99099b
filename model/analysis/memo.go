package analysis

import (
	"slices"
	"sync"
)

// memoSize is enough to go back one step, or to compare two selections of one profile.
const memoSize = 2

// memo keeps the latest results of one stage.
type memo[K comparable, V any] struct {
	mu      sync.Mutex
	entries []memoEntry[K, V] // the most recently used first
}

type memoEntry[K comparable, V any] struct {
	key   K
	value V
}

// get returns the value for a key, computing it if need be. Other callers wait meanwhile:
// they nearly always want the same value.
func (m *memo[K, V]) get(key K, compute func() V) V {
	m.mu.Lock()
	defer m.mu.Unlock()
	entry := memoEntry[K, V]{key: key}
	if at := slices.IndexFunc(m.entries, func(e memoEntry[K, V]) bool { return e.key == key }); at >= 0 {
		entry = m.entries[at]
		m.entries = slices.Delete(m.entries, at, at+1)
	} else {
		entry.value = compute()
	}
	m.entries = slices.Insert(m.entries[:min(len(m.entries), memoSize-1)], 0, entry)
	return entry.value
}
