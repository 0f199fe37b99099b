// Package codeview works out what the code panel shows of a function: its source, wherever that can be had, and
// its assembly with names, jumps and inlined calls. It words every reason for which something cannot be shown.
//
// It downloads a source only from a host that the user has asked for.
package codeview

import (
	"context"
	"slices"
	"sync"

	"tokay/app"
	"tokay/internal/crash"
	"tokay/internal/symbolicate/sources"
	"tokay/model"
	"tokay/model/analysis"
	"tokay/symbolicate"
)

// Reader reads the code of one document. It remembers the slow steps, since every change of the range asks for the
// same function again. It is safe for concurrent use.
type Reader struct {
	document *app.Document

	records      memo[recordKey, sources.Record]
	descriptions memo[blockKey, map[uint64]model.Location]
	// replies holds by URL what came of each download, including what the cache on disk does not take.
	replies memo[string, reply]
	// isAsked holds by host whether the user has asked for its sources, or has cancelled that.
	isAsked sync.Map
}

// NewReader returns a reader that has asked no host for anything.
func NewReader(document *app.Document) *Reader { return &Reader{document: document} }

// Request names a function in a view. The snapshot's Analyzer must have made the view.
type Request struct {
	Snapshot *app.Snapshot
	View     *analysis.View
	Function analysis.FuncID
	Effort   Effort
}

// Effort is how far a request may go. A result says if more effort may give more.
type Effort int

// The efforts. Each includes those before it.
const (
	// Quick reads the source files and the code, and uses what earlier requests found.
	Quick Effort = iota
	// Offline reads the symbol files again, which can take seconds.
	Offline
	// Full makes the downloads that the user has asked for.
	Full
)

func (r Request) function() *analysis.Function { return r.View.Functions().At(r.Function) }

// library returns the files of the function's library, or nil.
func (r Request) library() *symbolicate.Result {
	if r.function().Lib == model.None {
		return nil
	}
	return r.Snapshot.Libraries[r.function().Lib].Result
}

// isFatal tells a bug or a cancelled request from an error that is shown in place of the code.
func isFatal(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || crash.Find(err) != nil)
}

// hotSpots returns the rows that have samples, the heaviest first.
func hotSpots(rows int, weightsOf func(row int) analysis.Weights) []int {
	var spots []int
	for row := range rows {
		if weightsOf(row) != (analysis.Weights{}) {
			spots = append(spots, row)
		}
	}
	slices.SortStableFunc(spots, func(a, b int) int { return analysis.ByTotal(weightsOf(a), weightsOf(b)) })
	return spots
}

// memo is a small map that empties itself when it is full. The zero value is ready.
type memo[K comparable, V any] struct {
	mutex  sync.Mutex
	values map[K]V
}

func (m *memo[K, V]) get(key K) (V, bool) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	value, ok := m.values[key]
	return value, ok
}

func (m *memo[K, V]) put(key K, value V) {
	const limit = 16
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.values == nil || len(m.values) >= limit {
		m.values = map[K]V{}
	}
	m.values[key] = value
}

func (m *memo[K, V]) clear() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.values = nil
}
