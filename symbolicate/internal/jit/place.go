package jit

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"math"
	"slices"
	"sort"

	"tokay/model"
	"tokay/symbolicate/internal/le"
)

// File is a jitdump file or a perf map.
type File interface {
	// Place finds run-time addresses in the file. perf records those, where samply records relative ones.
	Place(ctx context.Context, sampled []Sampled) []Placed
}

// Sampled is an address in the process.
type Sampled struct {
	Address uint64
	// When is zero if the recording has no times on the clock of jitdump files.
	When model.ClockSpan
}

// Placed is what a file knows of a Sampled.
type Placed struct {
	Relative uint64
	Found    bool
	// Reused is set, in place of Found, if it cannot be told which of several functions was there.
	Reused bool
}

// span is the addresses at which a function was put.
type span struct {
	address, size, relative uint64
	name                    le.Bytes
	time                    uint64 // 0 if unknown
}

// maxSteps bounds the work for a file whose functions all lie on top of each other.
const maxSteps = 1 << 28

// place goes through the loads in the order in which they happened.
func place(ctx context.Context, loads iter.Seq[span], sampled []Sampled) []Placed {
	order := make([]int, len(sampled))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(sampled[a].Address, sampled[b].Address) })

	placed := make([]Placed, len(sampled))
	names := make([]le.Bytes, len(sampled))
	steps := 0
	for l := range loads {
		if steps > maxSteps || ctx.Err() != nil {
			return make([]Placed, len(sampled))
		}
		first := sort.Search(len(order), func(at int) bool { return sampled[order[at]].Address >= l.address })
		for _, i := range order[first:] {
			into := sampled[i].Address - l.address
			if into >= l.size {
				break
			}
			steps++
			when := sampled[i].When
			if l.time == 0 || when.Last == 0 {
				when = model.ClockSpan{Last: math.MaxUint64}
			}
			cameBefore := l.time != 0 && l.time <= when.First
			switch {
			case l.time > when.Last:
			case cameBefore || names[i] == nil || placed[i].Found && bytes.Equal(names[i], l.name):
				placed[i] = Placed{Relative: l.relative + into, Found: true}
				names[i] = l.name
			default:
				placed[i] = Placed{Reused: true}
			}
		}
	}
	return placed
}

func (m perfMap) Place(ctx context.Context, sampled []Sampled) []Placed {
	loads := func(yield func(span) bool) {
		var start uint64
		for text := range bytes.Lines(m.text) {
			entry, ok := parseMapEntry(text)
			if !ok {
				continue
			}
			l := span{address: entry.address, size: entry.size, relative: start, name: entry.name}
			if start+entry.size < start || !yield(l) {
				return
			}
			start += entry.size
		}
	}
	return place(ctx, loads, sampled)
}

func (d *dump) Place(ctx context.Context, sampled []Sampled) []Placed {
	index := d.index()
	loads := func(yield func(span) bool) {
		for _, arrived := range index.arrivals {
			f := &index.functions[arrived.function]
			l := span{address: arrived.address, size: uint64(len(f.code)), relative: f.start, name: f.name}
			if !d.hasCPUTimestamps {
				l.time = arrived.time
			}
			if !yield(l) {
				return
			}
		}
	}
	return place(ctx, loads, sampled)
}
