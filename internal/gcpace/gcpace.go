// Package gcpace keeps the peak memory of reading a profile close to what the profile itself takes.
//
// By default, Go lets the heap double between two collections. A profile is mostly columns without pointers,
// which cost a collection little, so collecting more often saves gigabytes. That only pays near the end of
// a file: before, the room that garbage takes will be needed by the profile anyway.
package gcpace

import (
	"io"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Between two collections, the heap may always grow by the larger of these.
const (
	minGrowthBytes   = 40 << 20
	minGrowthPercent = 6
)

// checkEvery is short enough that the heap cannot grow much under an outdated setting.
const checkEvery = 10 * time.Millisecond

var pacer struct {
	sync.Mutex
	readers     []*Reader
	usual, last int // the collector's percentages from before the first reader, and of now
	timer       *time.Timer
}

// Reader passes on a file's bytes, and paces the collector until Stop is called. Several may be at work at once.
type Reader struct {
	source     io.Reader
	size       int64
	done       atomic.Int64
	liveBefore uint64
}

// Start returns a Reader of source, whose size is 0 if it is unknown.
func Start(source io.Reader, size int64) *Reader {
	r := &Reader{source: source, size: size, liveBefore: liveBytes()}
	pacer.Lock()
	defer pacer.Unlock()
	pacer.readers = append(pacer.readers, r)
	if len(pacer.readers) == 1 {
		pacer.last = percentFor(r.liveBefore, 0)
		pacer.usual = debug.SetGCPercent(pacer.last)
		pacer.timer = time.AfterFunc(checkEvery, adjust)
	}
	return r
}

func (r *Reader) Read(p []byte) (int, error) {
	n, err := r.source.Read(p)
	r.done.Add(int64(n))
	return n, err
}

// Stop must be called once.
func (r *Reader) Stop() {
	pacer.Lock()
	defer pacer.Unlock()
	pacer.readers = slices.DeleteFunc(pacer.readers, func(other *Reader) bool { return other == r })
	if len(pacer.readers) == 0 {
		pacer.timer.Stop()
		debug.SetGCPercent(pacer.usual)
	}
}

// bytesToCome estimates the memory that the rest of the file will keep, from what its start has added to the heap.
func (r *Reader) bytesToCome(live uint64) uint64 {
	done := r.done.Load()
	if done == 0 || done >= r.size || live <= r.liveBefore {
		return 0
	}
	estimate := float64(live-r.liveBefore) * float64(r.size-done) / float64(done)
	return uint64(min(estimate, float64(live))) // The heap never more than doubles.
}

func adjust() {
	pacer.Lock()
	defer pacer.Unlock()
	if len(pacer.readers) == 0 {
		return
	}
	live := liveBytes()
	var toCome uint64
	// With several readers, nobody knows whose the new memory is.
	if len(pacer.readers) == 1 {
		toCome = pacer.readers[0].bytesToCome(live)
	}
	percent := percentFor(live, toCome)
	if percent != pacer.last {
		pacer.last = percent
		debug.SetGCPercent(percent)
	}
	pacer.timer.Reset(checkEvery)
}

// percentFor returns the collector's setting for a heap in which live bytes are in use, and more are to come.
func percentFor(live, toCome uint64) int {
	// Go treats any smaller heap as one of this size.
	const smallestHeap = 4 << 20
	growth := max(minGrowthBytes, toCome)
	return int(max(minGrowthPercent, 100*growth/max(live, smallestHeap)))
}

// liveBytes returns what the last collection found in use.
func liveBytes() uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}
