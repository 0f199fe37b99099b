package analysis

import (
	"cmp"
	"math"

	"tokay/model"
)

// Track is the data of one thread's row in the timeline.
type Track struct {
	// Jank holds the spans in which the thread kept events waiting for 50 ms or more.
	Jank []Range

	// Colors holds the colour of each of a column's shares. That of an idle category is empty.
	Colors []string

	usage usage
	// categories counts a column's shares, which are those of libraries if libraryOf is set.
	categories int
	libraryOf  []uint8 // by StackID
	// checkpoints holds the sums before every block of samples. Those are each category's running time,
	// followed by the time spent waiting outside idle categories.
	checkpoints []float64
}

const trackBlock = 32

// Track returns a thread's track. The first call reads its samples; drawing then costs the
// same at any zoom.
func (a *Analyzer) Track(thread int) *Track { return a.tracks[thread]() }

// ColoredTrack is Track with a share for each of some colours, which need not be those of the categories.
func (a *Analyzer) ColoredTrack(thread int, by ColorBy) *Track {
	if by.MeansLibrary(a.profile) {
		return a.libraryTracks[thread]()
	}
	return a.Track(thread)
}

// newTrack sums by category, unless it is given the colours of the libraries.
func (r *recording) newTrack(thread int, libraries *Colors) *Track {
	t := &Track{usage: r.usageOf(thread)}
	if libraries == nil {
		t.Colors = convertEach(r.profile.Categories, colorInTrack)
	} else {
		t.Colors = convertEach(libraries.swatches, func(swatch Swatch) string { return swatch.Color })
		t.libraryOf = libraries.ofStack
	}
	t.categories = len(t.Colors)
	sums := t.newSums()
	for row := range t.usage.times.Len() {
		if row%trackBlock == 0 {
			t.checkpoints = append(t.checkpoints, sums...)
		}
		t.addUntil(math.Inf(1), row, sums)
	}
	t.Jank = Jank(t.usage.samples)
	return t
}

func colorInTrack(category model.Category) string {
	if category.Idle() {
		return ""
	}
	return cmp.Or(category.Color, "grey")
}

func (t *Track) newSums() []float64 { return make([]float64, t.categories+1) }

// addUntil adds the part of a sample that lies before a time to some sums.
func (t *Track) addUntil(time float64, row int, sums []float64) {
	sample := t.usage.at(row)
	length := max(0, min(time, sample.End)-sample.Start)
	switch {
	case t.libraryOf == nil:
		sums[sample.category] += sample.busy * length
	case sample.busy > 0 && !sample.isIdle:
		sums[t.libraryOf[t.usage.samples.Stack[row]]] += sample.busy * length
	}
	if !sample.isIdle {
		sums[t.categories] += sample.waiting * length
	}
}

// Columns returns, for each pixel column of a span, the share of a CPU that went to each
// of the profile's categories. A column's shares add up to 1 at most.
func (t *Track) Columns(span Range, width int) [][]float32 {
	running, _ := t.Activity(span, width)
	return running
}

// Activity returns Columns, and also the share of each column in which the thread waited without being idle.
func (t *Track) Activity(span Range, width int) (running [][]float32, blocked []float32) {
	if width <= 0 || !(span.Start < span.End) {
		return nil, nil
	}
	running = make([][]float32, width)
	blocked = make([]float32, width)
	cells := make([]float32, width*t.categories)
	reader := trackReader{Track: t, sums: t.newSums()}
	before := t.newSums()
	after := t.newSums()
	reader.sumUntil(span.Start, before)
	for x := range running {
		column := span.column(x, width)
		reader.sumUntil(column.End, after)
		share := func(index int) float32 {
			if after[index] <= before[index] {
				return 0
			}
			return float32((after[index] - before[index]) / column.Duration())
		}
		running[x] = cells[x*t.categories : (x+1)*t.categories]
		for category := range running[x] {
			running[x][category] = share(category)
		}
		blocked[x] = share(t.categories)
		before, after = after, before
	}
	return running, blocked
}

// trackReader moves forward through a track, skipping whole blocks.
type trackReader struct {
	*Track
	row  int
	sums []float64 // of the samples before row
}

// sumUntil writes the sums of all that lies before a time, which is no earlier than that of the last call.
func (r *trackReader) sumUntil(time float64, sums []float64) {
	count := r.usage.times.Len()
	next := r.usage.times.FirstEndingAfter(r.row, time)
	block := min(next, count-1) / trackBlock
	if block*trackBlock > r.row {
		r.row = block * trackBlock
		copy(r.sums, r.checkpoints[block*len(r.sums):])
	}
	for ; r.row < next; r.row++ {
		r.addUntil(math.Inf(1), r.row, r.sums)
	}
	copy(sums, r.sums)
	if next < count {
		r.addUntil(time, next, sums)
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
