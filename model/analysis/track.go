package analysis

// Track is the data of one thread's row in the timeline.
type Track struct {
	// Jank holds the spans in which the thread kept events waiting for 50 ms or more.
	Jank []Range

	usage      usage
	categories int
	// checkpoints holds, for every block of samples, each category's busy time before it.
	checkpoints []float64
}

const trackBlock = 32

// Track returns a thread's track. The first call reads its samples; drawing then costs the
// same at any zoom.
func (a *Analyzer) Track(thread int) *Track { return a.tracks[thread]() }

func (r *recording) newTrack(thread int) *Track {
	t := &Track{usage: r.usageOf(thread), categories: len(r.profile.Categories)}
	samples, sums := t.usage.samples, make([]float64, t.categories)
	for row := range samples.Time {
		if row%trackBlock == 0 {
			t.checkpoints = append(t.checkpoints, sums...)
		}
		category, _, busy := t.usage.at(row)
		sums[category] += busy
	}
	t.Jank = Jank(samples)
	return t
}

// Columns returns, for each pixel column of a span, the share of a CPU that went to each
// of the profile's categories. A column's shares add up to 1 at most.
func (t *Track) Columns(span Range, width int) [][]float32 {
	if width <= 0 || !(span.Start < span.End) {
		return nil
	}
	columns, cells := make([][]float32, width), make([]float32, width*t.categories)
	reader := trackReader{Track: t, sums: make([]float64, t.categories)}
	before, after := make([]float64, t.categories), make([]float64, t.categories)
	reader.busyUntil(span.Start, before)
	for x := range columns {
		column := span.column(x, width)
		reader.busyUntil(column.End, after)
		columns[x] = cells[x*t.categories : (x+1)*t.categories]
		for category := range after {
			if busy := after[category] - before[category]; busy > 0 {
				columns[x][category] = float32(busy / column.Duration())
			}
		}
		before, after = after, before
	}
	return columns
}

// trackReader moves forward through a track, skipping whole blocks.
type trackReader struct {
	*Track
	row  int
	sums []float64 // of the samples before row
}

func (r *trackReader) busyUntil(time float64, busy []float64) {
	count := r.usage.times.Len()
	next := r.usage.times.FirstEndingAfter(r.row, time)
	if block := min(next, count-1) / trackBlock; block*trackBlock > r.row {
		r.row = block * trackBlock
		copy(r.sums, r.checkpoints[block*r.categories:])
	}
	for ; r.row < next; r.row++ {
		category, _, spent := r.usage.at(r.row)
		r.sums[category] += spent
	}
	copy(busy, r.sums)
	if next == count {
		return
	}
	category, span, spent := r.usage.at(next)
	if time > span.Start {
		busy[category] += spent * (time - span.Start) / (span.End - span.Start)
	}
}

// SampleAt returns the row of the sample that the track draws at a time, or else of the
// nearest. It reports false if the thread has no samples.
func (t *Track) SampleAt(time float64) (int, bool) {
	times := t.usage.times
	row := times.FirstEndingAfter(0, time)
	if row == times.Len() {
		return row - 1, row > 0
	}
	if row > 0 && times.At(row).Start-time > time-times.At(row-1).End {
		row--
	}
	return row, true
}
