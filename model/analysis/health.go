package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"tokay/model"
)

// Entry says whether an address lies in a function at which threads begin.
type Entry uint8

// The answers.
const (
	EntryUnknown Entry = iota // no file is at hand to tell
	IsEntry
	NotEntry
)

// StackCounts sorts the weight of samples by their outermost frame in a library.
// It leaves out the stacks that have none, or that no unwinder made.
type StackCounts struct {
	Complete float64 // it is a thread's entry point
	Broken   float64 // it is something else
	Unknown  float64 // it has no name, and its library no file
}

// Share returns how many of the stacks that can be judged are complete, from 0 to 1.
// It reports false if none can.
func (c StackCounts) Share() (float64, bool) {
	if judged := c.Complete + c.Broken; judged > 0 {
		return c.Complete / judged, true
	}
	return 0, false
}

func (c *StackCounts) add(entry Entry, weight float64) {
	switch entry {
	case IsEntry:
		c.Complete += weight
	case NotEntry:
		c.Broken += weight
	default:
		c.Unknown += weight
	}
}

// Health says how far the unwinder got.
type Health struct {
	StackCounts
	Threads []StackCounts // for each of the profile's threads; zero for those left out
	Libs    []LibEnds     // those in which some stack ends, by Broken and then Unknown
	Lags    []Lag         // those that miss most samples first
}

// LibEnds counts the stacks that end in one library.
type LibEnds struct {
	Lib model.LibID
	StackCounts
	// BrokenAt and UnknownAt select those samples, as Query.EndsAt.
	BrokenAt, UnknownAt []model.FrameID
	// Stops sorts the same samples by why their unwinding stopped, the heaviest first.
	// It is empty unless Tokay unwound the stacks itself.
	Stops []StopCount
}

// StopCount is the samples whose unwinding stopped in one library for one reason.
type StopCount struct {
	Reason model.Stop
	Weight float64
	// Frames selects them, as Query.EndsAt.
	Frames []model.FrameID
}

// Health judges the recorded stacks of a query's threads and times; it ignores the other filters.
// A frame with a well-known name is an entry point. Where Tokay unwound a stack itself, the reason for stopping
// tells. For any other address entryAt is asked, if not nil.
func (a *Analyzer) Health(
	ctx context.Context, q Query, entryAt func(lib model.LibID, address int32) Entry,
) (*Health, error) {
	q.Source = Timing
	threads, err := a.threadsOf(&q)
	if err != nil {
		return nil, err
	}
	p := a.profile
	outermost := a.stackEnds()
	times := unite(q.During, q.Range)
	health := &Health{Threads: make([]StackCounts, len(p.Threads))}
	health.Lags = a.findLags(threads, times)
	entries := map[model.FrameID]Entry{}
	libs := make([]LibEnds, len(p.Libs))
	for _, thread := range threads {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for frame, weight := range weighEnds(&p.Threads[thread].Samples, a.SampleTimes(thread), times, outermost) {
			lib := &libs[libOfFrame(p, frame)]
			entry, known := entries[frame]
			if !known {
				entry = a.judge(frame, entryAt)
				entries[frame] = entry
				lib.note(entry, frame)
			}
			health.add(entry, weight)
			health.Threads[thread].add(entry, weight)
			lib.add(entry, weight)
			if entry != IsEntry {
				lib.addStop(stopAt(p, frame), frame, weight)
			}
		}
	}
	for id, lib := range libs {
		lib.Lib = model.LibID(id)
		if lib.StackCounts != (StackCounts{}) {
			slices.Sort(lib.BrokenAt)
			slices.Sort(lib.UnknownAt)
			lib.sortStops()
			health.Libs = append(health.Libs, lib)
		}
	}
	slices.SortStableFunc(health.Libs, func(a, b LibEnds) int {
		return cmp.Or(cmp.Compare(b.Broken, a.Broken), cmp.Compare(b.Unknown, a.Unknown))
	})
	return health, nil
}

func (l *LibEnds) note(entry Entry, frame model.FrameID) {
	switch entry {
	case NotEntry:
		l.BrokenAt = append(l.BrokenAt, frame)
	case EntryUnknown:
		l.UnknownAt = append(l.UnknownAt, frame)
	}
}

func (l *LibEnds) addStop(reason model.Stop, frame model.FrameID, weight float64) {
	if reason == model.NoStop {
		return
	}
	i := slices.IndexFunc(l.Stops, func(stop StopCount) bool { return stop.Reason == reason })
	if i < 0 {
		i = len(l.Stops)
		l.Stops = append(l.Stops, StopCount{Reason: reason})
	}
	l.Stops[i].Weight += weight
	l.Stops[i].Frames = append(l.Stops[i].Frames, frame)
}

func (l *LibEnds) sortStops() {
	for i := range l.Stops {
		slices.Sort(l.Stops[i].Frames)
		l.Stops[i].Frames = slices.Compact(l.Stops[i].Frames)
	}
	slices.SortFunc(l.Stops, func(a, b StopCount) int {
		return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Reason, b.Reason))
	})
}

func stopAt(p *model.Profile, id model.FrameID) model.Stop {
	frame := &p.Frames[id]
	if frame.Func != none {
		return model.NoStop
	}
	return p.Libs[frame.Lib].Addresses[frame.Address].Stop
}

// weighEnds sums samples by their outermost frame in a library.
func weighEnds(
	samples *model.Samples, times *model.SampleTimes, set timeSet, outermost []model.FrameID,
) map[model.FrameID]float64 {
	ends := map[model.FrameID]float64{}
	add := func(row int, weight float64) {
		_, counts := Timing.weight(samples, row)
		if counts && weight != 0 && outermost[samples.Stack[row]] != none {
			ends[outermost[samples.Stack[row]]] += math.Abs(weight)
		}
	}
	whole := func(lo, hi int) {
		for row := lo; row < hi; row++ {
			add(row, samples.WeightOf(row))
		}
	}
	partial := func(row int) {
		weight, _ := set.part(times, row, samples.Time[row])
		add(row, weight)
	}
	set.cover(times, samples.Time, whole, partial)
	return ends
}

func (a *Analyzer) judge(id model.FrameID, entryAt func(model.LibID, int32) Entry) Entry {
	functions := a.functions()
	fn := functions.At(functions.appendChain(nil, id)[0])
	stop := stopAt(a.profile, id)
	if stop == model.StopAtEntry || isEntryName(fn.ShortName()) {
		return IsEntry
	}
	if stop != model.NoStop {
		return NotEntry
	}
	entry := EntryUnknown
	if frame := &a.profile.Frames[id]; entryAt != nil && frame.Func == none {
		entry = entryAt(frame.Lib, frame.Address)
	}
	if entry == EntryUnknown && !fn.Unnamed() {
		return NotEntry
	}
	return entry
}

func libOfFrame(p *model.Profile, id model.FrameID) model.LibID {
	frame := &p.Frames[id]
	if frame.Func != none {
		return p.Funcs[frame.Func].Lib
	}
	return frame.Lib
}
