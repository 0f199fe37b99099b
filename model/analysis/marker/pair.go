package marker

import (
	"cmp"
	"math"
	"slices"

	"tokay/model"
	"tokay/model/analysis"
	"tokay/model/internal/rawjson"
)

// The payload types that do not pair by phase, besides screenshots.
const (
	networkType = "Network"
	ipcType     = "IPC"
)

// rowTime is when a row was written: at its end, if it has one.
func rowTime(rows *model.Markers, row int32) float64 {
	if phase := rows.Phase[row]; phase == model.Interval || phase == model.IntervalEnd {
		return rows.End[row]
	}
	return rows.Start[row]
}

func pairingOrder(rows *model.Markers) []int32 {
	return sortedOrder(rows.Len(), func(row int32) float64 { return rowTime(rows, row) }, cmp.Compare)
}

// sortedOrder returns 0 to n-1 in order of their times. Moving a time with its index
// is several times quicker than moving whole markers or looking each time up.
func sortedOrder(n int, timeOf func(int32) float64, breakTie func(a, b int32) int) []int32 {
	type key struct {
		time  float64
		index int32
	}
	keys := make([]key, n)
	for i := range int32(n) {
		keys[i] = key{timeOf(i), i}
	}
	// Markers are written nearly in order, on which the stable sort is the quicker one.
	slices.SortStableFunc(keys, func(a, b key) int {
		if order := cmp.Compare(a.time, b.time); order != 0 {
			return order
		}
		return breakTie(a.index, b.index)
	})
	order := make([]int32, n)
	for i, key := range keys {
		order[i] = key.index
	}
	return order
}

// pairing joins one thread's rows. A marker that has only started is in the list already,
// lasting to the thread's end, and is closed in place.
type pairing struct {
	*Index
	thread  int32
	rows    *model.Markers
	life    analysis.Range
	markers []Marker

	// Positions in markers.
	openByName    map[string][]int
	openRequests  map[string]int
	latestWindows map[string]int
}

func (x *Index) pair(thread int) []Marker {
	rows := x.rowsOf(int32(thread))
	p := pairing{
		Index: x, thread: int32(thread), rows: rows, life: x.lifeOf(thread), markers: make([]Marker, 0, rows.Len()),
		openByName: map[string][]int{}, openRequests: map[string]int{}, latestWindows: map[string]int{},
	}
	for _, row := range pairingOrder(rows) {
		switch x.schemaOfRow(p.thread, row).Name {
		case networkType:
			p.addRequest(row)
		case model.ScreenshotType:
			p.addScreenshot(row)
		case ipcType:
			p.addMessage(row)
		default:
			p.addByPhase(row)
		}
	}
	p.addJank()
	order := sortedOrder(len(p.markers), func(i int32) float64 { return p.markers[i].Start }, func(a, b int32) int {
		return cmp.Or(byStart(&p.markers[a], &p.markers[b]), cmp.Compare(a, b))
	})
	sorted := make([]Marker, len(order))
	for i, from := range order {
		sorted[i] = p.markers[from]
	}
	return sorted
}

// lifeOf returns the span of a thread's samples or, if it has none, of its marker rows.
func (x *Index) lifeOf(thread int) analysis.Range {
	t := &x.profile.Threads[thread]
	if times := t.Samples.Time; len(times) > 0 {
		return analysis.Range{Start: times[0], End: times[len(times)-1] + x.profile.Meta.Interval}
	}
	life := analysis.Range{Start: math.Inf(1), End: math.Inf(-1)}
	for row := range int32(t.Markers.Len()) {
		start, end := timesOf(&t.Markers, row)
		life.Start = min(life.Start, start)
		life.End = max(life.End, end)
	}
	return life
}

// timesOf returns the times of a row on its own.
func timesOf(rows *model.Markers, row int32) (start, end float64) {
	if rows.Phase[row] == model.Interval {
		return rows.Start[row], max(rows.Start[row], rows.End[row])
	}
	return rowTime(rows, row), rowTime(rows, row)
}

// add appends the marker of one row.
func (p *pairing) add(row int32) *Marker {
	m := Marker{
		Name:     p.rows.Strings[p.rows.Name[row]],
		Thread:   p.thread,
		Category: p.rows.Category[row],
		first:    row,
		last:     row,
	}
	m.Start, m.End = timesOf(p.rows, row)
	if m.Category == model.None {
		m.Category = p.profile.DefaultCategory()
	}
	p.markers = append(p.markers, m)
	return &p.markers[len(p.markers)-1]
}

func (p *pairing) open(row int32) int {
	m := p.add(row)
	m.End = max(m.End, p.life.End)
	m.Incomplete = true
	return len(p.markers) - 1
}

func (p *pairing) close(position int, row int32) {
	m := &p.markers[position]
	m.End = max(m.Start, rowTime(p.rows, row))
	m.last = row
	m.Incomplete = false
	if category := p.rows.Category[row]; category != model.None {
		m.Category = category
	}
}

func (p *pairing) addLoneEnd(row int32) {
	m := p.add(row)
	m.Start = min(m.Start, p.life.Start)
	m.Incomplete = true
}

func (p *pairing) addByPhase(row int32) {
	switch name := p.rows.Strings[p.rows.Name[row]]; p.rows.Phase[row] {
	case model.IntervalStart:
		p.openByName[name] = append(p.openByName[name], p.open(row))
	case model.IntervalEnd:
		open := p.openByName[name]
		if len(open) == 0 {
			p.addLoneEnd(row)
			return
		}
		p.close(open[len(open)-1], row)
		p.openByName[name] = open[:len(open)-1]
	default:
		p.add(row).Instant = p.rows.Phase[row] == model.Instant
	}
}

func (p *pairing) field(row int32, key string) string {
	return rawjson.Text(rawjson.Get(p.rows.Payloads.At(int(row)), key))
}

func (p *pairing) addRequest(row int32) {
	id := p.field(row, "id")
	position, isOpen := p.openRequests[id]
	switch {
	case p.field(row, "status") == "STATUS_START":
		p.openRequests[id] = p.open(row)
	case isOpen:
		p.close(position, row)
		delete(p.openRequests, id)
	default:
		p.addLoneEnd(row)
	}
}

func (p *pairing) addScreenshot(row int32) {
	window := p.field(row, "windowID")
	if position, ok := p.latestWindows[window]; ok {
		shown := &p.markers[position]
		shown.End = max(shown.Start, rowTime(p.rows, row))
		delete(p.latestWindows, window)
	}
	if p.field(row, "url") == "" { // the window was closed
		p.add(row).Instant = true
		return
	}
	position := p.open(row)
	p.markers[position].Incomplete = false
	p.latestWindows[window] = position
}
