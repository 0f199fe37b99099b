// Package marker turns a profile's marker rows into what people look at: starts joined to
// their ends, text by the profile's schemas, searches, groups, chart lanes, screenshots,
// network requests, the milestones of a page's load, and flows between threads.
//
// A list of markers is a plain slice in order of start. Payloads stay undecoded until a
// marker is shown or searched. Lists are shared, so callers must not change them.
package marker

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"sync"

	"tokay/model"
	"tokay/model/analysis"
)

// Marker is an event or a span of time on one thread.
type Marker struct {
	Name       string
	Start, End float64 // equal for an instant
	Thread     int32
	Category   model.CategoryID
	Instant    bool
	Incomplete bool // its start or its end lies outside the recording

	// The rows that it was made from, which may be one and the same. Jank has noRow.
	first, last int32
}

// Duration returns how long the marker lasted.
func (m Marker) Duration() float64 { return m.End - m.Start }

// Index holds the markers of one profile, and pairs each thread's when first asked.
// It is safe for concurrent use.
type Index struct {
	profile    *model.Profile
	schemas    map[string]*schema
	threads    []func() []Marker
	messages   func() map[rowID]*message
	types      [][]*schema // for each thread and each of its Types
	labels     func() labels
	requests   func() []Request
	flows      func() map[Marker][]Flow
	threadTabs func() [][]uint64
	// milestones has an entry for each thread.
	milestones []func() []Milestone

	mu     sync.Mutex
	latest merged // a search asks for the same threads at every key
}

// merged is the markers of several threads.
type merged struct {
	threads []int
	markers []Marker
}

// NewIndex returns the index of a profile. It does no pairing yet.
func NewIndex(p *model.Profile) *Index {
	x := &Index{profile: p, schemas: compileSchemas(p.Schemas)}
	x.messages = sync.OnceValue(x.joinMessages)
	x.labels = sync.OnceValue(x.labelThreads)
	x.requests = sync.OnceValue(x.joinRequests)
	x.threadTabs = sync.OnceValue(func() [][]uint64 { return analysis.ThreadTabs(p) })
	x.flows = sync.OnceValue(x.joinFlows)
	for thread := range p.Threads {
		x.threads = append(x.threads, sync.OnceValue(func() []Marker { return x.pair(thread) }))
		x.milestones = append(x.milestones, sync.OnceValue(func() []Milestone { return x.findMilestones(thread) }))
		var types []*schema
		for _, name := range p.Threads[thread].Markers.Types {
			if x.schemas[name] == nil {
				x.schemas[name] = compileSchema(model.MarkerSchema{Name: name, Display: inChartAndTable})
			}
			types = append(types, x.schemas[name])
		}
		x.types = append(x.types, types)
	}
	return x
}

// Markers returns the markers of the given threads, or of all if none is given.
// Besides the recorded ones, there is one named "Jank" for each span of analysis.Jank.
func (x *Index) Markers(threads ...int) []Marker {
	var chosen []int
	var lists [][]Marker
	for thread, markers := range x.threads {
		if len(threads) == 0 || slices.Contains(threads, thread) {
			chosen = append(chosen, thread)
			lists = append(lists, markers())
		}
	}
	if len(lists) <= 1 {
		return mergeAll(lists)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if !slices.Equal(x.latest.threads, chosen) {
		x.latest = merged{chosen, mergeAll(lists)}
	}
	return x.latest.markers
}

// byStart puts a marker before those that it encloses.
func byStart(a, b *Marker) int {
	if a.Start != b.Start {
		return cmp.Compare(a.Start, b.Start)
	}
	return cmp.Compare(b.End, a.End)
}

func mergeAll(lists [][]Marker) []Marker {
	switch len(lists) {
	case 0:
		return nil
	case 1:
		return lists[0]
	}
	a := mergeAll(lists[:len(lists)/2])
	b := mergeAll(lists[len(lists)/2:])
	merged := make([]Marker, 0, len(a)+len(b))
	for len(a) > 0 && len(b) > 0 {
		if byStart(&a[0], &b[0]) <= 0 {
			merged = append(merged, a[0])
			a = a[1:]
		} else {
			merged = append(merged, b[0])
			b = b[1:]
		}
	}
	return append(append(merged, a...), b...)
}

// Within returns the markers that touch the times from start up to end.
func Within(markers []Marker, start, end float64) []Marker {
	begun := sort.Search(len(markers), func(i int) bool { return markers[i].Start >= end })
	return filter(markers[:begun], func(m *Marker) bool { return m.End >= start })
}

// filter copies nothing for as long as every marker is kept.
func filter(markers []Marker, keep func(*Marker) bool) []Marker {
	n := 0
	for n < len(markers) && keep(&markers[n]) {
		n++
	}
	kept := markers[:n:n]
	for n++; n < len(markers); n++ {
		if keep(&markers[n]) {
			kept = append(kept, markers[n])
		}
	}
	return kept
}

// Covered returns the times inside any of the markers, in order and apart. Instants cover
// none. The result is never nil, so that as a Query's During it keeps only those samples.
func Covered(markers []Marker) []analysis.Range {
	spans := []analysis.Range{}
	for i := range markers {
		switch m, last := &markers[i], len(spans)-1; {
		case m.End <= m.Start:
		case last >= 0 && m.Start <= spans[last].End:
			spans[last].End = max(spans[last].End, m.End)
		default:
			spans = append(spans, analysis.Range{Start: m.Start, End: m.End})
		}
	}
	return spans
}

// Rows returns the rows of a thread that it takes to make its markers within a span,
// in the order in which they pair.
func (x *Index) Rows(thread int, span analysis.Range) []int32 {
	start, end := span.Start, span.End
	rows := x.rowsOf(int32(thread))
	order := pairingOrder(rows)
	if math.IsInf(start, -1) && math.IsInf(end, 1) {
		return order
	}
	needed := make([]bool, rows.Len())
	for _, m := range Within(x.Markers(thread), start, end) {
		if m.first != noRow {
			needed[m.first] = true
			needed[m.last] = true
		}
	}
	return slices.DeleteFunc(order, func(row int32) bool {
		time := rowTime(rows, row)
		return !needed[row] && (time < start || time >= end)
	})
}

func (x *Index) rowsOf(thread int32) *model.Markers { return &x.profile.Threads[thread].Markers }
