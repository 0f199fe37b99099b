// Package gcpace keeps the peak memory of reading a profile close to what the profile itself takes.
//
// By default, Go lets the heap double between two collections. A profile is mostly columns without pointers,
// which cost a collection next to nothing, so collecting more often saves gigabytes and takes little time.
package gcpace

import (
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

// Between two collections, the heap may grow by the larger of these.
const (
	minGrowthBytes   = 48 << 20
	minGrowthPercent = 6
)

// checkEvery is short enough that the heap cannot grow much under an outdated setting.
const checkEvery = 10 * time.Millisecond

var pacer struct {
	sync.Mutex
	readers     int
	usual, last int // the collector's percentages from before the first reader, and of now
	timer       *time.Timer
}

// Start paces the collector until stop is called. Several readers may be at work at once.
func Start() (stop func()) {
	pacer.Lock()
	defer pacer.Unlock()
	pacer.readers++
	if pacer.readers == 1 {
		pacer.last = percentFor(liveBytes())
		pacer.usual = debug.SetGCPercent(pacer.last)
		pacer.timer = time.AfterFunc(checkEvery, adjust)
	}
	return sync.OnceFunc(finish)
}

func finish() {
	pacer.Lock()
	defer pacer.Unlock()
	pacer.readers--
	if pacer.readers == 0 {
		pacer.timer.Stop()
		debug.SetGCPercent(pacer.usual)
	}
}

func adjust() {
	pacer.Lock()
	defer pacer.Unlock()
	if pacer.readers == 0 {
		return
	}
	percent := percentFor(liveBytes())
	if percent != pacer.last {
		pacer.last = percent
		debug.SetGCPercent(percent)
	}
	pacer.timer.Reset(checkEvery)
}

// percentFor returns the collector's setting for a heap in which that much is in use.
func percentFor(live uint64) int {
	// Go treats any smaller heap as one of this size.
	const smallestHeap = 4 << 20
	return int(max(minGrowthPercent, 100*minGrowthBytes/max(live, smallestHeap)))
}

// liveBytes returns what the last collection found in use.
func liveBytes() uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}
